package tabular

import (
	"math"

	"github.com/opgen/opgen/internal/fit/dataset"
	"github.com/opgen/opgen/internal/fit/kernel"
	"github.com/opgen/opgen/internal/linalg"
)

// affordsKriging reports whether a search for each block's kernel takes seconds at most.
func (t *table) affordsKriging() bool {
	n := len(t.Points)
	return len(t.Outputs)*n*n <= 1_000_000
}

// krige fits a block by kriging, and returns the polynomial nearest to that.
func (t *table) krige(b dataset.Output) blockFit {
	n, p := float64(len(t.Points)), kernel.Separable(linalg.Stack(t.Mapped), b.Z)
	projected := t.project(p.Weights, func(values []float64, place int, y float64) {
		for i := range values {
			values[i] = p.Along(place, y-t.Mapped[i][place])
		}
	})

	// The process gives z − nugget·weights at the rows, which the polynomial may miss.
	lost := projected.atRows.Add(-1, b.Z).Add(p.Nugget, p.Weights).Energy() / n
	deviations := func(points [][]float64) []float64 {
		all := p.Unexplained(linalg.Stack(t.Map(points)))
		for i, share := range all {
			all[i] = b.Scale * math.Sqrt(p.Variance*share+lost)
		}
		return all
	}
	squared := p.LeftOut().Energy()/n + lost
	// In fewer rows, a curve that they do not resolve looks like noise.
	const fewestForNoise = 12
	noisy := n >= fewestForNoise && p.Variance*p.Nugget > 0.4*squared
	return blockFit{b.Polynomial(projected.indices, projected.coefficients), math.Sqrt(squared), deviations, noisy}
}
