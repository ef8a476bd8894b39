package regress

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
)

const (
	maxWarps   = 16
	maxWarp    = 4.0  // the pole is then 1/3000 of the range away
	leastWarp  = 0.01 // below this a logarithm only loses digits
	warpStride = 0.5
)

// rewarp returns the axes after a Gauss–Newton step on the warps, which have
// standard normal priors. With G the fit's derivative in them at the runs,
//
//	(GᵀK⁻¹G + I)·step = GᵀK⁻¹z − warps.
func (c *candidate) rewarp(runs *runs) *axes {
	const h = 1e-4
	free := c.warpable(runs)
	if len(free) == 0 {
		return c.axes
	}
	from, to := slices.Clone(c.axes.warps), slices.Clone(c.axes.warps)
	pull := linalg.New(len(free), 1)
	for k, j := range free {
		to[j] += h
		pull.Row(k)[0] = -from[j]
	}
	nudged := c.axes.warped(to)
	curvature := linalg.New(len(free), len(free))
	for _, l := range c.active() {
		n, rank := len(runs.points), min(l.z.Cols, 8)
		var tops []term
		for j, degree := range degrees(l.terms, len(from)) {
			if degree > 0 && slices.Contains(free, j) {
				tops = append(tops, term{newFactor(j, degree)})
			}
		}
		g := linalg.New(len(free)*rank, n)
		c.axes.tabulate(l.terms, runs.points).slopes(l.terms, nudged.tabulate(tops, runs.points), h, func(t, j int, slope []float64) {
			first := slices.Index(free, j) * rank
			for m, coefficient := range l.coefficients.Row(t)[:rank] {
				floats.AddScaled(g.Row(first+m), coefficient, slope)
			}
		})
		white, alpha := linalg.MulUpper(g, l.post.root), l.post.alpha.View(0, 0, n, rank).T()
		for k := range free {
			for m := range rank {
				pull.Row(k)[0] += floats.Dot(g.Row(k*rank+m), alpha.Row(m))
				for other := k; other < len(free); other++ {
					curvature.Row(k)[other] += floats.Dot(white.Row(k*rank+m), white.Row(other*rank+m))
				}
			}
		}
	}
	root, _ := linalg.InverseRoot(curvature, 1)
	step, doubt := linalg.Mul(root, linalg.Mul(root.T(), pull)), root.Energies()
	for k, j := range free {
		s := from[j] + min(max(step.Row(k)[0], -warpStride), warpStride)
		from[j] = min(max(s, -maxWarp), maxWarp)
		// A warp that the runs cannot tell from none is not worth its logarithm.
		if math.Abs(s) < leastWarp || s*s < doubt[k] {
			from[j] = 0
		}
	}
	return c.axes.warped(from)
}

// warpable returns the coordinates whose warps may change: those that have
// one, and then the most influential of those that could.
func (c *candidate) warpable(runs *runs) []int {
	weights := make([]float64, len(c.axes.laws))
	for _, l := range c.active() {
		floats.Add(weights, l.weights(len(weights)))
	}
	for j, law := range c.axes.laws {
		if c.axes.warps[j] != 0 {
			weights[j] = math.Inf(1)
		} else if law.Map().Log || runs.limits[j] < 2 {
			weights[j] = 0
		}
	}
	order := descending(weights)
	return slices.DeleteFunc(order[:min(len(order), maxWarps)], func(j int) bool { return weights[j] == 0 })
}
