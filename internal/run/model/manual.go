package model

import (
	"context"
	"os"
)

// A manualModel is run by the user.
type manualModel struct{ basic }

func (manualModel) name() string            { return "manual" }
func (m manualModel) fingerprint(d *digest) { d.addNames(m.spec) }
func (manualModel) installed() bool         { return false }

func (m manualModel) workers(context.Context, *Prepared) (func() worker, error) {
	return nil, m.spec.Errorf(&m.spec.Model, "opgen cannot run this kind of model")
}

// A tableModel is a file of runs that the user has made.
type tableModel struct{ manualModel }

func (m tableModel) name() string { return m.spec.Model.Table }

func (m tableModel) sources() ([]string, error) {
	if _, err := os.Stat(m.spec.Resolve(m.name())); err != nil {
		return nil, m.spec.Errorf(&m.spec.Model.Table, "%v", err)
	}
	return []string{m.name()}, nil
}
