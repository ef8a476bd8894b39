package regress

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
)

const (
	maxWarps       = 16   // each costs a logarithm in every evaluation
	maxWarp        = 4.0  // the pole is then 1/3000 of the range away
	leastWarp      = 0.01 // below this a logarithm only loses digits
	maxWarpStep    = 0.5  // the fit is far from linear in a warp beyond this
	warpComponents = 8    // of a learner's scores, the leading ones that steer the warps
)

// rewarp takes a Gauss–Newton step on the warps, which have standard normal
// priors. With G the fit's derivative in them at the runs,
//
//	(GᵀK⁻¹G + I)·step = GᵀK⁻¹z − warps.
//
// The inverse of that matrix is the warps' covariance, by Laplace's approximation.
func (c *candidate) rewarp(runs *runs) {
	free, learners := c.warpable(runs), c.active()
	if len(free) == 0 {
		return
	}
	descent, curvature := linalg.New(len(free), 1), linalg.New(len(free), len(free))
	for k, j := range free {
		descent.Row(k)[0] = -c.axes.warps[j]
	}
	whitened := make([][]linalg.Matrix, len(learners)) // GᵀU, for each learner and component
	for i, slopes := range c.warpSlopes(free, runs) {
		post := learners[i].post
		for m, g := range slopes {
			w := linalg.MulUpper(g, post.root)
			descent.AddMul(1, g, post.alpha.View(0, m, g.Cols, 1))
			curvature.AddGram(1, w.T())
			whitened[i] = append(whitened[i], w)
		}
	}
	root, _ := linalg.InverseRoot(curvature, 1)
	step, variances := linalg.Mul(root, linalg.TMul(root, descent)), root.Energies()
	warps := slices.Clone(c.axes.warps)
	for k, j := range free {
		s := warps[j] + clamp(step.Row(k)[0], -maxWarpStep, maxWarpStep)
		warps[j] = clamp(s, -maxWarp, maxWarp)
		// A warp that the runs cannot tell from none is not worth its logarithm.
		if math.Abs(s) < leastWarp || s*s < variances[k] {
			warps[j] = 0
			clear(root.Row(k))
		}
		step.Row(k)[0] = warps[j] - c.axes.warps[j]
	}
	if slices.Equal(warps, c.axes.warps) {
		return
	}
	c.axes = c.axes.warped(warps)
	for i, l := range learners {
		l.integrateWarps(whitened[i], step, root)
	}
}

// integrateWarps moves the coefficients with a step of the warps, whose
// covariance is root·rootᵀ, and adds that uncertainty to theirs. A coefficient's
// derivative in the warps is −ΛΦK⁻¹G.
//
// A warp can cancel one coefficient, such as the quadratic one. If the warp
// counted as exact, the prior would learn that this coefficient is zero, and
// would from then on hold the warp wherever the first few runs had put it.
func (l *learner) integrateWarps(whitened []linalg.Matrix, step, root linalg.Matrix) {
	const leastKept = 0.05 // of a determined share, which the components together may overdraw
	post := l.post
	lost := make([]float64, len(post.determined))
	for m, w := range whitened {
		slopes := linalg.MulT(post.white, w) // in units of the prior deviations
		floats.Add(lost, linalg.Mul(slopes, root).Energies())
		post.mean.View(0, m, post.mean.Rows, 1).Add(-1, linalg.Mul(slopes, step).ScaleRows(post.deviations))
	}
	for i, determined := range post.determined {
		post.determined[i] = max(determined-lost[i], leastKept*determined)
	}
	l.coefficients = l.autoregression.collapse(post.mean.Clone())
}

// warpSlopes returns Gᵀ for each active learner and each of its leading
// components. It has a row for each free warp and a column for each run.
func (c *candidate) warpSlopes(free []int, runs *runs) (all [][]linalg.Matrix) {
	const h = 1e-4 // of the difference quotient
	warps := slices.Clone(c.axes.warps)
	for _, j := range free {
		warps[j] += h
	}
	nudged := c.axes.warped(warps)
	for _, l := range c.active() {
		var highest []term
		for j, degree := range degrees(l.terms, len(warps)) {
			if degree > 0 && slices.Contains(free, j) {
				highest = append(highest, term{newFactor(j, degree)})
			}
		}
		slopes := make([]linalg.Matrix, min(l.z.Cols, warpComponents))
		for m := range slopes {
			slopes[m] = linalg.New(len(free), len(runs.points))
		}
		c.axes.tabulate(l.terms, runs.points).slopes(l.terms, nudged.tabulate(highest, runs.points), h, func(t, j int, slope []float64) {
			k := slices.Index(free, j)
			for m, g := range slopes {
				floats.AddScaled(g.Row(k), l.coefficients.Row(t)[m], slope)
			}
		})
		all = append(all, slopes)
	}
	return all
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
