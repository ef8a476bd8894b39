package runner

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/opgen/opgen/internal/run/model"
)

// TestMain lets the test binary stand in for a solver of a + 2b.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "solver" {
		os.Exit(m.Run())
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var a, b float64
		fmt.Sscan(lines.Text(), &a, &b)
		solve(a, b, os.Args[2], os.Args[3])
	}
}

// solve misbehaves for some values of a. Its mode is a file for the result, or
// "-", and shared is a folder that the test watches.
func solve(a, b float64, mode, shared string) {
	result := fmt.Sprintln(a + 2*b)
	switch a {
	case -1:
		fmt.Fprintln(os.Stderr, "mesh is tangled")
		os.Exit(1)
	case -2:
		child := exec.Command(os.Args[0], os.Args[1:]...)
		child.Stdin = strings.NewReader("-3 0\n")
		detach(child)
		child.Run()
	case -3:
		for i := range 3000 {
			os.WriteFile(filepath.Join(shared, "heartbeat"), fmt.Append(nil, i), 0o666)
			time.Sleep(10 * time.Millisecond)
		}
	case -4:
		result = "NaN\n"
	case -5:
		result = "warning\n"
	case -6:
		os.Exit(0)
	case -7:
		result += result
	}
	if mode == "-" {
		fmt.Print(result)
		return
	}
	os.WriteFile(mode, []byte(result), 0o666)
	if a >= 0 {
		own := must(os.MkdirTemp(shared, "running"))
		time.Sleep(rand.N(30 * time.Millisecond))
		os.WriteFile(filepath.Join(shared, fmt.Sprint("saw", len(must(filepath.Glob(filepath.Join(shared, "running*")))))), nil, 0o666)
		os.Remove(own)
	}
}

// solver is the key that runs the test binary.
func solver(mode, shared string) string {
	return fmt.Sprintf("command: [%q, solver, %q, %q]", must(os.Executable()), mode, shared)
}

func TestEachRunHasItsOwnFolder(t *testing.T) {
	shared := t.TempDir()
	s := parse(t.TempDir(), "model: {"+solver("out.txt", shared)+", result: out.txt}\nrun: {workers: 4}")
	runs, err := runAll(t.Context(), s, Options{}, line(24))
	wantSums(t, runs, err, 24)
	if len(must(filepath.Glob(filepath.Join(shared, "saw[2-4]")))) == 0 || len(must(filepath.Glob(filepath.Join(shared, "saw[5-9]")))) > 0 {
		t.Errorf("runs at once: %v", must(os.ReadDir(shared)))
	}
}

func TestFailingSolvers(t *testing.T) {
	for name, c := range map[string]struct {
		mode, keys string
		want       map[float64]string
	}{
		"once": {"out.txt", "result: out.txt", map[float64]string{
			-1: "exit status 1\n    | mesh is tangled", -2: "timed out after 2s", -4: "the output y is NaN",
			-5: "out.txt has 0 numbers, but the outputs need 1", -6: "the solver wrote no out.txt",
		}},
		"stream": {"-", "protocol: stream", map[float64]string{
			-1: "the model ended without an answer: exit status 1\n    | mesh is tangled", -2: "timed out after 2s",
			-5: `the answer "warning" has 0 numbers`, -6: "the model ended without an answer: exit status 0", -7: "the answer has several lines",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shared, points := t.TempDir(), line(3)
			for a := range c.want {
				points = append(points, []float64{a, 0})
			}
			s := parse(t.TempDir(), fmt.Sprintf("model: {%s, %s}\nrun: {workers: 2, timeout: 2s}", solver(c.mode, shared), c.keys))
			_, err := runAll(t.Context(), s, Options{}, points)
			for a, want := range c.want {
				wantError(t, err, fmt.Sprintf("at a=%v, b=0: %s", a, want))
			}
			failed, _ := errors.AsType[*FailedError](err)
			for _, run := range failed.Runs {
				must(os.Stat(run.Folder))
			}
			heartbeat := func() string { return string(must(os.ReadFile(filepath.Join(shared, "heartbeat")))) }
			last := heartbeat()
			if time.Sleep(100 * time.Millisecond); heartbeat() != last {
				t.Error("the solver's child outlived the time-out")
			}
			runs, err := runAll(t.Context(), s, Options{Func: func(_, _ []float64) error { return errors.New("not stored") }}, line(3))
			wantSums(t, runs, err, 3)
		})
	}
}

func TestAnEditDuringTheBuildStopsIt(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "rules.txt", "fine")
	s := parse(dir, "model: {"+solver("-", dir)+", copy: [rules.txt]}\nrun: {workers: 1}")
	edits := []string{"fine", "coarse"}
	_, err := runAll(t.Context(), s, Options{Progress: func(Progress) {
		write(t, dir, "rules.txt", edits[0])
		edits = edits[1:]
	}}, line(5))
	if wantError(t, err, "rules.txt changed during the build"); len(edits) > 0 {
		t.Error("saving the same text stopped the build")
	}
}

func TestAMissingSolverIsNoFailedRun(t *testing.T) {
	_, err := runAll(t.Context(), parse(t.TempDir(), "model: {command: [python3 solver.py]}\non_failure: skip"), Options{}, line(2))
	wantError(t, err, "opgen.yaml:8:19: cannot start the solver", "no shell")
}

func TestAChangedSolverShowsUntilTheLockIsWritten(t *testing.T) {
	dir := t.TempDir()
	s := parse(dir, "model: {command: [./solver.exe]}")
	fingerprint := must(model.Fingerprint(s))
	changed := func(surrogate string) bool { return must(Inspect(s, fingerprint, surrogate)).Solver }
	build := func(surrogate string, stored int) {
		t.Helper()
		r := must(Open(t.Context(), s, fingerprint, Options{Func: func(_, _ []float64) error { return nil }}))
		defer r.Close()
		if got, _ := r.Stored(); got != stored {
			t.Errorf("%d runs are stored, want %d", got, stored)
		}
		must(r.Run(t.Context(), line(3)))
		r.Built(surrogate)
	}
	expect := func(first, second, foreign bool) {
		t.Helper()
		if got := [...]bool{changed("first"), changed("second"), changed("foreign")}; got != [...]bool{first, second, foreign} {
			t.Errorf("got %v", got)
		}
	}
	write(t, dir, "solver.exe", "\x00one")
	if changed("foreign") || len(must(os.ReadDir(dir))) != 1 {
		t.Error("Inspect found or made a store")
	}
	build("first", 0)
	expect(false, false, false)
	write(t, dir, "solver.exe", "\x00two")
	expect(true, true, true)
	build("second", 0)
	expect(true, false, true)
	Locked(s, fingerprint)
	expect(true, false, false)
	os.Remove(filepath.Join(dir, "solver.exe"))
	expect(true, false, false)
	build("second", 3)
}
