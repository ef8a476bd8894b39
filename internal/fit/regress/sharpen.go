package regress

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
)

// principal returns the rotation that takes coefficients to their principal
// components, the largest first. It leaves the constant term out of account.
func principal(c linalg.Matrix) linalg.Matrix {
	_, axes := linalg.Eigen(linalg.Gram(c.View(1, 0, c.Rows-1, c.Cols)))
	return axes.T()
}

// sharpen returns better coefficients for a function of many components.
//
// The prior gives a term one variance for them all, but most terms feed only a
// few principal components. A sparser prior, the [mixture], finds which.
func (l *learner) sharpen(a *axes, runs *runs) linalg.Matrix {
	post := l.post
	if l.z.Cols < 2 || !post.byRuns() {
		return l.coefficients
	}
	// The components that hold nearly all the error are scaled to equal errors.
	turn := principal(l.coefficients)
	shares := linalg.Mul(post.misses, turn).T().Energies()
	total := floats.Sum(shares) + math.SmallestNonzeroFloat64
	var up, down []float64
	for k, left := 0, 1.0; k < min(len(shares), 96) && left > 0.005; k++ {
		left -= shares[k] / total
		size := math.Sqrt(max(shares[k]/total, 1e-6))
		up, down = append(up, 1/size), append(down, size)
	}
	lead := turn.View(0, 0, turn.Rows, len(up)).T()
	into, back := lead.Clone().ScaleRows(up), lead.ScaleRows(down)

	before := linalg.MulT(post.mean, into)
	after := l.propagate(l.design(a, runs.points), linalg.MulT(l.z, into), before.Clone())
	change := linalg.Mul(l.heredity.collapse(after.Add(-1, before)), back)
	// A correction cannot rightly exceed the error by much, so then the passes have diverged.
	if !(change.Energy() < 2*total/float64(l.z.Rows)) {
		return l.coefficients
	}
	return change.Add(1, l.coefficients)
}

// A cavity is what the runs, and the priors of the other terms, say of one term.
type cavity struct {
	term     int
	variance float64   // the term's prior variance
	known    float64   // as in the posterior
	x        []float64 // an unbiased estimate of each coefficient
	doubt    float64   // the variance of each estimate
}

// propagate improves the coefficients c in z = Φᵀc by damped expectation
// propagation. Each coefficient's prior is replaced by a normal site that gives
// the same posterior mean and variance. A term's sites share one variance, so a
// pass takes one solve, however many components there are.
func (l *learner) propagate(phi, z, c linalg.Matrix) linalg.Matrix {
	const damping = 0.4
	passes := min(max(10_000/z.Rows, 18), 40) // they go on gaining, but cost more with the runs
	post, variances := l.post, l.heredity.variances(l.variances)
	sites, centres := slices.Clone(variances), linalg.New(c.Rows, c.Cols)
	noise := post.noise
	var prior *mixture
	for range passes {
		var cavities []cavity
		for i := 1; i < c.Rows; i++ {
			if known := min(post.known[i], 1-1e-9); known > 0.01 {
				x := floats.SubTo(make([]float64, c.Cols), c.Row(i), centres.Row(i))
				floats.AddScaledTo(x, centres.Row(i), 1/known, x)
				cavities = append(cavities, cavity{i, variances[i], known, x, post.deviations[i] * post.deviations[i] * (1 - known) / known})
			}
		}
		if len(cavities) == 0 {
			break
		}
		if prior == nil {
			prior = newMixture(cavities)
		}
		means, ratios := prior.shrink(cavities)
		for n, cv := range cavities {
			ratio := min(max(cv.known+damping*(ratios[n]-cv.known), 1e-14), 1-1e-12)
			sites[cv.term] = cv.doubt * ratio / (1 - ratio)
			for k, old := range c.Row(cv.term) {
				centres.Row(cv.term)[k] = (old + damping*(means.Row(n)[k]-old) - ratio*cv.x[k]) / (1 - ratio)
			}
		}
		post = solveByRuns(phi.Clone(), z.Clone().Add(-1, linalg.TMul(phi, centres)), sites, noise)
		c, noise = post.mean.Add(1, centres), post.nextNoise/float64(c.Cols)
	}
	return c
}
