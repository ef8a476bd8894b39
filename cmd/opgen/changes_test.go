//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/opgen/opgen/internal/testtool"
)

// A hiddenChange is a model k·a + b whose fingerprint does not cover k.
type hiddenChange struct {
	model string
	files map[string]string // ROOT stands for the module's folder, and FACTOR for k
	links map[string]string
	tool  string
}

const (
	scaling = `{ printf "%.17g\n", FACTOR * $1 + $2 }`
	wrapped = "#!/bin/sh\nexec awk '" + scaling + "'\n"
	// byData is a solver whose k is the first byte of a file.
	byData = `awk -v k="$(head -c 1 "$data")" '{ printf "%.17g\n", k * $1 + $2 }'`
)

var hiddenChanges = map[string]hiddenChange{
	"an imported module": {model: "{command: [python3, -B, solver.py], protocol: stream}", tool: "python3", files: map[string]string{
		"solver.py":      "import sys\nfrom laws import factor\nfor line in sys.stdin:\n  a, b = map(float, line.split())\n  print(factor.k * a + b)\n",
		"laws/factor.py": "k = FACTOR\n",
	}},
	"a script in another folder": {model: "{command: [sh, run.sh]}", files: map[string]string{
		"run.sh": `. "${0%/*}/../lib/k.sh"; awk "{ printf \"%.17g\n\", $k * \$1 + \$2 }"`, "../lib/k.sh": "k=FACTOR",
	}},
	"an absolute path": {model: "{command: [awk, -f, ROOT/far/solver.awk]}", files: map[string]string{"../far/solver.awk": scaling}},
	"a wrapper's program": {model: "{command: [./run.sh]}", files: map[string]string{
		"run.sh": "#!/bin/sh\nexec ROOT/bin/real\n", "../bin/real": wrapped,
	}},
	"a program in a shell line": {model: "{command: [sh, -c, 'cat | ROOT/bin/real']}", files: map[string]string{"../bin/real": wrapped}},
	"binary data beside the solver": {model: "{command: [sh, run.sh]}", files: map[string]string{
		"run.sh": `data=$(echo "${0%/*}"/*.bin); ` + byData, "table.bin": "FACTOR\x00",
	}},
	"binary data elsewhere": {model: "{command: [sh, run.sh, ROOT/far/table.bin]}", files: map[string]string{
		"run.sh": "data=$1; " + byData, "../far/table.bin": "FACTOR\x00",
	}},
	"a linked folder under copy": {model: "{command: [sh, -c, 'awk -f */*/*.awk'], copy: [case]}",
		files: map[string]string{"case/mesh": "fine", "../far/solver.awk": scaling}, links: map[string]string{"case/laws": "../../far"}},
	"a linked folder under sources": {model: "{go: app/physics.F, sources: [data]}", links: map[string]string{"data/laws": "../../far"}, files: map[string]string{
		"data/mesh": "fine", "../far/k": "FACTOR", "../physics/physics.go": `package physics
import "os"
func F(out, in []float64) error { k, err := os.ReadFile("data/laws/k"); out[0] = float64(k[0]-'0')*in[0] + in[1]; return err }`,
	}},
	"a file that a Go model reads": {model: "{go: app/physics.F}", files: map[string]string{
		"../far/k.bin": "FACTOR\x00", "../physics/physics.go": `package physics
import "os"
func F(out, in []float64) error { k, err := os.ReadFile("ROOT/far/k.bin"); out[0] = float64(k[0]-'0')*in[0] + in[1]; return err }`,
	}},
	"a cgo header": {model: "{go: app/physics.F}", tool: "gcc", files: map[string]string{
		"../include/k.h": "#define K FACTOR\n", "../physics/physics.go": `package physics
// #cgo CFLAGS: -I${SRCDIR}/../include
// #include <k.h>
import "C"
func F(out, in []float64) error { out[0] = C.K*in[0] + in[1]; return nil }`,
	}},
}

func (c hiddenChange) start(t *testing.T) *trial {
	s := newTrial(t, "")
	s.write("opgen.yaml", "model: "+strings.ReplaceAll(c.model, "ROOT", s.root)+`
inputs: [{name: a, uniform: [0, 2]}, {name: b, uniform: [-1, 1]}]
outputs: [{name: y}]
method: interpolate`+smallBudget)
	s.write("point.csv", "a,b\n1,0\n")
	c.set(s, 2)
	for name, target := range c.links {
		s.check(os.Symlink(target, filepath.Join(s.dir, name)))
	}
	return s
}

func (c hiddenChange) set(s *trial, k int) {
	for name, text := range c.files {
		s.write(name, strings.NewReplacer("ROOT", s.root, "FACTOR", strconv.Itoa(k)).Replace(text))
		if !strings.HasPrefix(text, "#!") {
			s.check(os.Chmod(filepath.Join(s.dir, name), 0o666))
		}
	}
}

// said returns the messages of an opgen command that must succeed.
func (s *trial) said(args ...string) string {
	s.Helper()
	cmd := s.command("opgen", args...)
	if output, err := cmd.Output(); err != nil {
		s.Fatalf("%v: %v\n%s%s", cmd, err, output, cmd.Stderr)
	}
	return fmt.Sprint(cmd.Stderr)
}

// wantFactor requires a current package of the model k·a + b.
func (s *trial) wantFactor(k float64) {
	s.Helper()
	s.run("opgen", "check")
	answer := strings.TrimSpace(s.run("opgen", "eval", "point.csv"))
	if got, _ := strconv.ParseFloat(answer[strings.LastIndexAny(answer, ",\n")+1:], 64); !(k-1e-6 < got && got < k+1e-6) {
		s.Fatalf("got %q, want %v", answer, k)
	}
}

func (s *trial) wantStale(cause string) {
	s.Helper()
	if output, err := s.command("opgen", "check").Output(); err == nil || !strings.Contains(string(output), cause) {
		s.Errorf("check gives %v and %q, want %q", err, output, cause)
	}
}

func TestAChangeOutsideTheFingerprintStartsAfresh(t *testing.T) {
	for name, c := range hiddenChanges {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if c.tool != "" {
				testtool.Require(t, c.tool)
			}
			s := c.start(t)
			s.generate()
			s.wantFactor(2)
			c.set(s, 3)
			s.wantStale("may have changed")
			s.generate()
			s.wantFactor(3)
		})
	}
}

func TestAChangeInTheShellStartsAfresh(t *testing.T) {
	t.Run("build tags", func(t *testing.T) {
		s := hiddenChange{model: "{go: app/physics.F}", files: map[string]string{
			"../physics/physics.go": "package physics\nfunc F(out, in []float64) error { out[0] = k*in[0] + in[1]; return nil }",
			"../physics/coarse.go":  "//go:build !fine\n\npackage physics\nconst k = 2",
			"../physics/fine.go":    "//go:build fine\n\npackage physics\nconst k = 3",
		}}.start(t)
		s.generate()
		t.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -tags=fine")
		s.wantStale("GOFLAGS")
		s.generate()
		s.wantFactor(3)
	})
	t.Run("a program on the PATH", func(t *testing.T) {
		c := hiddenChange{model: "{command: [sh, run.sh]}", files: map[string]string{"run.sh": "wellsolver", "../bin/wellsolver": wrapped}}
		s := c.start(t)
		t.Setenv("PATH", filepath.Join(s.root, "bin")+":"+os.Getenv("PATH"))
		s.generate()
		c.set(s, 3)
		s.wantStale("wellsolver")
		s.generate()
		s.wantFactor(3)

		// A current lock file needs no solver.
		s.check(os.Remove(filepath.Join(s.root, "bin/wellsolver")))
		s.generate()
		s.wantFactor(3)
	})
	t.Run("a variable, which only --rebuild sees", func(t *testing.T) {
		s := hiddenChange{model: `{command: [awk, '{ printf "%.17g\n", ENVIRON["WELL_K"] * $1 + $2 }']}`}.start(t)
		for _, k := range []float64{2, 3} {
			t.Setenv("WELL_K", fmt.Sprint(k))
			s.run("opgen", "generate", "--rebuild")
			s.wantFactor(k)
		}
	})
}

func TestUndoingAChangeReturnsToItsRuns(t *testing.T) {
	t.Parallel()
	c := hiddenChanges["an absolute path"]
	s := c.start(t)
	s.generate()
	first, runs := s.read("opgen.lock"), s.run("opgen", "runs", "export")
	s.write("../first.lock", first)
	c.set(s, 3)
	s.generate()
	second := s.read("opgen.lock")
	if text := s.run("opgen", "diff", "../first.lock", "."); !strings.Contains(text, "model's result at the same point") {
		t.Errorf("diff names no cause:\n%s", text)
	}
	var earlier string
	for line := range strings.Lines(s.run("opgen", "runs")) {
		if strings.Contains(line, "earlier") {
			earlier = strings.Fields(line)[0]
		}
	}
	if s.run("opgen", "runs", "export", "--from", earlier) != runs {
		t.Error("the old model's runs were not kept")
	}

	s.write("opgen.lock", first)
	s.wantStale("results have changed")
	s.write("opgen.lock", second)
	c.set(s, 2)
	if said := s.said("generate"); !strings.Contains(said, "(0 new)") || s.read("opgen.lock") != first {
		t.Errorf("the first runs were not taken up again:\n%s", said)
	}

	c.set(s, 3)
	s.check(os.RemoveAll(filepath.Join(s.dir, ".opgen")))
	if s.run("opgen", "generate", "--rebuild"); s.read("opgen.lock") != second {
		t.Error("the lock file depends on the store's past")
	}
}

func TestHarmlessChangesCostNoRebuild(t *testing.T) {
	t.Parallel()
	// The solver writes a running log, and a file for each run.
	c := hiddenChange{model: "{command: [sh, run.sh]}", files: map[string]string{
		"run.sh": `here=${0%/*}; echo $$ >> "$here/calls"; touch "$here/trace$$"; awk -f "$here/k.awk"`, "k.awk": scaling,
	}}
	s := c.start(t)
	s.write("calls", "")
	s.generate()
	lock := s.read("opgen.lock")
	costs := func(what string, least, most int) {
		t.Helper()
		before := strings.Count(s.read("calls"), "\n")
		said := s.said("generate")
		if n := strings.Count(s.read("calls"), "\n") - before; n < least || n > most || strings.Contains(said, "Building") || s.read("opgen.lock") != lock {
			t.Errorf("%s cost %d runs:\n%s", what, n, said)
		}
		s.run("opgen", "check")
	}
	costs("nothing", 0, 0)
	s.write("README.md", "# The well\n")
	s.run("opgen", "report")
	s.run("opgen", "check")
	costs("a README", 0, 0)
	s.run("sh", "-c", "echo 1 1 | sh ./run.sh")
	costs("a run by hand", 0, 0)
	s.write("k.awk", "# Darcy's law\n"+s.read("k.awk"))
	costs("a comment", 1, 10)
	costs("nothing more", 0, 0)

	// A model that gives no results leaves the lock file alone, and the doubt too.
	s.write("k.awk", "{ exit 1 }")
	if said := s.said("generate"); !strings.Contains(said, "no stored run can be repeated") || s.read("opgen.lock") != lock {
		t.Errorf("generate said:\n%s", said)
	}
	s.wantStale("k.awk")
	if s.command("opgen", "generate", "--rebuild").Run() == nil {
		t.Error("--rebuild used runs that it could not check")
	}
	s.check(os.RemoveAll(filepath.Join(s.dir, ".opgen")))
	costs("having no store", 0, 0)
}

func TestAnEditDuringABuildStartsItAgain(t *testing.T) {
	t.Parallel()
	s := hiddenChange{model: "{command: [sh, run.sh]}\nrun: {workers: 1}", files: map[string]string{
		"k.awk": scaling,
		"run.sh": `here=${0%/*}; echo >> "$here/calls.log"
if [ $(wc -l < "$here/calls.log") = 12 ]; then sed 's/, 2 /, 3 /' "$here/k.awk" > edited; cp edited "$here/k.awk"; fi
awk -f "$here/k.awk"`,
	}}.start(t)
	s.generate()
	s.wantFactor(3)
}

func TestAMendedFailureIsRunAgain(t *testing.T) {
	t.Parallel()
	c := hiddenChange{model: "{command: [awk, -f, ROOT/far/solver.awk]}", files: map[string]string{
		"../far/solver.awk": "$1 > FACTOR - 0.5 { exit 1 }\n{ print $1 }",
	}}
	s := c.start(t)
	s.write("opgen.yaml", strings.Replace(s.read("opgen.yaml"), "method: interpolate", "on_failure: skip", 1))
	for _, k := range []int{2, 3, 2} {
		c.set(s, k)
		if failed := strings.Contains(s.generate(), `"failed"`); failed != (k == 2) {
			t.Fatalf("with k = %d, the lock file's having failures is %v", k, failed)
		}
	}
}

func TestDiffNamesAChangedBinary(t *testing.T) {
	t.Parallel()
	c := hiddenChange{model: "{command: [sh, run.sh, table.bin]}", files: map[string]string{"run.sh": "data=$1; " + byData, "table.bin": "FACTOR\x00"}}
	s := c.start(t)
	s.generate()
	s.write("../first.lock", s.read("opgen.lock"))
	c.set(s, 3)
	s.wantStale("the solver's binary has changed")
	s.generate()
	if text := s.run("opgen", "diff", "../first.lock", "."); !strings.Contains(text, "solver's binary") {
		t.Errorf("diff names no cause:\n%s", text)
	}
}
