package model

import (
	"context"

	"github.com/opgen/opgen/builder/spec"
)

// A kind is all that differs between the kinds of model. Each has a file of its own.
type kind interface {
	// name describes the model in a few words.
	name() string
	// sources lists the files that count as if the spec had them under sources.
	sources() ([]string, error)
	// fingerprint adds what else identifies the model, from the project's text alone.
	fingerprint(d *digest)
	// binaries lists the files for [Solver].
	binaries() []string
	// surroundings adds where a scan of the environment starts.
	surroundings(e *Environment) error

	// installed is [Installed].
	installed() bool
	// prepare writes into a folder what every machine's workers need.
	prepare(ctx context.Context, dir string) error
	// workers returns the function that makes a worker.
	workers(ctx context.Context, p *Prepared) (func() worker, error)
}

func kindOf(s *spec.Spec) kind {
	b := basic{s}
	return map[spec.Kind]kind{
		spec.GoModel:       goModel{b},
		spec.CommandModel:  commandModel{b},
		spec.UMBridgeModel: umbridgeModel{b},
		spec.BuiltinModel:  builtinModel{b},
		spec.ManualModel:   manualModel{b},
		spec.TableModel:    tableModel{manualModel{b}},
	}[s.Model.Kind()]
}

// basic is what a kind does unless it says otherwise.
type basic struct{ spec *spec.Spec }

func (basic) sources() ([]string, error)            { return nil, nil }
func (basic) binaries() []string                    { return nil }
func (basic) surroundings(*Environment) error       { return nil }
func (basic) installed() bool                       { return true }
func (basic) prepare(context.Context, string) error { return nil }

// Name describes a spec's model in a few words.
func Name(s *spec.Spec) string { return kindOf(s).name() }

// Installed reports whether opgen can run the model on this machine, as far as
// that shows without a run.
func Installed(s *spec.Spec) bool { return kindOf(s).installed() }
