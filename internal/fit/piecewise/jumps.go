package piecewise

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
)

// untested returns, up to a factor, the squared error to expect at each point
// if a jump lies elsewhere than the fit has it. It is zero for a fit without one.
//
// The parameters' uncertainty lies within a step's own thin layer. A run there
// moves a boundary that has the wrong shape by no more than that layer, and so
// never shows how wrong it is. This error falls only as 1/g² beyond the layer. It
// grows with the distance to the nearest run that shields the point, by lying on
// its side and no farther from the jump.
func (b block) untested(points [][]float64) []float64 {
	squares := make([]float64, len(points))
	for _, c := range b {
		if r := c.rows(); r != nil {
			floats.AddScaled(squares, math.Pow(r.scale/b.unit(), 2), c.models[0].untested(points))
		}
	}
	return squares
}

func (m *model) untested(points [][]float64) []float64 {
	squares, d := make([]float64, len(points)), m.designAt(points)
	width := floats.Max(m.targets) - floats.Min(m.targets)
	unshielded := 1 + float64(len(d.axes))/3                                           // the squared distance that counts where no run is nearer
	distances := sync.OnceValue(func() linalg.Matrix { return m.squaredDistances(d) }) // which a fit without a jump never needs
	for _, t := range m.root.evaluate(d).reverse(d.ones()) {
		if t.rule != blend {
			continue
		}
		atRuns := t.parts[0].evaluate(m.design).values
		if floats.Norm(atRuns, 1) < 3*band*float64(len(atRuns)) { // a gentle step, which runs resolve
			continue
		}
		for i, g := range t.below[0].values {
			beyond, nearest := math.Abs(g)+band, unshielded
			for k, distance := range distances().Row(i) {
				if atRuns[k]*g > 0 && math.Abs(atRuns[k]) < beyond {
					nearest = min(nearest, max(distance, 0))
				}
			}
			height := min(math.Abs(t.adjoints[i]*(t.below[1].values[i]-t.below[2].values[i])), width)
			squares[i] += nearest * math.Pow(height/beyond, 2)
		}
	}
	return squares
}
