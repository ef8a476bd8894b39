package pde

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/internal/space/fem"
	"github.com/opgen/opgen/surrogate"
)

// interpolation returns the map from values on a periodic grid to their
// trigonometric interpolant at the vertices of a mesh.
func interpolation(axes []surrogate.Axis, m *fem.Mesh) func([]float64) []float64 {
	const block = 256 // vertices
	rows, cols := len(axes[0].Nodes), len(axes[1].Nodes)
	across, along := cardinals(axes[0], m.X), cardinals(axes[1], m.Y)
	return func(grid []float64) []float64 {
		values := make([]float64, len(m.X))
		for first := 0; first < len(values); first += block {
			n := min(block, len(values)-first)
			lines := linalg.Mul(linalg.Over(across[first*rows:], n, rows), linalg.Over(grid, rows, cols))
			for i := range n {
				values[first+i] = floats.Dot(lines.Row(i), along[(first+i)*cols:][:cols])
			}
		}
		return values
	}
}

// cardinals returns, for each place in turn, the weights of a periodic axis's nodes.
func cardinals(a surrogate.Axis, places []float64) []float64 {
	n := len(a.Nodes)
	weights := make([]float64, 0, n*len(places))
	for _, x := range places {
		for _, node := range a.Nodes {
			angle := math.Pi * math.Remainder((x-node)/(a.Hi-a.Lo), 1)
			weight := 1.0
			if angle != 0 {
				weight = math.Sin(float64(n)*angle) / (float64(n) * math.Sin(angle))
			}
			if n%2 == 0 { // the highest wave is a cosine only
				weight *= math.Cos(angle)
			}
			weights = append(weights, weight)
		}
	}
	return weights
}
