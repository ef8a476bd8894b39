package surrogate

import (
	"math"
	"slices"

	"github.com/opgen/opgen/runtime"
)

// Lower returns the tables that evaluate s in the precision F, but for the
// outputs' signs, which [Surrogate.Evaluator] adds. They have the same bits on
// every platform, so every product here that meets a sum is wrapped in a
// conversion, which forbids fusing the two.
func Lower[F runtime.Float](s *Composition) *runtime.Program[F] {
	l := tabling[F]{s: s, p: &runtime.Program[F]{NumInputs: s.NumInputs(), NumOutputs: s.NumOutputs()}}
	_, l.narrow = any(F(0)).(float32)
	l.inputs()
	if s.Network != nil {
		l.network()
	} else {
		l.polynomials()
	}
	return l.p
}

// A tabling is a program under construction.
type tabling[F runtime.Float] struct {
	s      *Composition
	p      *runtime.Program[F]
	narrow bool // whether F is float32
}

// inputs lowers the labels, the encoders, and the coordinates but for their
// polynomials.
func (l *tabling[F]) inputs() {
	position := 0
	for i := range l.s.Inputs {
		in := &l.s.Inputs[i]
		l.p.Labels = append(l.p.Labels, runtime.Label{Name: in.Name, Count: in.Count})
		if e := in.Encoder; e != nil {
			l.p.Encoders = append(l.p.Encoders, &runtime.Encoder{
				Position: position, Size: in.Size(), First: len(l.p.Coordinates), Count: len(in.Coordinates),
				Allowance: e.Allowance, Mean: e.Mean, Weights: e.Weights,
				Analysis:  runtime.Linear{Stages: e.Analysis.lower(in.Size(), len(in.Coordinates))},
				Synthesis: runtime.Linear{Stages: e.Synthesis.lower(len(in.Coordinates), in.Size())},
			})
		}
		for j, c := range in.Coordinates {
			lowered := runtime.Coordinate{Position: position, Lo: c.Distribution.Lo, Hi: c.Distribution.Hi}
			lowered.Min, lowered.Max = c.Accepted()
			if in.Encoder == nil {
				lowered.Position += j
			}
			l.p.Coordinates = append(l.p.Coordinates, lowered)
		}
		position += in.Size()
	}
}

// placeCoordinates gives the coordinates, whose degrees are set, their slots.
func (l *tabling[F]) placeCoordinates() {
	l.p.NumSlots = runtime.GroupSize
	for group := range slices.Chunk(l.p.Coordinates, runtime.GroupSize) {
		degree := 0
		for i := range group {
			group[i].Slot, degree = l.p.NumSlots+i, max(degree, group[i].Degree)
		}
		l.p.NumSlots += degree * runtime.GroupSize
	}
}

// reserve returns the first of n new slots for the result of a matrix.
func (l *tabling[F]) reserve(n int) int {
	whole := func(n int) int { return (n + runtime.PanelRows - 1) / runtime.PanelRows * runtime.PanelRows }
	first := whole(l.p.NumSlots)
	l.p.NumSlots = first + whole(n)
	return first
}

// output lowers the decoder of out, whose components before the link are the
// rows, and returns it for the caller to give it a slot. In float32 it moves the
// rows' biases and magnitude to the output, and rewrites them.
func (l *tabling[F]) output(out *Expansion, rows []affineRow) *runtime.Output[F] {
	o := runtime.Output[F]{Size: out.Size(), Width: out.Size(), Rank: len(rows), Scale: 1}
	if n := len(l.p.Outputs); n > 0 {
		o.Position = l.p.Outputs[n-1].Position + l.p.Outputs[n-1].Size
	}
	if len(out.Synthesis) > 0 {
		o.Width = out.Synthesis[0].In()
		o.Synthesis = &runtime.Linear{Stages: out.Synthesis.lower(o.Width, o.Size)}
	}
	if len(out.Offset) > 0 {
		o.Offset = pad(out.Offset, o.Width)
	}
	if l.narrow {
		o.Shift, o.Scale = normalise(rows)
	}
	if len(out.Modes) > 0 && o.Rank > 0 {
		l.modes(&o, out.Modes[:o.Rank])
	}
	l.p.Outputs = append(l.p.Outputs, o)
	return &l.p.Outputs[len(l.p.Outputs)-1]
}

func (l *tabling[F]) modes(o *runtime.Output[F], modes []Vector) {
	scale := 1.0
	if l.narrow {
		var largest float64
		o.Offset = pad(o.Offset, o.Width)
		for j, mode := range modes {
			for i, v := range mode {
				o.Offset[i] += float64(o.Shift[j] * v)
				largest = max(largest, math.Abs(v))
			}
		}
		scale = magnitude(largest)
	}
	o.Gain, o.Modes = o.Scale*scale, make([]F, o.Rank*o.Width)
	for j, mode := range modes {
		for i, v := range mode {
			o.Modes[j*o.Width+i] = round[F](v / scale)
		}
	}
}

// An affineRow is bias + Σ_k values[k] · v[columns[k]].
type affineRow struct {
	bias    float64
	columns []int32
	values  []float64
}

// normalise rewrites each row r as r′, with no bias and no value above 2, such
// that r = shift + scale · r′.
func normalise(rows []affineRow) (shift []float64, scale float64) {
	var largest float64
	for _, r := range rows {
		for _, v := range r.values {
			largest = max(largest, math.Abs(v))
		}
	}
	scale = magnitude(largest)
	for i := range rows {
		r := &rows[i]
		shift, r.bias, r.values = append(shift, r.bias), 0, slices.Clone(r.values)
		for k := range r.values {
			r.values[k] /= scale
		}
	}
	return shift, scale
}

// round returns v as an F. A subnormal float32, which is slow, becomes zero.
func round[F runtime.Float](v float64) F {
	if _, narrow := any(F(0)).(float32); narrow && math.Abs(v) < 0x1p-126 {
		return 0
	}
	return F(v)
}

// lowerRows packs rows. One whose columns begin the last list shares it.
func lowerRows[F runtime.Float](rows []affineRow) runtime.Matrix[F] {
	var m runtime.Matrix[F]
	start := 0
	for _, r := range rows {
		list := m.Columns[start:]
		if n := min(len(list), len(r.columns)); slices.Equal(list[:n], r.columns[:n]) {
			m.Columns = append(m.Columns, r.columns[n:]...)
		} else {
			start = len(m.Columns)
			m.Columns = append(m.Columns, r.columns...)
		}
		m.Counts, m.Starts = append(m.Counts, int32(len(r.columns))), append(m.Starts, int32(start))
		m.Bias = append(m.Bias, round[F](r.bias))
		for _, v := range r.values {
			m.Values = append(m.Values, round[F](v))
		}
	}
	return m
}

// affineRows returns the rows of m, with the given biases if there are any.
func (m Matrix) affineRows(bias []float64) []affineRow {
	leading := make([]int32, m.Cols)
	for i := range leading {
		leading[i] = int32(i)
	}
	rows := make([]affineRow, len(m.Rows))
	for i, r := range m.Rows {
		rows[i] = affineRow{columns: r.Columns, values: r.Values}
		if r.Columns == nil {
			rows[i].columns = leading[:len(r.Values)]
		}
		if i < len(bias) {
			rows[i].bias = bias[i]
		}
	}
	return rows
}

// network lowers a core that is a network. Its first layer reads one slot for
// each coordinate: x itself or, in float32, x shifted and scaled to about 1.
func (l *tabling[F]) network() {
	l.p.Recurrences = []F{1, 0, 0}
	all := l.s.Coordinates()
	for i := range l.p.Coordinates {
		c := &l.p.Coordinates[i]
		c.Degree, c.Scale = 1, 1
		if l.narrow {
			c.Centre, c.Scale = float64(c.Lo/2)+float64(c.Hi/2), 2/(c.Hi-c.Lo)
			if m := all[i].Map; m.Log { // the end nearest to the pole needs the most digits
				c.Centre = min(max(m.Pole, c.Lo), c.Hi)
			}
		}
	}
	l.placeCoordinates()

	layers := l.s.Network.Layers
	step := &runtime.Network[F]{To: l.reserve(len(layers[len(layers)-1].Rows))}
	for i, layer := range layers {
		rows := layer.affineRows(layer.Bias)
		if i == 0 {
			l.readSlots(rows)
		}
		if i == len(layers)-1 {
			first := 0
			for j := range l.s.Outputs {
				out := &l.s.Outputs[j]
				o := l.output(out, rows[first:][:out.Rank()])
				o.Slot = step.To + first
				first += o.Rank
			}
		}
		step.Layers = append(step.Layers, lowerRows[F](rows))
	}
	l.p.Steps = append(l.p.Steps, step)
}

// readSlots rewrites rows in the coordinates as rows in their slots.
func (l *tabling[F]) readSlots(rows []affineRow) {
	for i := range rows {
		r := &rows[i]
		r.columns, r.values = slices.Clone(r.columns), slices.Clone(r.values)
		for k, column := range r.columns {
			c := &l.p.Coordinates[column]
			r.bias += float64(r.values[k] * c.Centre)
			r.columns[k], r.values[k] = int32(c.Slot), r.values[k]/c.Scale
		}
	}
}
