package builder

import (
	"math"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/fit/sample"
)

// works reports whether the model is expected to work at x: whether the nearest
// of the method's own runs did.
func (b *build) works(x []float64) bool {
	if len(b.failures) == 0 {
		return true
	}
	failure := b.space.nearest(x, b.failures)
	// Runs that close in on a failure in the far tails would cost the fit more than those are worth.
	const near = 0.35 // of the ranges: four deviations
	if b.spec.OnFailure != spec.Skip && failure < near*near && sample.Outermost(b.space.problem.Distributions, x) {
		return false
	}
	for _, r := range b.fitted {
		if b.space.distance(x, r.x) < failure {
			return true
		}
	}
	return false
}

// nearest is the distance from x to the nearest of the points.
func (sp *space) nearest(x []float64, points [][]float64) float64 {
	least := math.Inf(1)
	for _, point := range points {
		least = min(least, sp.distance(x, point))
	}
	return least
}

// distance is the squared distance between two points, in units of the ranges.
func (sp *space) distance(a, b []float64) (sum float64) {
	for j := range a {
		d := &sp.problem.Distributions[j]
		step := (a[j] - b[j]) / (d.Hi - d.Lo)
		sum += step * step
	}
	return sum
}
