package tables

import (
	"slices"

	"github.com/opgen/opgen/internal/program"
	"github.com/opgen/opgen/runtime"
)

// findIndexed marks each Scatter, each Add and Mul of scattered entries, and
// each Add of what is marked and has no other reader.
func (c *selector) findIndexed() {
	const shortRun = 16 // copying shorter runs together costs more than indexing
	c.indexed = make([]bool, len(c.ops))
	for v, op := range c.ops {
		if c.indexed[v] = op.Kind == program.Scatter; op.Kind != program.Add && op.Kind != program.Mul {
			continue
		}
		c.indexed[v] = op.Kind == program.Mul && op.Size < shortRun/2 // it can then join a step of products
		for _, a := range op.Args {
			breaks, before := 0, c.at(a, 0)
			for i := range op.Size {
				e := c.at(a, i)
				from := &c.ops[e.op]
				if i > 0 && (e.op != before.op || e.i != before.i+1 && len(from.Numbers) != 1 || from.Kind == program.Basis) {
					breaks++
				}
				before, c.indexed[v] = e, c.indexed[v] || op.Kind == program.Add && c.indexed[e.op] && !c.reused[e.op]
			}
			c.indexed[v] = c.indexed[v] || breaks*shortRun > op.Size
		}
	}
}

// sums computes each entry of an operation as a sum of products. If they may lie
// in any order, those that equal a slot or zero are not computed.
func (c *selector) sums(v program.Value, d demand) home {
	var counts []int32
	var pairs []run
	cells := make([]run, c.ops[v].Size)
	for i := range cells {
		before := len(pairs)
		pairs = c.expandSum(pairs, entry{v, int32(i)})
		switch own := pairs[before:]; {
		case d == anyOrder && len(own) == 0:
			cells[i] = c.literal(0, 1)
		case d == anyOrder && len(own) == 2 && own[1].is(1):
			cells[i], pairs = own[0], pairs[:before]
		default:
			counts = append(counts, int32(len(own)/2))
		}
	}
	if counts == nil {
		return home{cells: cells}
	}
	h := c.addSums(counts, pairs)
	for i := range cells {
		if cells[i].buffer == nil {
			cells[i], h.first = run{h.buffer, h.first, 1}, h.first+1
		}
	}
	return home{cells: cells}
}

func (c *selector) addSums(counts []int32, pairs []run) home {
	single := !slices.ContainsFunc(counts, func(n int32) bool { return n != 1 })
	last := c.last[allOnce(pairs)]
	bilinear := c.isBilinear(last, counts, pairs)

	// A step may read what it has written, so the one before can often go on.
	if last != nil && !last.bilinear {
		products, _ := last.prototype.(*runtime.Products)
		sums, _ := last.prototype.(*runtime.Sums)
		if sums != nil && !single {
			sums.Counts = append(sums.Counts, counts...)
		}
		if sums != nil && !single || products != nil && single {
			last.operands[0], last.out.size = append(last.operands[0], pairs...), last.out.size+len(counts)
			return home{buffer: last.out, first: int32(last.out.size - len(counts))}
		}
	}
	s := &step{out: &buffer{size: len(counts)}, operands: [][]run{pairs}, bilinear: bilinear}
	if single {
		p := &runtime.Products{}
		s.prototype, s.build = p, func(to runtime.Place, x []placed) { p.To, p.Pairs = to, x[0].slots() }
	} else {
		p := &runtime.Sums{Counts: counts}
		s.prototype, s.build = p, func(to runtime.Place, x []placed) { p.To, p.Pairs = to, x[0].slots() }
	}
	return c.add(s)
}

// expandSum appends the pairs of slots whose products add up to an entry of an Add, a Mul or a Scatter.
func (c *selector) expandSum(pairs []run, e entry) []run {
	switch op := &c.ops[e.op]; op.Kind {
	case program.Mul:
		return appendPair(pairs, c.cell(c.operand(e, 0), anyOrder), c.cell(c.operand(e, 1), anyOrder))
	case program.Add:
		return c.addTerm(c.addTerm(pairs, c.operand(e, 0)), c.operand(e, 1))
	default:
		if c.scatters[e.op] == nil {
			sources := make([][]int32, op.Size)
			for k, i := range op.Indices {
				sources[i] = append(sources[i], int32(k))
			}
			c.scatters[e.op] = sources
		}
		for _, k := range c.scatters[e.op][e.i] {
			pairs = c.addTerm(pairs, c.at(op.Args[0], int(k)))
		}
		return pairs
	}
}

// addTerm appends the pairs for a term, which is computed here if nothing else needs it.
func (c *selector) addTerm(pairs []run, e entry) []run {
	if !c.homes[e.op].known() && !c.reused[e.op] && (c.indexed[e.op] || c.ops[e.op].Kind == program.Mul) {
		return c.expandSum(pairs, e)
	}
	return appendPair(pairs, c.cell(e, anyOrder), c.literal(1, 1))
}

func appendPair(pairs []run, x, y run) []run {
	switch {
	case x.is(0) || y.is(0):
		return pairs
	case x.is(1):
		return append(pairs, y, x)
	}
	return append(pairs, x, y)
}

// isBilinear reports whether some sums and the step before them have the form of a [runtime.Bilinear].
func (c *selector) isBilinear(before *step, counts []int32, pairs []run) bool {
	if before == nil || before.layout != inLanes {
		return false
	}
	if _, ok := before.prototype.(*runtime.Sparse); !ok {
		return false
	}
	row := int32(0)
	for _, n := range counts {
		if n < 2 || pairs[0].buffer == before.out || !pairs[1].is(1) {
			return false
		}
		for k := int32(1); k < n; k, row = k+1, row+1 {
			if pairs[2*k] != (run{before.out, row, 1}) || pairs[2*k+1].buffer == before.out {
				return false
			}
		}
		pairs = pairs[2*n:]
	}
	return int(row) == before.out.size
}
