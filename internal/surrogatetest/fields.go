package surrogatetest

import (
	"math"

	"github.com/opgen/opgen/surrogate"
)

// FourierInput returns a periodic field on an n × n grid, whose coordinates are
// the first modes of a separable basis of side × side functions; side < n.
func FourierInput(name string, n, side, modes int) surrogate.Encoding {
	analysis, synthesis := surrogate.Matrix{Cols: n}, surrogate.Matrix{Cols: side, Rows: make([]surrogate.Row, n)}
	for k := range side {
		row := make([]float64, n)
		for i := range row {
			sin, cos := math.Sincos(2 * math.Pi * float64(i*k) / float64(n))
			row[i] = (sin + cos) / float64(n) // Hartley's basis is real and orthogonal
			synthesis.Rows[i].Values = append(synthesis.Rows[i].Values, sin+cos)
		}
		analysis.Rows = append(analysis.Rows, surrogate.Row{Values: row})
	}
	pick, place := selection(modes, side*side, 1)
	axis := gridAxis(surrogate.Periodic, n)
	return fieldInput(name, n*n, modes, &surrogate.Domain{Axes: []surrogate.Axis{axis, axis}}, &surrogate.Encoder{
		Mean: []float64{1}, Weights: []float64{1 / float64(n*n)},
		Analysis:  surrogate.Linear{{Outer: 1, Inner: n, Matrix: analysis}, {Outer: side, Inner: 1, Matrix: analysis}, pick},
		Synthesis: surrogate.Linear{place, {Outer: side, Inner: 1, Matrix: synthesis}, {Outer: 1, Inner: n, Matrix: synthesis}},
	})
}

// selection returns the stage that picks n of size values, every step-th, and
// the one that puts them back.
func selection(n, size, step int) (pick, place surrogate.Kronecker) {
	pick = surrogate.Kronecker{Outer: 1, Inner: 1, Matrix: surrogate.Matrix{Cols: size, Rows: make([]surrogate.Row, n)}}
	place = surrogate.Kronecker{Outer: 1, Inner: 1, Matrix: surrogate.Matrix{Cols: n, Rows: make([]surrogate.Row, size)}}
	for i := range n {
		pick.Rows[i] = surrogate.Row{Columns: []int32{int32(i * step)}, Values: []float64{4}}
		place.Rows[i*step] = surrogate.Row{Columns: []int32{int32(i)}, Values: []float64{0.25}}
	}
	return pick, place
}

func fieldInput(name string, size, modes int, d *surrogate.Domain, e *surrogate.Encoder) surrogate.Encoding {
	e.Allowance = 1e-3
	in := surrogate.Encoding{Label: surrogate.Label{Name: name}, Count: size, Field: d, Encoder: e}
	law := surrogate.Distribution{Kind: surrogate.Uniform, Lo: -1, Hi: 1}
	for range modes {
		in.Coordinates = append(in.Coordinates, surrogate.NewCoordinate(law, law.Map(), 0))
	}
	return in
}

func gridAxis(kind surrogate.AxisKind, n int) surrogate.Axis {
	a := surrogate.Axis{Kind: kind, Lo: 0, Hi: 2}
	for i := range n {
		node := 2 * float64(i) / float64(n)
		if kind != surrogate.Periodic {
			node = 1 - math.Cos(math.Pi*float64(i)/float64(n-1))
		}
		a.Nodes = append(a.Nodes, node)
	}
	return a
}

// SquareMesh returns a triangulation of the unit square with n × n vertices.
func SquareMesh(n int) *surrogate.Mesh {
	var m surrogate.Mesh
	for i := range n {
		for j := range n {
			m.X, m.Y = append(m.X, float64(j)/float64(n-1)), append(m.Y, float64(i)/float64(n-1))
			if v, w := int32(i*n+j), int32(i*n+j+n); i < n-1 && j < n-1 {
				m.Triangles = append(m.Triangles, v, v+1, w+1, v, w+1, w)
			}
		}
	}
	return &m
}

func (g *generator) gridInput() surrogate.Encoding { return FourierInput("a", 5+g.IntN(4), 3, 7) }

func (g *generator) meshInput() surrogate.Encoding {
	pick, place := selection(5, 16, 3)
	weights := g.vector(16, 0.01)
	for i := range weights {
		weights[i] += 1.0 / 16
	}
	return fieldInput("b", 16, 5, &surrogate.Domain{Mesh: SquareMesh(4)}, &surrogate.Encoder{
		Mean: g.vector(16, 1), Weights: weights, Analysis: surrogate.Linear{pick}, Synthesis: surrogate.Linear{place},
	})
}

// gridOutput has modes, and a dense or sparse stage for each of three axes.
func (g *generator) gridOutput() surrogate.Expansion {
	n := 2 + g.IntN(6)
	out := surrogate.Expansion{Label: surrogate.Label{Name: "u"}, Count: n * 12 * 5, Polynomial: g.polynomial(4)}
	out.Field = &surrogate.Domain{Axes: []surrogate.Axis{
		gridAxis(surrogate.Periodic, n), gridAxis(surrogate.Piecewise, 12), gridAxis(surrogate.Spectral, 5),
	}}
	out.Decoder = g.decoder(out.Rank(), 2*14*3)
	out.Synthesis = surrogate.Linear{
		{Outer: 2, Inner: 3, Matrix: g.banded(12, 14)},
		{Outer: 2 * 12, Inner: 1, Matrix: g.dense(5, 3)},
		{Outer: 1, Inner: 12 * 5, Matrix: g.dense(n, 2)},
	}
	return out
}

// meshOutput has no modes, fewer components than its frame, and sparse stages.
func (g *generator) meshOutput() surrogate.Expansion {
	out := surrogate.Expansion{Label: surrogate.Label{Name: "v"}, Count: 25, Polynomial: g.polynomial(9)}
	out.Field = &surrogate.Domain{Mesh: SquareMesh(5)}
	out.Offset = g.vector(14, 1)
	out.Synthesis = surrogate.Linear{{Outer: 1, Inner: 1, Matrix: g.banded(20, 14)}, {Outer: 1, Inner: 1, Matrix: g.banded(25, 20)}}
	return out
}
