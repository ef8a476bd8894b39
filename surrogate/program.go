package surrogate

import (
	"math"

	"github.com/opgen/opgen/internal/program"
)

// Program lowers s to the program that takes a point and gives its result.
func (s *Surrogate) Program() *program.Program {
	var b program.Builder
	p := b.Program(s.decode(&b, s.core(&b, s.encode(&b, b.Argument("in", s.NumInputs())))))
	p.Inputs = s.inputLabels()
	for _, out := range s.Outputs {
		p.Outputs = append(p.Outputs, program.Label{Name: out.Name, Count: out.Count})
	}
	return p
}

// Parts lowers s to the three programs that take a point to its coordinates,
// those to the components, and those to the result.
func (s *Surrogate) Parts() (encode, core, decode *program.Program) {
	var e, c, d program.Builder
	encode = e.Program(s.encode(&e, e.Argument("in", s.NumInputs())))
	encode.Inputs = s.inputLabels()
	coordinates := s.Coordinates()
	core = c.Program(c.Concat(s.core(&c, lowerRanges(&c, c.Argument("x", len(coordinates)), coordinates, 0))...))
	z, first, components := d.Argument("z", core.Size(core.Result)), 0, []program.Value{}
	for i := range s.Outputs {
		components = append(components, d.Slice(z, first, s.Outputs[i].Rank()))
		first += s.Outputs[i].Rank()
	}
	return encode, core, d.Program(s.decode(&d, components))
}

func (s *Surrogate) inputLabels() (labels []program.Label) {
	for _, in := range s.Inputs {
		labels = append(labels, program.Label{Name: in.Name, Count: in.Count})
	}
	return labels
}

// encode takes one field or one run of plain inputs at a time.
func (s *Surrogate) encode(b *program.Builder, in program.Value) program.Value {
	var parts []program.Value
	for first, rest := 0, s.Inputs; len(rest) > 0; {
		run := Surrogate{Inputs: rest[:1]}
		for n := 1; n < len(rest) && rest[0].Encoder == nil && rest[n].Encoder == nil; n++ {
			run.Inputs = rest[:n+1]
		}
		v, coordinates := b.Slice(in, first, run.NumInputs()), run.Coordinates()
		if e := rest[0].Encoder; e == nil {
			parts = append(parts, lowerRanges(b, v, coordinates, first))
		} else {
			var lo, hi []float64
			for _, c := range coordinates {
				lo, hi = append(lo, c.Distribution.Lo), append(hi, c.Distribution.Hi)
			}
			centred := b.Sub(v, b.Fitted("mean", b.Size(v), e.Mean...))
			x := b.Clamp(b.Resize(lowerLinear(b, centred, e.Analysis), len(lo)), b.Fitted("lo", len(lo), lo...), b.Fitted("hi", len(lo), hi...))
			lowerRemainder(b, b.Sub(centred, b.Resize(lowerLinear(b, x, e.Synthesis), b.Size(v))), e, first)
			parts = append(parts, x)
		}
		first, rest = first+b.Size(v), rest[len(run.Inputs):]
	}
	return b.Concat(parts...)
}

// core returns the components of each output.
func (s *Surrogate) core(b *program.Builder, x program.Value) (components []program.Value) {
	narrow := s.Precision == Float32
	if s.Network != nil {
		z, first := lowerNetwork(b, x, s.Network, s.Coordinates(), narrow), 0
		for i := range s.Outputs {
			components = append(components, b.Slice(z, first, s.Outputs[i].Rank()))
			first += s.Outputs[i].Rank()
		}
		return components
	}
	coordinates := s.Coordinates()
	y, bases := lowerMaps(b, x, coordinates), make([]program.Recurrence, len(coordinates))
	for i := range s.Outputs {
		for _, t := range s.Outputs[i].Terms {
			for _, f := range t.Index {
				bases[f.Coordinate] = coordinates[f.Coordinate].Basis.extend(bases[f.Coordinate], int(f.Degree))
			}
		}
	}
	for i := range s.Outputs {
		out := &s.Outputs[i]
		p := &program.Polynomial{Bases: bases, Error: out.Accuracy.Error, Narrow: narrow}
		for _, t := range out.Terms {
			p.Terms = append(p.Terms, program.Term(t))
		}
		components = append(components, lowerLink(b, b.Series(p, out.Rank(), y), out.Link))
	}
	return components
}

func (s *Surrogate) decode(b *program.Builder, components []program.Value) program.Value {
	values := make([]program.Value, len(components))
	for i, v := range components {
		out := &s.Outputs[i]
		width := out.Size()
		if len(out.Synthesis) > 0 {
			width = out.Synthesis[0].In()
		}
		if len(out.Modes) > 0 {
			modes := &program.Matrix{Outer: 1, Cols: width, Inner: 1, Narrow: s.Precision == Float32}
			for _, mode := range out.Modes {
				modes.Rows = append(modes.Rows, program.Row{Values: mode})
			}
			v = b.Product(modes, true, v)
		}
		if v = b.Resize(v, width); out.Offset != nil {
			v = b.Add(v, b.Fitted("offset", width, pad(out.Offset, width)...))
		}
		// A link keeps the sign by itself, but a network only approximates the link.
		if values[i] = lowerLinear(b, v, out.Synthesis); out.Link.Kind == "" || s.Network != nil {
			values[i] = lowerSign(b, values[i], out.Sign)
		}
	}
	return b.Concat(values...)
}

// lowerRanges checks values that lie from a position on among the inputs.
func lowerRanges(b *program.Builder, x program.Value, coordinates []Coordinate, position int) program.Value {
	ranges := make([]program.Range, len(coordinates))
	for j, c := range coordinates {
		ranges[j] = program.Range{Lo: c.Distribution.Lo, Hi: c.Distribution.Hi, Input: position + j}
		ranges[j].Min, ranges[j].Max = c.Accepted()
	}
	return b.Check(x, ranges)
}

// lowerRemainder checks the norm of what a field's modes leave out.
func lowerRemainder(b *program.Builder, r program.Value, e *Encoder, position int) {
	weights := make([]float64, b.Size(r))
	for i := range weights {
		weights[i] = e.Weights[i%len(e.Weights)]
	}
	squares := b.Product(&program.Matrix{Outer: 1, Cols: len(weights), Inner: 1, Rows: []program.Row{{Values: weights}}}, false, b.Mul(r, r))
	b.Check(b.Apply(program.Sqrt, squares), []program.Range{{Max: e.Allowance, Hi: e.Allowance, Input: position, Field: true}})
}

func lowerLinear(b *program.Builder, v program.Value, l Linear) program.Value {
	for _, s := range l {
		v = b.Product(s.Matrix.lowered(s.Outer, s.Inner, false), false, b.Resize(v, s.In()))
	}
	return v
}

func (m Matrix) lowered(outer, inner int, narrow bool) *program.Matrix {
	lowered := &program.Matrix{Outer: outer, Cols: m.Cols, Inner: inner, Narrow: narrow}
	for _, r := range m.Rows {
		lowered.Rows = append(lowered.Rows, program.Row(r))
	}
	return lowered
}

// lowerMaps takes the coordinates onto [−1, 1].
func lowerMaps(b *program.Builder, x program.Value, coordinates []Coordinate) program.Value {
	// The affine coordinates, those above their poles, and those below.
	var places [3][]int32
	var poles [3][]float64
	var centres, scales []float64
	for j, c := range coordinates {
		side := 0
		if c.Map.Log {
			if side = 1; c.Map.Pole > c.Distribution.Hi {
				side = 2
			}
		}
		places[side], poles[side] = append(places[side], int32(j)), append(poles[side], c.Map.Pole)
		centres, scales = append(centres, c.Map.Centre), append(scales, c.Map.Scale)
	}
	pole := func(side int) program.Value { return b.Fitted("pole", len(poles[side]), poles[side]...) }
	distances := b.Concat(b.Sub(b.Gather(x, places[1]), pole(1)), b.Sub(pole(2), b.Gather(x, places[2])))
	order, n := make([]int32, len(coordinates)), int32(0)
	for _, some := range places {
		for _, j := range some {
			order[j], n = n, n+1
		}
	}
	g := b.Gather(b.Concat(b.Gather(x, places[0]), b.Apply(program.Log, distances)), order)
	return b.Mul(b.Sub(g, b.Fitted("centre", len(order), centres...)), b.Fitted("scale", len(order), scales...))
}

// extend continues the basis's recurrence r up to a degree.
func (b Basis) extend(r program.Recurrence, degree int) program.Recurrence {
	for k := len(r); k < degree; k++ {
		alpha, beta := b.Recurrence(k)
		var behind float64
		if k > 0 {
			_, behind = b.Recurrence(k - 1)
		}
		// Subtracting from zero leaves no negative zero, which no literal has.
		r = append(r, program.Step{Alpha: 1 / beta, Beta: 0 - alpha/beta, Gamma: 0 - behind/beta})
	}
	return r
}

func lowerLink(b *program.Builder, z program.Value, l Link) program.Value {
	if l.Kind == "" {
		return z
	}
	n := b.Size(z)
	z = b.Clamp(z, b.Fitted("lo", n, l.Lo), b.Fitted("hi", n, l.Hi))
	if l.Kind == Reciprocal {
		return b.Apply(program.Div, b.Literal(l.Sign, n), z)
	}
	return b.Mul(b.Literal(l.Sign, n), b.Apply(program.Exp, z))
}

func lowerSign(b *program.Builder, v program.Value, sign float64) program.Value {
	switch zero := b.Literal(0, b.Size(v)); sign {
	case 1:
		return b.Apply(program.Max, v, zero)
	case -1:
		return b.Apply(program.Min, v, zero)
	}
	return v
}

// lowerNetwork gives a narrow network its coordinates shifted and scaled to
// about 1, so that float32 rounds only what varies.
func lowerNetwork(b *program.Builder, v program.Value, n *Network, coordinates []Coordinate, narrow bool) program.Value {
	for i, layer := range n.Layers {
		m, bias := layer.Matrix.lowered(1, 1, narrow), layer.Bias
		if i > 0 {
			v = b.Apply(program.Max, v, b.Literal(0, b.Size(v)))
		} else if narrow {
			v, bias = centre(b, v, m, bias, coordinates)
		}
		v = b.Add(b.Fitted("bias", len(bias), bias...), b.Product(m, false, v))
	}
	return v
}

// centre returns x shifted and scaled, rewrites m to read that, and returns its new bias.
func centre(b *program.Builder, x program.Value, m *program.Matrix, bias []float64, coordinates []Coordinate) (program.Value, []float64) {
	var centres, scales []float64
	for _, c := range coordinates {
		d := c.Distribution
		centre := float64(d.Lo/2) + float64(d.Hi/2)
		if c.Map.Log { // the end nearest to the pole needs the most digits
			centre = math.Min(math.Max(c.Map.Pole, d.Lo), d.Hi)
		}
		centres, scales = append(centres, centre), append(scales, 2/(d.Hi-d.Lo))
	}
	bias = pad(bias, len(bias))
	for i := range m.Rows {
		r := &m.Rows[i]
		r.Values = pad(r.Values, len(r.Values))
		for k, weight := range r.Values {
			bias[i] += float64(weight * centres[r.Column(k)])
			r.Values[k] = weight / scales[r.Column(k)]
		}
	}
	n := len(coordinates)
	return b.Mul(b.Sub(x, b.Fitted("centre", n, centres...)), b.Fitted("scale", n, scales...)), bias
}
