package model

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/deck"
)

// A digest hashes labelled values, and keeps the first error.
type digest struct {
	hash.Hash
	err error
}

func newDigest() *digest { return &digest{Hash: sha256.New()} }

func (d *digest) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *digest) add(label string, values ...any) {
	for _, value := range values {
		text, err := json.Marshal(value)
		d.fail(err)
		fmt.Fprintf(d, "%q %s\n", label, text)
	}
}

func (d *digest) addFile(label, path string) {
	sum, err := sumFile(path)
	d.fail(err)
	d.add(label, sum)
}

func (d *digest) result() (string, error) {
	if d.err != nil {
		return "", d.err
	}
	return hex.EncodeToString(d.Sum(nil)[:8]), nil
}

// Fingerprint identifies a model by the project's own text. It needs neither
// the solver nor the store, and is the same on every machine.
func Fingerprint(s *spec.Spec) (string, error) {
	m, d := &s.Model, newDigest()
	d.add("sizes", s.NumInputs(), s.NumOutputs())
	d.add("version", m.Version)
	sources, err := sourceFiles(s)
	d.fail(err)
	for _, name := range sources {
		d.addFile(name, s.Resolve(name))
	}
	switch {
	case m.Go != "":
		d.addGo(s)
	case len(m.Command) > 0:
		d.addCommand(s)
	case m.UMBridge != nil:
		d.add("umbridge", strings.TrimRight(m.UMBridge.URL, "/"), m.UMBridge.Name, configOf(m.UMBridge))
	case m.Builtin != "":
		d.add("builtin", m.Builtin, m.PDE)
	default:
		d.addNames(s)
	}
	return d.result()
}

// addNames is for the models that see the names of the inputs and outputs.
func (d *digest) addNames(s *spec.Spec) {
	inputs, outputs := Columns(s)
	for _, column := range append(inputs, outputs...) {
		d.add("name", column.Name, column.Count)
	}
}

func (d *digest) addCommand(s *spec.Spec) {
	m := &s.Model
	d.add("command", m.Protocol, m.Stdin, m.Parameters, m.Result)
	arguments, decks := m.Templates()
	for _, t := range arguments {
		d.addTemplate("argument", t)
	}
	for i, t := range decks {
		d.addTemplate(filepath.ToSlash(spec.PlacedDeck(m.Decks[i])), t)
	}
	for _, name := range slices.Concat(m.Copy, m.Link) {
		d.add("placed", name)
	}
	for _, name := range namedFiles(s) {
		if !isBinary(s.Resolve(name)) {
			d.addFile(name, s.Resolve(name))
		}
	}
	for _, out := range s.Outputs {
		if m.After != nil {
			d.add("after", m.After[out.Name], out.Size())
		}
		if m.Columns != nil {
			d.add("column", m.Columns[out.Name], out.Size())
		}
	}
	if m.Protocol.IsDakota() {
		d.addNames(s)
	}
}

// addTemplate covers which input goes where, but not what it is called.
func (d *digest) addTemplate(label string, t *deck.Template) {
	text := func(s string) []byte { return []byte(strings.ReplaceAll(s, "\r\n", "\n")) }
	for _, f := range t.Fields {
		d.add(label, text(f.Before), f.Start, f.Len, f.Format.Flags, f.Format.Width, f.Format.Precision, f.Format.Verb)
	}
	d.add(label, text(t.Tail))
}

// Solver hashes what a command runs or reads that is not the project's text:
// binary files, and files outside the project. It is empty if there are none,
// or if this machine lacks the program or a file to copy or link.
func Solver(s *spec.Spec) (string, error) {
	m := &s.Model
	if len(m.Command) == 0 {
		return "", nil
	}
	program, err := findProgram(s)
	placed, missing := placedPaths(s)
	if err != nil || missing != nil {
		return "", nil
	}
	paths := slices.DeleteFunc(namedFiles(s), func(name string) bool { return !isBinary(s.Resolve(name)) })
	if _, name := argumentFile(s, 0); name == "" {
		paths = append(paths, program)
	}
	for _, argument := range m.Command[1:] {
		// An argument that is no program may as well name a log that the solver writes.
		if path, err := exec.LookPath(argument); filepath.IsAbs(argument) && err == nil {
			paths = append(paths, path)
		}
	}
	paths = append(paths, expand(s, slices.DeleteFunc(placed, func(name string) bool { return !filepath.IsAbs(name) }))...)
	if len(paths) == 0 {
		return "", nil
	}
	d := newDigest()
	for _, path := range paths {
		d.addFile("binary", s.Resolve(path))
	}
	return d.result()
}
