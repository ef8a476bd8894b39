package builder_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/internal/testtool"
)

func worstCheck(x []float64) float64 { return max(x[0]*x[1], 1+x[2]/x[0]) }

func TestEachFormOnAKink(t *testing.T) {
	t.Parallel()
	for form, want := range map[string]struct {
		met  bool
		part string
	}{"auto": {true, "polynomial"}, "relu": {true, "ReLU network"}, "polynomial": {false, "polynomial with"}} {
		s := best(t, worstCheck, 0, box(1, 2, 1, 2, 1, 2), "form: "+form, "tolerance: 1e-3", "max_runs: 170")
		e, _ := trueError(t, s, worstCheck)
		if description := s.Summary().Description; s.Build.Met != want.met || (e < 1e-3) != want.met || !strings.Contains(description, want.part) {
			t.Errorf("form %s: a %s with error %.2g, met: %v", form, description, e, s.Build.Met)
		}
	}
}

func TestReLUSaysWhatItCannotEmulate(t *testing.T) {
	t.Parallel()
	s := best(t, func(x []float64) float64 { return x[1] + math.Tanh(30*(x[0]-x[1])) }, 0, box(0, 1, 0, 1), "form: relu", "max_runs: 100", "holdout: 0")
	if notes := strings.Join(s.Build.Notes, " "); !strings.Contains(notes, "A ReLU network cannot emulate that") || s.Summary().Size("network weights") == 0 {
		t.Errorf("a %s, with the notes %q", s.Summary().Description, notes)
	}
}

// Runs on the fitted boundary alone leave a stretch of it far off, while the fit grows ever surer.
func TestACurvedJumpIsNotUnderstated(t *testing.T) {
	testtool.Slow(t)
	t.Parallel()
	f := func(x []float64) float64 {
		if x[1] > 0.5+0.2*math.Sin(4*x[0]) {
			return 1 + 2*x[0] + x[1]*x[1]
		}
		return x[0] + x[1]*x[1]
	}
	var ratios []float64
	for seed := range 4 {
		s := best(t, f, seed, box(0, 1, 0, 1), "max_runs: 250")
		e, _ := trueError(t, s, f)
		ratios = append(ratios, e/s.Outputs[0].Accuracy.Error)
	}
	if stat.GeometricMean(ratios, nil) > 1.5 {
		t.Errorf("the errors are %.2g times those stated", ratios)
	}
}

// Thirty random runs nearly always miss the sliver in which a jump is misplaced.
func TestTheErrorOfAJumpIsNotTheHoldouts(t *testing.T) {
	testtool.Slow(t)
	t.Parallel()
	f := func(x []float64) float64 { return x[2] + math.Floor(0.3+x[0]*x[1]+0.2*x[2]) }
	var understated int
	for seed := range 3 {
		s := best(t, f, seed, box(0, 1, 0, 1, 0, 1), "max_runs: 120")
		if e, _ := trueError(t, s, f); e > 2*s.Outputs[0].Accuracy.Bound {
			understated++
		}
	}
	if understated > 1 {
		t.Errorf("%d of 3 bounds are under half the error", understated)
	}
}
