//go:build integration

package builder_test

import (
	"math"
	"slices"
	"testing"
)

func ridgeAtAnEdge(x []float64) float64 { return math.Atan((x[1] - 0.4 - x[0]) / (0.02 + x[0])) }

// reportedOverTrue returns the ratio of the two errors for twenty seeds, ascending.
func reportedOverTrue(t *testing.T, f function, settings ...string) (ratios []float64) {
	for seed := range 20 {
		s := best(t, f, seed, settings...)
		e, _ := trueError(t, s, f)
		ratios = append(ratios, s.Outputs[0].Accuracy.Error/e)
	}
	slices.Sort(ratios)
	return ratios
}

func TestAPolynomialsErrorIsUnbiased(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		settings []string
		f        function
	}{
		"a root":             {[]string{box(0, 1), "tolerance: 1e-4", "max_runs: 300"}, func(x []float64) float64 { return math.Sqrt(x[0]) }},
		"a ridge at an edge": {[]string{box(0, 1, 0, 1), "max_runs: 90"}, ridgeAtAnEdge},
		"a corner peak": {[]string{box(0, 1, 0, 1, 0, 1, 0, 1, 0, 1), "tolerance: 1e-3"},
			func(x []float64) float64 { return math.Pow(1+x[0]+x[1]/2+x[2]/3+x[3]/4+x[4]/5, -6) }},
		"a smooth model": {[]string{cube(3), "max_runs: 90"}, bump},
	} {
		ratios := reportedOverTrue(t, c.f, append(c.settings, "form: polynomial")...)
		// If nine in ten are within a factor of 2, five of twenty are seldom outside it.
		if ratios[10] < 0.75 || ratios[9] > 1.33 || ratios[3] < 0.5 || ratios[16] > 2 {
			t.Errorf("%s: reported over true errors are %.2f", name, ratios)
		}
	}
}

// It is at least the core's own estimate, so it errs upwards.
func TestACoresErrorIsNotUnderstated(t *testing.T) {
	t.Parallel()
	if ratios := reportedOverTrue(t, ridgeAtAnEdge, box(0, 1, 0, 1), "max_runs: 90"); ratios[10] < 0.75 || ratios[3] < 0.5 || ratios[9] > 3 {
		t.Errorf("reported over true errors are %.2f", ratios)
	}
}
