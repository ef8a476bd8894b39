package builder_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/builder"
)

func bump(x []float64) float64 { return 1 / (1.5 + x[0]*x[0] + math.Sin(x[1]+x[2]/2)*x[0]) }

func TestMetMeansMet(t *testing.T) {
	t.Parallel()
	for _, m := range harness.Select([]string{"borehole", "wing", "rod"}) {
		truth := harness.NewTruth(m)
		for _, form := range []string{"form: polynomial", "precision: float32"} {
			s, err := harness.Build(m, "method: interpolate", "tolerance: 1e-3", form)
			if err != nil {
				t.Fatal(err)
			}
			b, a, truly := s.Build, s.Outputs[0].Accuracy, truth.Error(s)
			if !b.Met || truly > 1e-3 || truly < 1e-4 || a.Error > a.Bound || a.Error > a.Worst || a.Error > 3*truly || a.Error < truly/3 {
				t.Errorf("%s, %s: true error %.2g, reported %+v", m.Name, form, truly, a)
			}
			if slices.ContainsFunc(b.Holdout, func(id string) bool { return slices.Contains(b.Fitted, id) }) {
				t.Errorf("%s: a holdout run was fitted", m.Name)
			}
		}
	}
}

func TestBudgetCountsTheHoldout(t *testing.T) {
	eachMethod(t, func(t *testing.T, method string) {
		for _, budget := range []int{2, 3, 10, 70} {
			p := newProject(t, bump)
			if s := p.build(method, cube(3), fmt.Sprint("max_runs: ", budget)); len(p.calls) != budget || s.Build.Runs() != budget || !s.Build.Measured() {
				t.Errorf("a budget of %d: %d calls, %d runs recorded", budget, len(p.calls), s.Build.Runs())
			}
		}
	})
}

func TestNeverMetWithoutAHoldout(t *testing.T) {
	s := newProject(t, bump).build("method: interpolate", cube(3), "holdout: 0", "tolerance: 1e-2")
	if a := s.Outputs[0].Accuracy; s.Build.Met || s.Build.Measured() || a.Bound != 0 || a.Error == 0 || a.Error > 1e-2 {
		t.Errorf("met: %v, with %+v", s.Build.Met, a)
	}
}

func TestMissedToleranceSaysWhatItWouldTake(t *testing.T) {
	p := newProject(t, bump)
	_, err := p.try(t.Context(), "method: interpolate", cube(3), "tolerance: 1e-4", "max_runs: 250")
	missed, ok := errors.AsType[*builder.MissedError](err)
	if !ok || missed.Best.Build.Met {
		t.Fatalf("got %v", err)
	}
	match := regexp.MustCompile(`(?s)y: error .* about (\d+) runs`).FindStringSubmatch(err.Error())
	if match == nil {
		t.Fatal(err)
	}
	predicted, _ := strconv.Atoi(match[1])
	if needed := p.build("method: interpolate", cube(3), "tolerance: 1e-4", "max_runs: 9000").Build.Runs(); predicted > 3*needed || predicted < needed/3 {
		t.Errorf("predicted %d runs, and took %d", predicted, needed)
	}
}

func TestNoiseIsNamedWhenItIsInTheWay(t *testing.T) {
	t.Parallel()
	_, err := newProject(t, func(x []float64) float64 { return x[0] + 0.01*noise(x) }).
		try(t.Context(), cube(2), "tolerance: 1e-4", "max_runs: 120")
	if err == nil || !strings.Contains(err.Error(), "nois") {
		t.Errorf("got %v", err)
	}
}

func TestAnInterruptedBuildResumes(t *testing.T) {
	eachMethod(t, func(t *testing.T, method string) {
		lines := []string{method, cube(3), "max_runs: 50", "run: {workers: 1}"}
		want := lock(t, newProject(t, bump).build(lines...))

		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		var runs atomic.Int32
		p := newProject(t, func(x []float64) float64 {
			if runs.Add(1) == 18 {
				interrupt()
			}
			return bump(x)
		})
		if _, err := p.try(ctx, lines...); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
		if lock(t, p.build(lines...)) != want || p.repeats() > 2 { // the run in progress, and the spot check
			t.Errorf("%d runs were repeated, or the result differs", p.repeats())
		}
	})
}

func TestResultDependsOnTheSpecAlone(t *testing.T) {
	eachMethod(t, func(t *testing.T, method string) {
		tie := func(x []float64) float64 { return math.Sqrt(1 + x[0]*x[0] + x[1]*x[1]) }
		want := lock(t, newProject(t, tie).build(method, cube(2), "max_runs: 60", "run: {workers: 1}"))
		p := newProject(t, tie)
		p.build(method, cube(2), "max_runs: 90")
		p.build(method, cube(2), "max_runs: 45")
		if lock(t, p.build(method, cube(2), "max_runs: 60", "run: {workers: 8}")) != want {
			t.Error("the workers or the store's other runs changed the result")
		}
	})
}

func TestFailedRunsCanBeSkipped(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.model = func(out, in []float64) error {
		if out[0] = bump(in); in[0] > 0.8 {
			return errors.New("diverged")
		}
		return nil
	}
	s := p.build(cube(3), "max_runs: 120", "on_failure: skip")
	if b := s.Build; len(b.Failed) == 0 || len(b.Failed) > 40 || b.Runs()+len(b.Failed) > 120 {
		t.Errorf("%d runs, and %d failed", b.Runs(), len(b.Failed))
	}
	near(t, "a value", eval(t, s, 0.1, 0.2, 0.3), bump([]float64{0.1, 0.2, 0.3}), 0.01)
}

func TestDefaultModesNeverHideError(t *testing.T) {
	p := newProject(t, func(x []float64) float64 { return x[0] })
	const rough = "inputs: [{name: a, field: {basis: kl, grid: [400], covariance: {kernel: exponential, length: 0.01}%s}}]"
	if _, err := p.try(t.Context(), fmt.Sprintf(rough, "")); err == nil || !strings.Contains(err.Error(), "state modes") || len(p.calls) > 0 {
		t.Errorf("got %v after %d runs", err, len(p.calls))
	}
	if notes := p.build(fmt.Sprintf(rough, ", modes: 3"), "method: interpolate", "max_runs: 20").Build.Notes; len(notes) != 1 {
		t.Errorf("got the notes %q", notes)
	}
}
