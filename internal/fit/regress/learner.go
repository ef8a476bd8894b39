package regress

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/surrogate"
)

const (
	maxTerms = 4000
	manyRuns = 2500 // beyond this many, time is linear in the runs, and proposals are random

	boldNoise = 0.25 // of the variance
)

// A learner fits some blocks under one prior.
type learner struct {
	blocks []block
	kind   surrogate.LinkKind // for each block that allows it
	bold   bool               // it puts no more than boldNoise down to noise
	prior

	responses    []*response
	z            linalg.Matrix // the blocks' scores side by side, with unit total variance
	heredity     *heredity
	post         *posterior    // of the terms' own parts and the features
	coefficients linalg.Matrix // of the terms
	accuracy     []accuracy    // of each block
	missed       [4]float64    // the mean squared error at each of the last batches, before it was learned
	seenNoise    float64       // the noise that new runs have shown, below which the prior's does not go
	gaugedAt     int           // the number of runs at which sharpening was last tried
}

func (l *learner) clone() *learner {
	c := *l
	c.prior, c.accuracy = l.prior.clone(), slices.Clone(l.accuracy)
	return &c
}

// constant reports whether there is nothing to learn.
func (l *learner) constant() bool { return l.z.Cols == 0 }

// resolution is the variance that the scores may leave out: enough to add 0.1%
// to the error that the posterior expects.
func (l *learner) resolution() float64 {
	if l.post == nil {
		return 1e-4
	}
	return 1e-3 * min(l.post.misses.Energy()/float64(l.post.misses.Rows), 0.1)
}

// respond turns the values into scores.
func (l *learner) respond(values [][]float64) {
	var parts []linalg.Matrix
	var rank int
	l.responses = nil
	for _, b := range l.blocks {
		r, z := newResponse(b, l.kind, values, l.resolution())
		l.responses, parts, rank = append(l.responses, r), append(parts, z), rank+z.Cols
	}
	l.z = linalg.New(len(values), rank)
	for i, z := range parts {
		l.columns(l.z, i).Set(z.Scale(1 / l.shrinkage()))
	}
}

// shrinkage is the ratio of a block's own scores to its columns in z.
func (l *learner) shrinkage() float64 { return math.Sqrt(float64(len(l.blocks))) }

// columns returns a view of block i's columns of z, or of a matrix like it.
func (l *learner) columns(z linalg.Matrix, i int) linalg.Matrix {
	start := 0
	for _, r := range l.responses[:i] {
		start += r.rank()
	}
	return z.View(0, start, z.Rows, l.responses[i].rank())
}

// part returns block i's own scores, or their coefficients, from a matrix like z.
func (l *learner) part(z linalg.Matrix, i int) linalg.Matrix {
	return l.columns(z, i).Clone().Scale(l.shrinkage())
}

// coarse reports whether the components that were dropped now matter.
func (l *learner) coarse() bool {
	for _, r := range l.responses {
		if r.lost > max(30*l.resolution(), 1e-28) && r.rank() < maxRank {
			return true
		}
	}
	return false
}

// solve finds the posterior under the present prior.
func (l *learner) solve(a *axes, runs *runs) {
	noise := max(l.noise, l.seenNoise)
	if l.bold {
		noise = min(noise, boldNoise)
	}
	if l.kind == "" {
		noise = max(noise, runs.noise*runs.noise)
	}
	if len(runs.points) <= manyRuns {
		l.post = solveByRuns(l.design(a, runs.points), l.z, l.heredity.variances(l.variances), noise)
	} else {
		design := func(from, to int) linalg.Matrix { return l.design(a, runs.points[from:to]) }
		l.post = solveByTerms(design, l.z, l.heredity.variances(l.variances), noise)
	}
	l.coefficients = l.heredity.collapse(l.post.mean.Clone())
}

// design returns the values of the terms and features at the points.
func (l *learner) design(a *axes, points [][]float64) linalg.Matrix {
	return l.heredity.extend(a.tabulate(l.terms, points).design(l.terms, l.heredity.rows()))
}

// revise improves the prior in the light of the posterior. Scouting is slow, and optional.
func (l *learner) revise(a *axes, runs *runs, scouting bool) {
	n := len(runs.points)
	// More terms predict better, and cost little while the runs are few.
	size := min(200+10*n, 2000+2*n, maxTerms)
	if n > manyRuns { // a solve takes n·size² steps
		size = min(size, max(maxTerms/2, int(math.Sqrt(1e11/float64(n)))))
	}
	if l.post == nil {
		l.regrow(size, runs.limits, nil, []float64{0})
		l.heredity = &heredity{terms: len(l.terms)}
		return
	}
	var scouts []term
	if scouting {
		scouts = scout(runs.scouting, a.tabulate(runs.scouting, runs.points), l.post)
	}
	parents, c := l.terms, l.coefficients
	inherited := c.Clone().Add(-1, l.post.mean.View(0, 0, c.Rows, c.Cols)).Energies()
	l.update(l.post)
	l.regrow(size, runs.limits, scouts, inherited)
	leading := c.View(0, 0, c.Rows, min(c.Cols, 96))
	l.heredity = newHeredity(&l.prior, a, parents, linalg.Mul(leading, principal(leading)), l.heredity.learn(l.post), size/4)
}

// worst is the largest squared relative error of a block, with its charge.
func (l *learner) worst() float64 {
	var squared []float64
	for _, a := range l.accuracy {
		squared = append(squared, a.squared+a.wild)
	}
	return floats.Max(squared)
}
