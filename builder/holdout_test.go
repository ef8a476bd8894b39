package builder_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/opgen/opgen/internal/run/store"
	"github.com/opgen/opgen/internal/testtool"
)

func TestMetSurvivesSmallFeatures(t *testing.T) {
	testtool.Slow(t)
	t.Parallel()
	for name, c := range map[string]struct {
		inputs string
		f      function
	}{
		"a limit": {"inputs: [{name: a, normal: {mean: 5, sd: 0.5}}, {name: b, normal: {mean: 2.5, sd: 0.25}}]",
			func(x []float64) float64 { return min(x[0]*x[1], 16.5) }},
		"a kink": {box(0, 1, 0, 1), func(x []float64) float64 { return x[0] + 2*x[1] + 10*max(0, x[0]+x[1]-1.75) }},
		"a step": {box(0, 1, 0, 1), func(x []float64) float64 { return x[0] + 2*x[1] + 0.5*math.Floor(min(x[0], x[1])/0.85) }},
	} {
		for seed := range 10 {
			s := best(t, c.f, seed, c.inputs, "form: polynomial", "tolerance: 1e-3", "max_runs: 90")
			if e, _ := trueError(t, s, c.f); s.Build.Met {
				t.Errorf("%s, seed %d: called met with an error of %.2g", name, seed, e)
			}
		}
		for seed := range 2 { // another core may truly meet it
			s := best(t, c.f, seed, c.inputs, "tolerance: 1e-3", "max_runs: 90")
			if e, _ := trueError(t, s, c.f); s.Build.Met && e > 1e-3 {
				t.Errorf("%s, seed %d, any form: called met with an error of %.2g", name, seed, e)
			}
		}
	}
}

func TestTheHoldoutShapesNothing(t *testing.T) {
	t.Parallel()
	for _, settings := range []string{"max_runs: 90", "max_runs: 90\ntolerance: 1e-6", "max_runs: 150\nmethod: interpolate"} {
		lines := []string{cube(3), settings}
		honest := best(t, bump, 0, lines...)
		// Here the holdout alone agrees with the first surrogate, so that its error seems to vanish.
		flattered := best(t, func(x []float64) float64 {
			if slices.Contains(honest.Build.Holdout, store.PointID(x).String()) {
				return eval(t, honest, x...)
			}
			return bump(x)
		}, 0, lines...)
		a, b := honest.Expansions()[0], flattered.Expansions()[0]
		if !reflect.DeepEqual(a.Polynomial, b.Polynomial) || a.Accuracy.Error == b.Accuracy.Error && a.Accuracy.Worst == b.Accuracy.Worst {
			t.Errorf("%q: %d terms and error %v, then %d and %v", settings, len(a.Terms), a.Accuracy.Error, len(b.Terms), b.Accuracy.Error)
		}
	}
}

func TestATighterToleranceReusesTheFittedRuns(t *testing.T) {
	t.Parallel()
	p := newProject(t, bump)
	loose, tight := p.build(cube(3), "tolerance: 1e-1").Build, p.build(cube(3), "tolerance: 1e-2").Build
	shared := slices.DeleteFunc(slices.Clone(loose.Holdout), func(id string) bool { return !slices.Contains(tight.Holdout, id) })
	if !slices.Equal(loose.Fitted, tight.Fitted[:len(loose.Fitted)]) || len(shared) < 12 {
		t.Errorf("%d of %d holdout runs are shared; fitted %d, then %d", len(shared), len(loose.Holdout), len(loose.Fitted), len(tight.Fitted))
	}
}

func TestAnExactFitGoesOnWhenTheHoldoutDisagrees(t *testing.T) {
	testtool.Slow(t)
	t.Parallel()
	f := func(x []float64) float64 { return x[0] + x[1] + max(0.1-math.Hypot(x[0]-0.4, x[1]-0.6), 0) }
	for seed := range 4 {
		s := best(t, f, seed, box(0, 1, 0, 1), "max_runs: 160")
		if e, _ := trueError(t, s, f); s.Build.Runs() < 150 || s.Outputs[0].Accuracy.Error < e/3 {
			t.Errorf("seed %d: error %.2g, reported as %.2g, after %d runs", seed, e, s.Outputs[0].Accuracy.Error, s.Build.Runs())
		}
	}
}

func TestFailuresDoNotEndTheSearch(t *testing.T) {
	t.Parallel()
	f := func(x []float64) float64 { return math.Exp(2*x[0])*math.Sin(3*x[1]) + 0*math.Sqrt(0.8-x[0]) }
	for seed := range 5 {
		s := best(t, f, seed, box(0, 1, 0, 1), "on_failure: skip", "tolerance: 1e-6")
		if e, _ := trueError(t, s, f); !s.Build.Met || e > 1e-6 {
			t.Errorf("seed %d: met: %v, with an error of %.2g after %d runs", seed, s.Build.Met, e, s.Build.Runs())
		}
	}
}

func printed(format string, v float64) (rounded float64) {
	fmt.Sscan(fmt.Sprintf(format, v), &rounded)
	return rounded
}

func TestTheSpreadIsTakenWhereTheModelWorks(t *testing.T) {
	testtool.Slow(t)
	t.Parallel()
	f := func(x []float64) float64 { return printed("%.2g", math.Exp(10*x[0])) + 0*math.Sqrt(0.7-x[0]) }
	for seed := range 5 {
		s := best(t, f, seed, box(0, 1), "on_failure: skip", "tolerance: 1e-2", "max_runs: 150")
		near(t, "the spread", s.Outputs[0].Accuracy.Spread, 247, 25)
		if e, _ := trueError(t, s, f); s.Build.Met && e > 1e-2 {
			t.Errorf("seed %d: called met with an error of %.2g", seed, e)
		}
	}
}

func TestNotesNameTheOutputAndTellRoundingFromNoise(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.model = func(out, x []float64) error {
		out[0], out[1] = printed("%.7g", math.Exp(x[0])), x[0]+0.01*noise(x)
		return nil
	}
	notes := strings.Join(p.build(cube(1), "outputs: [{name: lift}, {name: drag}]", "max_runs: 130").Build.Notes, "\n")
	if !strings.Contains(notes, `"lift" is fitted to the last digit`) || !strings.Contains(notes, `"drag" seems noisy`) {
		t.Errorf("got %q", notes)
	}
}

func TestAStaircaseIsNotRounding(t *testing.T) {
	t.Parallel()
	s := best(t, func(x []float64) float64 { return math.Floor(3*x[0] + x[1]) }, 0, box(0, 1, 0, 1), "form: polynomial", "max_runs: 240")
	if notes := fmt.Sprint(s.Build.Notes); strings.Contains(notes, "last digit") || !strings.Contains(notes, "a few levels") {
		t.Errorf("got %s", notes)
	}
}

func TestAStepIsNoReasonToAskForMoreRuns(t *testing.T) {
	t.Parallel()
	for seed := range 4 {
		_, err := newProject(t, func(x []float64) float64 { return math.Floor(x[0]*0.6 + x[1]*0.3) }).
			try(t.Context(), cube(2), "form: polynomial", "tolerance: 2e-2", "max_runs: 150", fmt.Sprint("seed: ", seed))
		if err == nil || !strings.Contains(err.Error(), "No practical budget") {
			t.Errorf("seed %d: got %v", seed, err)
		}
	}
}

func TestARareFeatureIsNotCalledConstant(t *testing.T) {
	t.Parallel()
	for _, edge := range []float64{0.87, 0.99} {
		f := func(x []float64) float64 { return min(math.Floor(min(x[0], x[1])/edge), 1) }
		s := best(t, f, 0, box(0, 1, 0, 1), "form: polynomial", "max_runs: 120")
		a, fitted := s.Outputs[0].Accuracy, len(s.Build.Fitted)
		if e, _ := trueError(t, s, f); a.Spread == 0 || a.Bound < min(e, 1) || fitted < 60 {
			t.Errorf("beyond %v: true error %.2g, reported %+v with %d fitted runs", edge, e, a, fitted)
		}
		if noted := strings.Contains(fmt.Sprint(s.Build.Notes), "varied only in runs that tested"); noted != (eval(t, s, 1, 1) == 0) || noted && a.Error < 1 {
			t.Errorf("beyond %v: error %v, with the notes %q", edge, a.Error, s.Build.Notes)
		}
	}
}
