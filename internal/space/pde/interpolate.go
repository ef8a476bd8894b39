package pde

import (
	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/internal/space/fem"
	"github.com/opgen/opgen/runtime"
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
	axis := runtime.Domain{Axes: []runtime.Axis{{Periodic: true, Lo: a.Lo, Hi: a.Hi, Nodes: a.Nodes}}}
	all := make([]float64, len(places)*len(a.Nodes))
	for i, x := range places {
		nodes, weights, _ := axis.Stencil(x) // a periodic axis takes any place
		for k, node := range nodes {
			all[i*len(a.Nodes)+node] = weights[k]
		}
	}
	return all
}
