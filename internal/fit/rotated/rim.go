package rotated

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/internal/fit/dataset"
	"github.com/opgen/opgen/internal/fit/regress"
	"github.com/opgen/opgen/internal/fit/sample"
	"github.com/opgen/opgen/internal/linalg"
)

// RimError estimates the error of the last fit f within the least ellipsoid that holds a table's rows
// along a projection, where its package answers. Nearly all of that comes from the rim, which has next to
// no row to show it. There f errs as much as it expects, or as it differs from a fit without the outermost rows.
func (r *Regression) RimError(set *dataset.Set, f *dataset.Fit, options ...regress.Option) float64 {
	const outermost, size = 4, 2000 // rows, and points
	c, out := r.last, set.Outputs[r.block]
	distances, order := c.mahalanobis(c.along(set.Points)), linalg.Range(0, set.Len())
	floats.Argsort(distances, order)
	inner := *set
	inner.Runs = set.Pick(order[:len(order)-min(outermost, len(order)/10)])
	other, _ := r.frame.Regression(set, r.block, options...).Fit(&inner)
	if other == nil {
		return 0
	}
	points, weights := f.Focus(set.Sample(size, sample.Reference))
	own, others := f.Evaluate(set.Coordinates, len(out.Mean), points), other.Evaluate(set.Coordinates, len(out.Mean), points)
	squares, deviations := make([]float64, len(points)), f.Deviations(points)
	for i, distance := range c.mahalanobis(c.along(points)) {
		if distance <= distances[len(distances)-1] {
			squares[i] = math.Pow(max(floats.Distance(own[i], others[i], 2), deviations[i])/out.Scale, 2)
		}
	}
	return math.Sqrt(stat.Mean(squares, weights))
}
