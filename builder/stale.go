package builder

import (
	"github.com/opgen/opgen/builder/model"
	"github.com/opgen/opgen/builder/runner"
	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/surrogate"
)

// Stale returns why the spec no longer describes the surrogate's numbers, or
// "" if it does. It reads only the project's text: no solver and no store.
func Stale(s *spec.Spec, old *surrogate.Surrogate) (cause string, err error) {
	fingerprints, err := s.Fingerprints()
	if err != nil {
		return "", err
	}
	modelPrint, err := model.Fingerprint(s)
	if err != nil {
		return "", err
	}
	switch specChanged, modelChanged := fingerprints.Result != old.Build.Spec, modelPrint != old.Build.Model; {
	case specChanged && modelChanged:
		return "the spec and the model have changed", nil
	case specChanged:
		return "the spec has changed", nil
	case modelChanged:
		return "the model has changed", nil
	}
	return "", nil
}

// Cause returns why a surrogate should be built again, or "" if it need not
// be: it is [Stale], or the run store shows that the solver's binary has changed.
func Cause(s *spec.Spec, old *surrogate.Surrogate) (string, error) {
	if cause, err := Stale(s, old); cause != "" || err != nil {
		return cause, err
	}
	if changed, err := runner.SolverChanged(s, old.Build.Model); !changed || err != nil {
		return "", err
	}
	return "the solver's binary has changed", nil
}

// Relabel gives a surrogate that is not [Stale] the spec's package name,
// names, units and descriptions.
func Relabel(s *spec.Spec, current *surrogate.Surrogate) {
	current.Package = s.Package
	for i := range current.Inputs {
		current.Inputs[i].Label, current.Inputs[i].Count = s.Inputs[i].Label(), s.Inputs[i].Count
	}
	for i := range current.Outputs {
		current.Outputs[i].Label, current.Outputs[i].Count = s.Outputs[i].Label(), s.Outputs[i].Count
	}
}
