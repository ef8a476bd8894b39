package builder

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/run/model"
	"github.com/opgen/opgen/internal/run/runner"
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
	case !s.Model.Runnable():
		err = checkUnits(s)
	}
	return "", err
}

// Cause returns why a surrogate cannot be relied on, or "" if it can: it is
// [Stale], or the run store shows that the model has changed or may have. It
// runs no model and writes nothing.
func Cause(s *spec.Spec, old *surrogate.Surrogate) (string, error) {
	cause, drift, err := inspect(s, old)
	if len(drift.Files) > 0 {
		cause = "the model may have changed along with " + runner.Names(drift.Files)
	}
	return cause, err
}

// Verify is like [Cause], but where the model may have changed, it repeats a few
// stored runs to find out. Notices go to log, which may be nil.
func Verify(ctx context.Context, s *spec.Spec, old *surrogate.Surrogate, log io.Writer) (cause string, err error) {
	cause, drift, err := inspect(s, old)
	if len(drift.Files) == 0 && !drift.Unknown || err != nil {
		return cause, err
	}
	if log == nil {
		log = io.Discard
	}
	r, err := runner.Open(ctx, s, old.Build.Model, runner.Options{Log: log})
	if err != nil && drift.Unknown { // a current lock file needs no store, let alone a writable one
		return "", context.Cause(ctx)
	} else if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	if err := r.Built(surrogateID(old)); err != nil {
		return "", err
	}
	if drift.Unknown {
		return "", r.Assume()
	}
	err = r.Verify(ctx, false)
	if changed, ok := errors.AsType[*runner.ChangedError](err); ok {
		fmt.Fprintf(log, "At %s, %s.\n", changed.Point, changed.Difference)
		cause, _, err = inspect(s, old) // the change may lead back to the runs that it rests on
	} else if _, ok := errors.AsType[*runner.UncheckedError](err); ok { // nor does it need a solver
		fmt.Fprintf(log, "The lock file stays as it is; opgen %v\n", err)
		err = nil
	}
	return cause, err
}

// inspect returns a cause that is certain, or else the drift that may be one.
func inspect(s *spec.Spec, old *surrogate.Surrogate) (cause string, drift runner.Drift, err error) {
	if cause, err = Stale(s, old); cause != "" || err != nil {
		return cause, drift, err
	}
	switch drift, err = runner.Inspect(s, old.Build.Model, surrogateID(old)); {
	case drift.Solver:
		cause = "the solver's binary has changed"
	case drift.Results:
		cause = "the model's results have changed"
	}
	return cause, drift, err
}

// surrogateID identifies a surrogate in the run store, whatever its labels.
func surrogateID(s *surrogate.Surrogate) string {
	hash := sha256.New()
	encoder := json.NewEncoder(hash)
	encoder.Encode(s.Build)
	for _, out := range s.Outputs {
		encoder.Encode(out.Terms)
		encoder.Encode(out.Accuracy)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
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
