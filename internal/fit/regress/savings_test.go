//go:build integration

package regress_test

import (
	"testing"

	"github.com/opgen/opgen/internal/fit/fittest"
	"github.com/opgen/opgen/internal/fit/regress"
)

// The bounds are the least errors that any peer reaches with twice the runs.
func TestHalfThePeersRuns(t *testing.T) {
	for _, c := range []struct {
		model string
		runs  int
		peers float64
	}{
		{"ishigami", 100, 5.8e-8},
		{"borehole", 250, 5.8e-4},
		{"wing", 250, 7.3e-4},
		{"rational", 250, 7.9e-3},
		{"rod", 500, 6.0e-5},
		{"torus", 250, 2.7e-4},
	} {
		t.Run(c.model, func(t *testing.T) {
			model := named(c.model)
			explore(t, fittest.Problem(model), model, c.runs).want(t, c.peers)
		})
	}
}

// Without warps the error is 7e-3, and early runs favour warps that are too strong.
func TestWarpsDoNotDependOnTheSeed(t *testing.T) {
	model := named("fin")
	p := fittest.Problem(model)
	for p.Seed = range 8 {
		explore(t, p, model, 97).want(t, 4e-3)
	}
}

// Past 2,500 runs the fit changes its algorithm, and must still improve.
func TestLongTable(t *testing.T) {
	model := named("piston")
	p := fittest.Problem(model)
	method := regress.New(p, regress.Table())
	fittest.Feed(t, method, model, model.Points(1000, 1))
	short := judge(t, method, p, model)
	fittest.Feed(t, method, model, model.Points(7000, 2))
	long := judge(t, method, p, model)
	t.Logf("error %.2g, then %.2g, estimated as %.2g", short.errors, long.errors, long.estimates)
	long.want(t, short.errors[0]/3)
}

func BenchmarkTable(b *testing.B) {
	model := named("wing")
	points := model.Points(100_000, 1)
	for b.Loop() {
		method := regress.New(fittest.Problem(model), regress.Table())
		fittest.Feed(b, method, model, points)
		method.Fit()
	}
}
