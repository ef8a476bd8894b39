package model

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/opgen/opgen/builder/spec"
)

const variables = `
package: p
inputs: [{name: a, uniform: [0, 1]}, {name: b, uniform: [0, 1]}]
outputs: [{name: y}, {name: z}]
`

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// parse reads a spec with the inputs a and b and the outputs y and z.
func parse(dir, text string) *spec.Spec {
	return must(spec.Parse(filepath.Join(dir, spec.File), []byte(variables+text)))
}

// A project maps names to contents. Its spec is in the folder well.
type project map[string]string

const specName = "well/opgen.yaml"

func (p project) fingerprint(t *testing.T) (string, error) {
	root := t.TempDir()
	for name, text := range p {
		if text == "" {
			continue
		}
		if err := writeFile(filepath.Join(root, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return Fingerprint(must(spec.Load(filepath.Join(root, "well"))))
}

// edit applies replacements to a file, or to all if it has no name. Replacing
// "" sets the file's text.
func (p project) edit(file string, pairs ...string) project {
	edited := maps.Clone(p)
	for name, text := range p {
		if file == "" || name == file {
			edited[name] = strings.NewReplacer(pairs...).Replace(text)
		}
	}
	if pairs[0] == "" {
		edited[file] = pairs[1]
	}
	return edited
}

func (p project) check(t *testing.T, same, different map[string]project) {
	want := must(p.fingerprint(t))
	for name, edited := range same {
		if must(edited.fingerprint(t)) != want || maps.Equal(p, edited) {
			t.Errorf("%s: the fingerprint changed", name)
		}
	}
	for name, edited := range different {
		if must(edited.fingerprint(t)) == want {
			t.Errorf("%s: the fingerprint did not change", name)
		}
	}
}

var goProject = project{
	specName:          variables + "model: {go: app/physics.Flow}",
	"well/doc.go":     "package p\n",
	"go.mod":          "module app\n\ngo 1.22\n\nrequire example.com/lib v1.0.0\n",
	"physics/flow.go": "package physics\n\nimport (\n\t_ \"embed\"\n\t\"app/units\"\n\t_ \"example.com/lib\"\n)\n\n//go:embed k.txt\nvar k string\n\n// Flow flows.\nfunc Flow(out, in []float64) error { out[0] = units.G; return nil }\n",
	"physics/k.txt":   "1\n",
	"units/units.go":  "package units\n\nconst G = 9.81\n",

	"vendor/modules.txt":            "# example.com/lib v1.0.0\n## explicit\nexample.com/lib\n",
	"vendor/example.com/lib/lib.go": "package lib\n",
}

func TestGoFingerprint(t *testing.T) {
	p := goProject
	p.check(t, map[string]project{
		"text": p.edit("physics/flow.go", "flows.", "runs.", "{ out[0] = units.G; return nil }", "{\n out[0] = units.G // m/s²\n return nil\n}").
			edit("", "\n", "\r\n"),
		"other files": p.edit("physics/flow_test.go", "", "package physics\nvar x = 1").edit("physics/doc.go", "", "// Physics.\npackage physics\n").
			edit("well/opgen_eval.go", "", "package p\nvar x = 1").edit("go.mod", "1.22", "1.26").edit(specName, "name: a,", "name: r, unit: m,"),
	}, map[string]project{
		"an imported package":   p.edit("units/units.go", "9.81", "9.8"),
		"an embedded file":      p.edit("physics/k.txt", "1", "2"),
		"a dependency":          p.edit("", "v1.0.0", "v1.0.1"),
		"another system's file": p.edit("units/units_windows.go", "", "package units\nvar x = 1"),
	})
}

func TestGoFingerprintIgnoresThePlatform(t *testing.T) {
	p := goProject.edit("units/units_linux.go", "", "package units\nimport _ \"app/extra\"").edit("extra/extra.go", "", "package extra\nvar X = 1")
	want := must(p.fingerprint(t))
	t.Setenv("GOOS", "windows")
	t.Setenv("CGO_ENABLED", "0")
	if must(p.fingerprint(t)) != want {
		t.Error("the fingerprint depends on GOOS")
	}
}

func TestMisplacedGoModels(t *testing.T) {
	for want, p := range map[string]project{
		"is in the generated package":   goProject.edit(specName, "app/physics", "app/well"),
		"imports the generated package": goProject.edit("units/more.go", "", "package units\nimport _ \"app/well\""),
		"main package":                  goProject.edit("physics/flow.go", "package physics", "package main"),
		"cannot load app/fysics":        goProject.edit(specName, "physics", "fysics"),
	} {
		if _, err := p.fingerprint(t); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "opgen.yaml:5:13:") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCommandFingerprint(t *testing.T) {
	p := project{
		specName:               variables + "model: {command: [./solver, --rules=rules.txt, out.txt], decks: [in.tmpl], copy: [case], result: out.txt, sources: [../lib/*.py]}",
		"well/solver":          "\x00binary",
		"well/rules.txt":       "fine\n",
		"well/in.tmpl":         "{{a}}\n{{b}}\n",
		"well/case/system/set": "1\n",
		"lib/util.py":          "pass\n",
	}
	p.check(t, map[string]project{
		"line ends":      p.edit("", "\n", "\r\n"),
		"another binary": p.edit("well/solver", "binary", "other"),
		"no binary":      p.edit("well/solver", "", ""),
		"names":          p.edit("", "name: a", "name: r", "{{a}}", "{{r}}"),
		"litter":         p.edit("well/out.txt", "", "3").edit("well/case/.DS_Store", "", "x"),
	}, map[string]project{
		"a named file":  p.edit("well/rules.txt", "fine", "coarse"),
		"a script":      p.edit("well/solver", "", "#!/bin/sh"),
		"a copied file": p.edit("well/case/system/set", "1", "2"),
		"a source":      p.edit("lib/more.py", "", "pass"),
		"the order":     p.edit(specName, "name: a", "name: b", "name: b", "name: a"),
		"a format":      p.edit("well/in.tmpl", "{{a}}", "{{a:%.3f}}"),
		"the version":   p.edit(specName, "result:", "version: 2, result:"),
	})
}

func TestModelsThatSeeNames(t *testing.T) {
	for _, model := range []string{"manual: true", "table: runs.csv", "command: [driver], protocol: dakota"} {
		p := project{specName: variables + "model: {" + model + "}", "well/runs.csv": "a,b,y,z\n"}
		different := map[string]project{"a name": p.edit(specName, "name: a", "name: r")}
		if strings.HasPrefix(model, "table") {
			different["a row"] = p.edit("well/runs.csv", "\n", "\n1,2,3,4")
		}
		p.check(t, map[string]project{"a range": p.edit(specName, "[0, 1]", "[0, 2]")}, different)
	}
}

func TestSolverCoversBinaries(t *testing.T) {
	dir := t.TempDir()
	s, seen := parse(dir, "model: {command: [./solver.exe], link: [mesh]}"), map[string]bool{}
	for i, name := range []string{"solver.exe", "mesh", "mesh", "solver.exe"} {
		os.WriteFile(filepath.Join(dir, name), []byte{0, byte(i)}, 0o777)
		solver := must(Solver(s))
		if seen[solver] || (solver == "") != (i == 0) {
			t.Errorf("step %d gives the solver %q", i, solver)
		}
		seen[solver] = true
	}
}
