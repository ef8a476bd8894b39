package builder

import (
	"math"
	"slices"
)

// propose returns a method's next batch. A method knows nothing of failed
// runs, and is drawn to where they lie, since it has no values there. So it is
// asked for more points, and those whose nearest run failed are left out.
func (e *explorer) propose(s stage) [][]float64 {
	xs := s.method.Propose(max(e.spec.Batch, len(e.failures)))
	if len(e.failures) == 0 {
		return xs
	}
	successes := coordinatesOf(e.fitted)
	return slices.DeleteFunc(xs, func(x []float64) bool {
		return e.space.distance(x, e.failures) < e.space.distance(x, successes)
	})
}

// distance is the squared distance from x to the nearest of the points, in units of the ranges.
func (sp *space) distance(x []float64, points [][]float64) float64 {
	least := math.Inf(1)
	for _, point := range points {
		var sum float64
		for j, d := range sp.problem.Distributions {
			step := (x[j] - point[j]) / (d.Hi - d.Lo)
			sum += step * step
		}
		least = min(least, sum)
	}
	return least
}
