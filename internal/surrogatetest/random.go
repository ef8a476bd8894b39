package surrogatetest

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// A Shape says what a random surrogate holds. The zero Shape has 3 uniform
// inputs, and a scalar output of 20 terms that are downward closed.
type Shape struct {
	Inputs  int // plain values, in scalars and one vector
	Terms   int // of each output
	Outputs int // named outputs
	Size    int // values in each output; 0 for a scalar
	Rank    int // modes in each output's decoder; 0 for no decoder

	Maps     bool // other distributions, logarithms and warps
	Links    bool // on the outputs that have no decoder
	Gaps     bool // terms that are not downward closed
	Constant bool // one more output, with no terms
	Fields   bool // two more inputs and two more outputs: fields on a grid and on a mesh
	Signs    bool // on most outputs, whose values then often have the other sign
	Layers   int  // of a network, which is then the core but emulates nothing
	Float32  bool
}

// AnyShape returns a small shape, with each feature present for some seeds.
func AnyShape(seed uint64) Shape {
	r := rand.New(rand.NewPCG(seed, 2))
	oneIn := func(n int) bool { return r.IntN(n) == 0 }
	shape := Shape{
		Inputs: 1 + r.IntN(20), Terms: 1 + r.IntN(60), Outputs: 1 + r.IntN(3),
		Maps: oneIn(2), Links: oneIn(2), Gaps: oneIn(2), Constant: oneIn(4), Fields: oneIn(4), Float32: oneIn(3),
	}
	if oneIn(2) {
		shape.Size = 1 + r.IntN(60)
		shape.Rank = r.IntN(2) * (1 + r.IntN(min(shape.Size, 20)))
	}
	if oneIn(5) {
		shape.Layers = 1 + r.IntN(5)
	}
	shape.Signs = oneIn(2)
	return shape
}

// Random returns a valid surrogate whose outputs are of order 1.
func Random(seed uint64, shape Shape) *surrogate.Surrogate {
	return Named("random", RandomComposition(seed, shape))
}

// Named returns a composition's surrogate, with a package name.
func Named(name string, c *surrogate.Composition) *surrogate.Surrogate {
	s := c.Surrogate()
	s.Package = name
	return s
}

// RandomComposition is [Random], in a form that a test can change.
func RandomComposition(seed uint64, shape Shape) *surrogate.Composition {
	shape.Inputs, shape.Terms, shape.Outputs = cmp.Or(shape.Inputs, 3), cmp.Or(shape.Terms, 20), cmp.Or(shape.Outputs, 1)
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0)), Shape: shape}
	s := &surrogate.Composition{Precision: surrogate.Float64, Inputs: g.inputs()}
	if shape.Float32 {
		s.Precision = surrogate.Float32
	}
	g.coordinates = s.Coordinates()
	for i := range shape.Outputs {
		s.Outputs = append(s.Outputs, g.output(i))
	}
	if shape.Fields {
		s.Outputs = append(s.Outputs, g.gridOutput(), g.meshOutput())
	}
	if shape.Constant {
		s.Outputs = append(s.Outputs, surrogate.Expansion{
			Label: surrogate.Label{Name: "constant"}, Decoder: surrogate.Decoder{Offset: g.vector(1, 1)},
		})
	}
	if shape.Signs {
		giveSigns(s, int(seed%2))
	}
	if shape.Layers > 0 {
		s.Network = g.network(s)
	}
	return s
}

// giveSigns deals the signs 1, −1 and 0 to the outputs, from the first-th on.
// It centres those without a link on zero, so that their clamps act.
func giveSigns(s *surrogate.Composition, first int) {
	for i := range s.Outputs {
		out := &s.Outputs[i]
		switch out.Sign = []float64{1, -1, 0}[(first+i)%3]; {
		case out.Link.Kind != "":
			out.Sign = out.Link.Sign
		case len(out.Terms) > 0 && len(out.Terms[0].Index) == 0:
			out.Terms[0].Coefficients[0] /= 100
		}
	}
}

// maxDegree is the highest degree in a coordinate that is not uniform.
const maxDegree = 8

type generator struct {
	*rand.Rand
	Shape
	coordinates []surrogate.Coordinate
}

func (g *generator) vector(n int, scale float64) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = scale * (2*g.Float64() - 1)
	}
	return v
}

func (g *generator) inputs() (inputs []surrogate.Encoding) {
	for i := range min(g.Inputs, 4) {
		in := surrogate.Encoding{Label: surrogate.Label{Name: fmt.Sprint("x", i+1)}}
		if i == 3 && g.Inputs > 4 {
			in.Count = g.Inputs - 3
		}
		for range in.Size() {
			in.Coordinates = append(in.Coordinates, g.coordinate())
		}
		inputs = append(inputs, in)
	}
	if g.Fields {
		inputs = slices.Insert(inputs, 1, g.gridInput())
		inputs = append(inputs, g.meshInput())
	}
	return inputs
}

func (g *generator) coordinate() surrogate.Coordinate {
	d := surrogate.Distribution{Kind: surrogate.Uniform, Lo: 0.1 + g.Float64()}
	d.Hi = d.Lo + 0.5 + 2*g.Float64()
	m := d.Map()
	if g.Maps {
		switch g.IntN(8) {
		case 0, 1:
			d.Kind = surrogate.LogUniform
			m = d.Map()
		case 2:
			d.Kind, d.A, d.B = surrogate.Beta, 1.5, 1.25
		case 3:
			m = surrogate.Warp(d.Lo, d.Hi, d.Hi+1)
		}
	}
	return surrogate.NewCoordinate(d, m, maxDegree)
}

func (g *generator) output(i int) surrogate.Expansion {
	out := surrogate.Expansion{Label: surrogate.Label{Name: fmt.Sprint("y", i+1)}, Count: g.Size}
	out.Polynomial = g.polynomial(cmp.Or(g.Rank, out.Size()))
	switch {
	case g.Rank > 0:
		out.Decoder = g.decoder(out.Rank(), out.Size())
	case g.Links && (i+g.Inputs)%2 == 0:
		out.Link = surrogate.Link{Kind: surrogate.Exponential, Sign: 1, Lo: -2, Hi: 1.5}
	case g.Links:
		out.Link = surrogate.Link{Kind: surrogate.Reciprocal, Sign: -1, Lo: 0.5, Hi: 4}
	}
	return out
}

func (g *generator) decoder(rank, width int) surrogate.Decoder {
	d := surrogate.Decoder{Offset: g.vector(width, 1)}
	for range rank {
		d.Modes = append(d.Modes, g.vector(width, 1))
	}
	return d
}

// polynomial returns terms whose coefficients shrink, and grow fewer, with
// their importance, as those of a real fit do.
func (g *generator) polynomial(rank int) (p surrogate.Polynomial) {
	n := g.Terms
	if g.Gaps {
		n *= 2
	}
	for i, ix := range g.indices(n) {
		if g.Gaps && i%2 == g.Terms%2 {
			continue
		}
		place := float64(len(p.Terms) + 1)
		length := math.Ceil(float64(rank) * min(1, 0.11*math.Sqrt(float64(g.Terms)/place)+1/place))
		t := surrogate.Term{Index: ix, Coefficients: g.vector(int(length), 1/place)}
		if len(ix) == 0 {
			t.Coefficients[0] += 1.5
		}
		p.Terms = append(p.Terms, t)
	}
	p.Sort()
	return p
}

// indices returns up to n indices of least weighted degree, least first.
func (g *generator) indices(n int) []surrogate.Index {
	weights := make([]float64, len(g.coordinates))
	for i := range weights {
		weights[i] = math.Log(float64(i) + 3 + g.Float64())
	}
	type weighted struct {
		index  surrogate.Index
		weight float64
	}
	var found []weighted
	var walk func(ix surrogate.Index, from int, weight, limit float64)
	walk = func(ix surrogate.Index, from int, weight, limit float64) {
		found = append(found, weighted{slices.Clone(ix), weight})
		for c := from; c < len(weights) && weight+weights[c] <= limit; c++ {
			for k := 1; weight+float64(k)*weights[c] <= limit && (k <= maxDegree || !g.Maps); k++ {
				walk(append(ix, surrogate.Factor{Coordinate: int32(c), Degree: int32(k)}), c+1, weight+float64(k)*weights[c], limit)
			}
		}
	}
	for limit := 1.0; len(found) < n && limit < 100; limit += 0.5 {
		found = nil
		walk(nil, 0, 0, limit)
	}
	slices.SortStableFunc(found, func(a, b weighted) int { return cmp.Compare(a.weight, b.weight) })
	indices := make([]surrogate.Index, min(n, len(found)))
	for i := range indices {
		indices[i] = found[i].index
	}
	return indices
}

func (g *generator) network(s *surrogate.Composition) *surrogate.Network {
	rank := 0
	for i := range s.Outputs {
		rank += s.Outputs[i].Rank()
	}
	return &surrogate.Network{Bounds: make([]float64, len(s.Outputs)), Errors: make([]float64, len(s.Outputs)), Layers: g.layers(len(g.coordinates), rank)}
}

// layers returns hidden layers of about a third as many neurons as there are
// terms, with up to 4 neighbouring weights in a row, and a dense last layer.
func (g *generator) layers(cols, rank int) (layers []surrogate.Layer) {
	for range g.Layers - 1 {
		m := g.banded(2+g.Terms/3+g.IntN(8), cols)
		layers, cols = append(layers, surrogate.Layer{Bias: g.vector(len(m.Rows), 0.5), Matrix: m}), len(m.Rows)
	}
	return append(layers, surrogate.Layer{Bias: g.vector(rank, 1), Matrix: g.dense(rank, cols)})
}

func (g *generator) banded(rows, cols int) surrogate.Matrix {
	m := surrogate.Matrix{Cols: cols, Rows: make([]surrogate.Row, rows)}
	for i := range m.Rows {
		first := i * cols / rows
		n := min(2+g.IntN(3), cols-first)
		m.Rows[i].Values = g.vector(n, 1)
		for k := range n {
			m.Rows[i].Columns = append(m.Rows[i].Columns, int32(first+k))
		}
	}
	return m
}

func (g *generator) dense(rows, cols int) surrogate.Matrix {
	m := surrogate.Matrix{Cols: cols}
	for range rows {
		m.Rows = append(m.Rows, surrogate.Row{Values: g.vector(cols, 1/math.Sqrt(float64(cols)))})
	}
	return m
}
