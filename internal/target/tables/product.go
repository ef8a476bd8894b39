package tables

import (
	"math"
	"slices"

	"github.com/opgen/opgen/internal/program"
	"github.com/opgen/opgen/runtime"
)

// shortSide is the number of rows or columns from which a matrix may suit tiles.
const shortSide = 16

// A product is a Product with what is fused to it.
type product struct {
	*program.Op
	bias []float64
	relu bool
}

// matchProduct recognises a Product, a constant plus one, and the ReLU of either.
func (c *selector) matchProduct(op *program.Op) (p product, ok bool) {
	switch op.Kind {
	case program.Product:
		return product{Op: op}, true
	case program.Add:
		for k, a := range op.Args {
			inner, bias := c.only(a, program.Product), &c.ops[op.Args[1-k]]
			if inner != nil && bias.Kind == program.Constant && isPlain(inner.Matrix) {
				return product{Op: inner, bias: bias.Numbers}, true
			}
		}
	case program.Max:
		if inner := &c.ops[op.Args[0]]; c.isZero(op.Args[1]) && !c.reused[op.Args[0]] && inner.Kind != program.Max {
			p, ok = c.matchProduct(inner)
			p.relu = true
			return p, ok && isPlain(p.Matrix) && !(p.Matrix.Narrow && isDense(p.Matrix))
		}
	}
	return p, false
}

func isPlain(m *program.Matrix) bool { return m.Outer*m.Inner == 1 }

// isDense reports whether tiles suit a matrix. They are fast enough to pay for two
// zeros in three, but their results are not in lanes, where listed columns lie.
func isDense(m *program.Matrix) bool {
	listed := slices.ContainsFunc(m.Rows, func(r program.Row) bool { return r.Columns != nil })
	return 3*int64(m.Entries()) >= int64(len(m.Rows))*int64(m.Cols) && (!isPlain(m) || !listed && max(len(m.Rows), m.Cols) >= shortSide)
}

func (c *selector) product(p product, d demand) home {
	if h, ok := c.squares(p); ok {
		return h
	}
	m := stored(p.Matrix)
	s := &step{out: &buffer{size: p.Size}, size: max(len(m.Counts), m.Cols)}
	dense := isDense(p.Matrix) && !p.relu
	if dense && isPlain(p.Matrix) && p.Size < shortSide { // which would waste most of a tile
		from := c.cell(c.at(p.Args[0], 0), inOrder).writer
		dense = from == nil || from.layout != inLanes
	}
	if !dense && isPlain(p.Matrix) {
		return c.sparse(s, p, m, d)
	}
	s.operands, s.layout, s.access, s.exact = [][]run{c.together(c.runsOf(p.Args[0], inOrder))}, byPoint, sideBySide, dense
	outer, inner := p.Matrix.Outer, p.Matrix.Inner
	if isPlain(p.Matrix) {
		s.access, s.weights = anywhere, len(m.Values)
	} else if dense && inner > 1 {
		s.access = inFrame
	}
	if narrow, gain, ok := rounded(m, p.Matrix.Narrow && isPlain(p.Matrix)); ok {
		d := &runtime.NarrowDense{Matrix: narrow, Gain: gain, Transposed: p.Transposed, Bias: p.bias}
		s.prototype, s.build = d, func(to runtime.Place, x []placed) { d.To, d.From = to, x[0].place() }
	} else if dense {
		d := &runtime.Dense{Outer: outer, Inner: inner, Matrix: m, Transposed: p.Transposed, Bias: p.bias}
		s.prototype, s.build = d, func(to runtime.Place, x []placed) { d.To, d.From = to, x[0].place() }
	} else {
		d := &runtime.Kronecker{Outer: outer, Inner: inner, Matrix: m, Transposed: p.Transposed}
		s.prototype, s.build = d, func(to runtime.Place, x []placed) { d.To, d.From = to, x[0].place() }
		s.out.size += runtime.PanelRows
	}
	return c.add(s)
}

func (c *selector) sparse(s *step, p product, m runtime.Matrix[float64], wanted demand) home {
	const (
		cachedRows = 4096 // of lanes
		longRows   = 8    // in entries: they pay for converting a value, or for fetching it from afar
	)
	entries, given := len(m.Values), c.ops[p.Args[0]].Size
	full := entries >= longRows*(len(m.Counts)+m.Cols) && fillsPanels(p.Matrix)
	narrow, gain, isNarrow := rounded(m, p.Matrix.Narrow && full && !p.relu)
	var pairs []int32
	if isNarrow {
		given, pairs = c.ownProducts(p.Args[0])
	}
	x := c.runs(given, anyOrder, func(i int) entry { return c.at(p.Args[0], i) })
	if s.operands = [][]run{x}; !p.relu && (entries <= s.size || s.size > cachedRows && entries < longRows*s.size) {
		s.layout = asOperands
	}
	// The order in which the rows first use the columns keeps a transpose's panels full.
	var order []int32
	var cells []run
	if wanted == anyOrder && p.Transposed && p.bias == nil {
		cells = slices.Repeat([]run{c.literal(0, 1)}, m.Cols)
		for _, r := range p.Matrix.Rows {
			for k := range r.Values {
				if j := r.Column(k); cells[j].literal {
					cells[j], order = run{s.out, int32(len(order)), 1}, append(order, int32(j))
				}
			}
		}
		s.out.size = len(order)
	}
	if layer := pairs == nil && x[0].writer != nil && x[0].writer.narrow && !c.reused[c.at(p.Args[0], 0).op]; isNarrow && !layer {
		d := &runtime.NarrowSparse{Pairs: pairs, Matrix: narrow, Gain: gain, Transposed: p.Transposed, Order: order, Bias: p.bias}
		s.prototype, s.build = d, func(to runtime.Place, x []placed) { d.To, d.From = to, x[0].moves(runtime.Place{}, nil)[0].Runs }
	} else {
		d := &runtime.Sparse{Matrix: m, Transposed: p.Transposed, Order: order, Bias: p.bias, ReLU: p.relu}
		s.narrow = p.Matrix.Narrow
		s.prototype, s.build = d, func(to runtime.Place, x []placed) { d.To, d.From = to, x[0].slots() }
	}
	return home{buffer: c.add(s).buffer, cells: cells}
}

// ownProducts returns from where on a vector is products of its own earlier
// entries, as a polynomial's table is, and the places of their factors.
func (c *selector) ownProducts(v program.Value) (first int, pairs []int32) {
	places := map[entry]int32{}
	for i := range c.ops[v].Size {
		e := c.at(v, i)
		var a, b int32
		hasA, hasB := false, false
		if c.ops[e.op].Kind == program.Mul {
			a, hasA = places[c.operand(e, 0)]
			b, hasB = places[c.operand(e, 1)]
		}
		if places[e], pairs = int32(i), append(pairs, a, b); !hasA || !hasB {
			first, pairs = i+1, nil
		}
	}
	return first, pairs
}

// fillsPanels reports whether panels would be more than half full.
func fillsPanels(m *program.Matrix) bool {
	usedBy, columns := make([]int, m.Cols), 0 // the last panel to use each, from 1
	for i, r := range m.Rows {
		for k := range r.Values {
			if panel := i/runtime.PanelRows + 1; usedBy[r.Column(k)] != panel {
				usedBy[r.Column(k)], columns = panel, columns+1
			}
		}
	}
	return runtime.PanelRows*columns < 2*m.Entries()
}

// squares recognises a weighted sum of squared differences.
func (c *selector) squares(p product) (home, bool) {
	m, square := p.Matrix, c.only(p.Args[0], program.Mul)
	if square == nil || square.Args[0] != square.Args[1] || c.ops[square.Args[0]].Kind != program.Sub ||
		p.Transposed || p.bias != nil || p.relu || !isPlain(m) || len(m.Rows) != 1 || m.Rows[0].Columns != nil {
		return home{}, false
	}
	d := &runtime.Squares{Weights: m.Rows[0].Values}
	s := &step{out: &buffer{size: 1}, access: sideBySide, layout: byPoint, prototype: d}
	for _, a := range c.ops[square.Args[0]].Args {
		s.operands = append(s.operands, c.together(c.runsOf(a, inOrder)))
	}
	s.build = func(to runtime.Place, x []placed) { d.To, d.A, d.B = to, x[0].place(), x[1].place() }
	return c.add(s), true
}

// stored packs a matrix. A row whose columns begin the last list shares it.
func stored(from *program.Matrix) runtime.Matrix[float64] {
	m := runtime.Matrix[float64]{Cols: from.Cols, Values: make([]float64, 0, from.Entries())}
	for _, r := range from.Rows {
		m.Counts, m.Values = append(m.Counts, int32(len(r.Values))), append(m.Values, r.Values...)
	}
	if !slices.ContainsFunc(from.Rows, func(r program.Row) bool { return r.Columns != nil }) {
		return m
	}
	start := 0
	for _, r := range from.Rows {
		if r.Columns == nil {
			r.Columns = program.Span(0, len(r.Values))
		}
		list := m.Columns[start:]
		if n := min(len(list), len(r.Columns)); slices.Equal(list[:n], r.Columns[:n]) {
			m.Columns = append(m.Columns, r.Columns[n:]...)
		} else {
			start = len(m.Columns)
			m.Columns = append(m.Columns, r.Columns...)
		}
		m.Starts = append(m.Starts, int32(start))
	}
	return m
}

// rounded returns m as a power of two times a matrix of float32, if that is
// wanted and its rows are near enough in magnitude to share the power.
func rounded(m runtime.Matrix[float64], wanted bool) (narrow runtime.Matrix[float32], gain float64, ok bool) {
	const spread, negligible = 0x1p60, 0x1p-86 // tiny weights would give subnormal products, which are slow
	if !wanted {
		return narrow, 0, false
	}
	least, most, values := math.Inf(1), 0.0, m.Values
	for _, n := range m.Counts {
		norm := 0.0
		for _, v := range values[:n] {
			norm = max(norm, math.Abs(v))
		}
		if values = values[n:]; norm > 0 {
			least, most = min(least, norm), max(most, norm)
		}
	}
	_, exponent := math.Frexp(most)
	gain = math.Ldexp(1, exponent-1)
	narrow = runtime.Matrix[float32]{Cols: m.Cols, Counts: m.Counts, Starts: m.Starts, Columns: m.Columns, Values: make([]float32, len(m.Values))}
	for k, v := range m.Values {
		if math.Abs(v/gain) >= negligible {
			narrow.Values[k] = float32(v / gain)
		}
	}
	return narrow, gain, most/spread <= least
}
