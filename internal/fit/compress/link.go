package compress

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/fit"
	"github.com/opgen/opgen/surrogate"
)

// throughLink is Block for a block with a link. The link weighs an error by its
// slope, so the error is measured, at random points, with a margin for chance.
func throughLink(b fit.Block, coordinates []surrogate.Coordinate, allowance float64) fit.Block {
	const samples, margin = 2000, 0.85
	random := rand.New(rand.NewPCG(0, 0))
	points := make([][]float64, samples)
	for i := range points {
		for _, c := range coordinates {
			points[i] = append(points[i], c.Distribution.Quantile(random.Float64()))
		}
	}
	e := split(b)
	width := len(e.mean)
	exact := b.Evaluate(coordinates, width, points)
	mean := make([]float64, width)
	for _, values := range exact {
		floats.AddScaled(mean, 1.0/samples, values)
	}
	var goal float64
	for _, values := range exact {
		goal = math.Hypot(goal, margin*allowance*floats.Distance(values, mean, 2))
	}

	for limit := margin * allowance * e.spread; ; {
		result := e.compress(limit, false)
		result.Link = b.Link
		var reached float64
		for i, values := range result.Evaluate(coordinates, width, points) {
			reached = math.Hypot(reached, floats.Distance(values, exact[i], 2))
		}
		if reached <= goal || limit <= e.dust() {
			return result
		}
		limit *= 0.9 * goal / reached
	}
}
