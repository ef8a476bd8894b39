package regress

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/builder/regress/dense"
	"github.com/opgen/opgen/surrogate"
)

const (
	maxTerms = 4000
	manyRuns = 2500 // beyond this many, time is linear in the runs, and proposals are random
)

// A learner fits some blocks under one prior.
type learner struct {
	blocks []block
	kind   surrogate.LinkKind // for each block that allows it
	prior

	responses []*response
	z         dense.Matrix // the blocks' scores side by side, with unit total variance
	post      *posterior
	accuracy  []accuracy // of each block
}

func (l *learner) clone() *learner {
	c := *l
	c.prior, c.accuracy = l.prior.clone(), slices.Clone(l.accuracy)
	return &c
}

// constant reports whether there is nothing to learn.
func (l *learner) constant() bool { return l.z.Cols == 0 }

// respond turns the values into scores, keeping enough components that those
// lost add about 0.1% to the error.
func (l *learner) respond(values [][]float64) {
	var parts []dense.Matrix
	var rank int
	l.responses = nil
	for i, b := range l.blocks {
		r, z := newResponse(b, l.kind, values, 1e-3*min(l.accuracy[i].squared, 0.1))
		l.responses, parts, rank = append(l.responses, r), append(parts, z), rank+z.Cols
	}
	l.z = dense.New(len(values), rank)
	for i, z := range parts {
		l.columns(l.z, i).Set(z.Scale(1 / l.shrinkage()))
	}
}

// shrinkage is the ratio of a block's own scores to its columns in z.
func (l *learner) shrinkage() float64 { return math.Sqrt(float64(len(l.blocks))) }

// columns returns a view of block i's columns of z, or of a matrix like it.
func (l *learner) columns(z dense.Matrix, i int) dense.Matrix {
	start := 0
	for _, r := range l.responses[:i] {
		start += r.rank()
	}
	return z.View(0, start, z.Rows, l.responses[i].rank())
}

// part returns block i's own scores, or their coefficients, from a matrix like z.
func (l *learner) part(z dense.Matrix, i int) dense.Matrix {
	return l.columns(z, i).Clone().Scale(l.shrinkage())
}

// coarse reports whether the components that were dropped now matter.
func (l *learner) coarse() bool {
	for i, r := range l.responses {
		if r.lost > max(1e-3*30*l.accuracy[i].squared, 1e-28) && r.rank() < maxRank {
			return true
		}
	}
	return false
}

// solve finds the posterior under the present prior.
func (l *learner) solve(a *axes, runs *runs) {
	noise := l.noise
	if l.kind == "" {
		noise = max(noise, runs.noise*runs.noise)
	}
	if len(runs.points) <= manyRuns {
		l.post = solveByRuns(a.design(l.terms, runs.points), l.z, l.variances, noise)
		return
	}
	design := func(from, to int) dense.Matrix { return a.design(l.terms, runs.points[from:to]) }
	l.post = solveByTerms(design, l.z, l.variances, noise)
}

// revise improves the prior in the light of the posterior.
func (l *learner) revise(a *axes, runs *runs) {
	var scouts []term
	if l.post != nil {
		l.update(l.post)
		if l.post.alpha.Rows == len(runs.points) {
			scouts = scout(runs.scouting, a.tabulate(degrees(runs.scouting, len(a.laws)), runs.points), l.post)
		}
	}
	l.regrow(min(max(600, int(4*float64(len(runs.points)))), maxTerms), runs.limits, scouts)
}

// predict returns the scores at the points.
func (l *learner) predict(a *axes, points [][]float64) dense.Matrix {
	return dense.Mul(a.design(l.terms, points).T(), l.post.mean)
}

// worst is the largest squared relative error of a block.
func (l *learner) worst() float64 {
	var squared []float64
	for _, a := range l.accuracy {
		squared = append(squared, a.squared)
	}
	return floats.Max(squared)
}
