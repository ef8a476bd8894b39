package study

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/opgen/opgen/builder"
	"github.com/opgen/opgen/builder/spec"
)

func parse(t *testing.T, text string) *spec.Spec {
	t.Helper()
	s, err := spec.Parse(filepath.Join(t.TempDir(), spec.File), []byte("package: p\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func run(t *testing.T, s *spec.Spec, o Options) *Result {
	t.Helper()
	result, err := Run(t.Context(), s, o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestRatesFitAPowerLawAboveRounding(t *testing.T) {
	rows := []Row{{Size: 10, Worst: 1, RMS: 1e-12}, {Size: 100, Worst: 0.01, RMS: 1e-15}, {Size: 1000, Worst: 1e-4}, {Size: 2000, Worst: 1e-15}}
	if r := rates(rows, func(r Row) int { return r.Size }); math.Abs(*r.Worst-2) > 1e-12 || r.RMS != nil {
		t.Errorf("got %s and %s", format(r.Worst), format(r.RMS))
	}
}

// With two terms, the interpolant of x₁ + x₂/10 leaves out x₂ but for its first node.
func TestErrorsAreThoseOfAClosedForm(t *testing.T) {
	s := parse(t, "model: {manual: true}\ninputs: [{name: x, count: 2, uniform: [-1, 1]}]\noutputs: [{name: y}]\nmethod: apriori\nsize: 2\nsmoothness: {s: 2, t: 1}")
	row := run(t, s, Options{Tests: 1000, Func: func(out, in []float64) error { out[0] = in[0] + in[1]/10; return nil }}).Rows[0]
	if row.Size != 2 || row.Runs != 2 || row.Coordinates != 1 || math.Abs(row.RMS/0.0995-1) > 0.1 || math.Abs(row.Worst/(0.0995*math.Sqrt(3))-1) > 0.1 {
		t.Errorf("got %+v", row)
	}
}

func TestNoRunIsRepeated(t *testing.T) {
	for _, settings := range []string{
		"method: interpolate\nmax_runs: 32", "method: regress\nmax_runs: 32\ntolerance: 1e-12",
		"method: apriori\nsize: 32\nsmoothness: {s: 2, t: 1}\nform: relu",
	} {
		s := parse(t, "model: {manual: true}\ninputs: [{name: x, count: 3, uniform: [-1, 1]}]\noutputs: [{name: y}]\n"+settings)
		var mu sync.Mutex
		seen := map[[3]float64]bool{}
		o := Options{Tests: 20, Func: func(out, in []float64) error {
			mu.Lock()
			defer mu.Unlock()
			seen[[3]float64(in)], out[0] = true, math.Sin(in[0]+in[1]/3+in[2]*in[0]/9)
			return nil
		}}
		result := run(t, s, o)
		first, last := result.Rows[0], result.Rows[len(result.Rows)-1]
		if len(seen) > last.Runs+20 || last.RMS > first.RMS/3 || *result.RateInRuns.Worst <= 0 {
			t.Errorf("%s: %d points gave\n%v", settings, len(seen), result)
		}
		clear(seen)
		if again := run(t, s, o); len(seen) > 10 || !slices.Equal(again.Rows, result.Rows) {
			t.Errorf("%s: a second study ran %d points and gave\n%v", settings, len(seen), again)
		}
	}
}

func TestATableIsMeasuredOnItsHoldout(t *testing.T) {
	s := parse(t, "model: {table: runs.csv}\ninputs: [{name: a}, {name: b}]\noutputs: [{name: y}]\nholdout: 20")
	var text strings.Builder
	text.WriteString("a,b,y\n")
	for i := range 60 {
		a, b := math.Mod(float64(i)*math.Phi, 1), math.Mod(float64(i)*math.Sqrt2, 1)
		fmt.Fprintf(&text, "%v,%v,%v\n", a, b, math.Sin(3*a+b*b))
	}
	if err := os.WriteFile(s.Resolve("runs.csv"), []byte(text.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	result := run(t, s, Options{})
	if rows := result.Rows; result.Tests != 20 || len(rows) != 3 || rows[0].Runs != 10 || rows[2].Runs != 40 || rows[2].RMS > rows[0].RMS/10 {
		t.Errorf("got\n%v", result)
	}
}

func TestAStudyLeavesAChangedSolverStale(t *testing.T) {
	s := parse(t, "model: {command: [./solver.exe]}\ninputs: [{name: x, uniform: [0, 1]}]\noutputs: [{name: y}]\nmethod: interpolate\nmax_runs: 16")
	install := func(binary string) {
		if err := os.WriteFile(s.Resolve("solver.exe"), []byte(binary), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	f := func(out, in []float64) error { out[0] = math.Exp(in[0]); return nil }
	install("\x00one")
	locked, err := builder.Build(t.Context(), s, builder.Options{Func: f})
	if err != nil {
		t.Fatal(err)
	}
	install("\x00two")
	run(t, s, Options{Tests: 10, Func: f})
	if cause, err := builder.Inspect(s, locked); !cause.Solver {
		t.Errorf("got %q, %v", cause, err)
	}
}

func TestAMisplacedJumpCounts(t *testing.T) {
	s := parse(t, "model: {manual: true}\ninputs: [{name: x, count: 2, uniform: [0, 1]}]\noutputs: [{name: y}]")
	step := func(out, in []float64) error { out[0] = min(math.Floor((in[0]+in[1])/0.8), 1); return nil }
	// An error of 0.01 would be one point in 40,000 on the wrong side.
	if row := run(t, s, Options{Budgets: []int{60}, Tests: 10, Func: step}).Rows[0]; row.RMS < 0.01 || row.Worst < row.RMS {
		t.Errorf("got %+v", row)
	}
}
