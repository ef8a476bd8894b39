package contest_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/internal/fit"
	"github.com/opgen/opgen/internal/fit/contest"
	"github.com/opgen/opgen/internal/fit/fittest"
	"github.com/opgen/opgen/internal/fit/regress"
	"github.com/opgen/opgen/internal/testtool"
)

func start(t *testing.T, m models.Model, seed int, blocks ...int) (fit.Problem, fit.Regression) {
	p := fittest.Problem(m)
	if p.Cores, p.Seed = true, uint64(seed); blocks != nil {
		p.Blocks, p.Layouts = blocks, nil
	}
	return p, contest.New(t.Context(), p, regress.New(p))
}

func edge(x []float64) float64 { return x[0] + 0.5*x[1]*x[1] - 0.6 }

var jump = models.Scalar("jump", fittest.Uniform(2, 0, 1), func(x []float64) float64 { return x[1] + math.Copysign(1, edge(x)) })

func TestRunsCloseInOnAJump(t *testing.T) {
	testtool.Slow(t)
	t.Parallel()
	var errors, ratios, shares []float64
	for seed := range 7 {
		p, method := start(t, jump, seed)
		last := slices.Concat(fittest.Run(t, method, jump, 110, 1)...)[80:]
		e := fittest.NewSample(t, jump, 100_000).Errors(p, method.Fit())[0]
		near := slices.DeleteFunc(slices.Clone(last), func(x []float64) bool { return math.Abs(edge(x)) > 0.01 })
		errors, ratios, shares = append(errors, e), append(ratios, e/method.Estimate()[0]), append(shares, float64(len(near))/float64(len(last)))
	}
	median := func(v []float64) float64 { return slices.Sorted(slices.Values(v))[len(v)/2] }
	// At random points, 2% of the runs would lie that near, and the error would be about 0.25.
	if median(errors) > 0.04 || median(ratios) > 3 || median(shares) < 0.3 {
		t.Errorf("errors %.2g, which are %.2g times the estimates; shares %.2g of the last runs are at the jump", errors, ratios, shares)
	}
}

func TestASmoothModelGetsTheRegressionItself(t *testing.T) {
	t.Parallel()
	m := models.Scalar("smooth", fittest.Uniform(3, -1, 1), func(x []float64) float64 { return math.Sin(x[0]+x[1]/2) + x[1]*x[2] })
	p, method := start(t, m, 0)
	alone := regress.New(p)
	if !reflect.DeepEqual(fittest.Run(t, method, m, 80, 1), fittest.Run(t, alone, m, 80, 1)) || !reflect.DeepEqual(method.Fit().Blocks, alone.Fit().Blocks) {
		t.Error("the contest has changed the points or the fit")
	}
}

var mixed = models.Model{Name: "mixed", Inputs: fittest.Uniform(2, 0, 1), Outputs: 2, Run: func(out, x []float64) error {
	out[0], out[1] = x[0]*x[1], math.Abs(edge(x))
	return nil
}}

func TestEachOutputHasItsOwnWinnerAlsoIfAllRunsComeAtOnce(t *testing.T) {
	t.Parallel()
	p, method := start(t, mixed, 0, 1, 1)
	fittest.Feed(t, method, mixed, mixed.Points(150, 0))
	result := method.Fit()
	if errors := fittest.NewSample(t, mixed, 5000).Errors(p, result); result.Blocks[0].Core != nil || result.Blocks[1].Core == nil || slices.Max(errors) > 3e-3 {
		t.Errorf("errors %.2g with cores %v and %v", errors, result.Blocks[0].Core, result.Blocks[1].Core)
	}
}

func TestProposingChangesNothing(t *testing.T) {
	t.Parallel()
	_, proposing := start(t, jump, 0)
	_, resumed := start(t, jump, 0)
	for _, batch := range fittest.Run(t, proposing, jump, 60, 1) {
		fittest.Feed(t, resumed, jump, batch)
	}
	if !reflect.DeepEqual(proposing.Fit().Blocks, resumed.Fit().Blocks) || !reflect.DeepEqual(proposing.Propose(1, nil), resumed.Propose(1, nil)) {
		t.Error("a method that has read its batches back goes on differently")
	}
}

func TestNoPointIsProposedWhereTheModelFails(t *testing.T) {
	t.Parallel()
	_, method := start(t, jump, 0)
	method.Confine(func(x []float64) bool { return x[1] < 0.5 })
	points := slices.Concat(fittest.Run(t, method, jump, 80, 1)...)
	if i := slices.IndexFunc(points, func(x []float64) bool { return x[1] > 0.5001 }); i >= 0 || !method.Fit().HasCore() {
		t.Errorf("point %d fails; a core leads: %v", i, method.Fit().HasCore())
	}
}
