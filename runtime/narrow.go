package runtime

import "math"

// NarrowDense is [Dense] in float32, where Outer and Inner are 1. Its matrix is
// Gain times Matrix, whose values are at most about 1.
type NarrowDense struct {
	To, From   Place
	Matrix     Matrix[float32]
	Gain       float64
	Transposed bool
	Bias       []float64

	packed  packed[float32]
	bias    []float64
	rounder rounder
}

func (s *NarrowDense) prepare() {
	s.bias = s.packed.packMatrix(newTiler(tile32Kernel), s.Matrix, s.Transposed, s.Bias)
	s.rounder = newRounder([]int32{0, int32(s.From.At), int32(s.packed.depth)}, s.packed.depth)
}

func (s *NarrowDense) points(c *call) bool {
	from, stride := &c.areas[s.From.Area], s.packed.depth
	if from.lanes {
		stride = 1
	}
	x, unit, ok := s.rounder.round(c.w, from, c.point, c.count)
	if ok {
		s.packed.multiply(c.at(s.To, 0), c.areas[s.To.Area].stride, s.bias, s.Gain*unit, x, stride, from.step(), c.count)
	}
	return ok
}

func (s *NarrowDense) block(*call) bool { return false }

// NarrowSparse is [Sparse] in float32, for rows that share most of their
// columns. Its argument is given as the runs of a [Move] from To's area, and
// its matrix as for [NarrowDense]. The argument goes on with the products of
// Pairs of its own entries, which in a block then take half the cache.
type NarrowSparse struct {
	To         Place
	From       []int32
	Pairs      []int32
	Matrix     Matrix[float32]
	Gain       float64
	Transposed bool
	Order      []int32
	Bias       []float64

	rows    banded[float32]
	bias    []float64
	rounder rounder
	widen   widener

	products func(dst, v []float32, pairs []int32)
}

func (s *NarrowSparse) prepare() {
	m := s.Matrix.oriented(s.Transposed, s.Order)
	if s.rows.panel, s.rows.panelPoint = panel32Kernel.best(), panelPoint32Kernel.best(); s.rows.panel == nil {
		s.rows.sparse = sparseGo[float32]
	}
	s.rows.prepare(m, make([]float32, len(m.Counts)), false)
	s.bias, s.widen, s.products = repeated(s.Bias, len(m.Counts)), widenKernel.best(), products32Kernel.best()
	s.rounder = newRounder(s.From, m.Cols)
	s.rounder.pairs, s.rounder.products = s.Pairs, productsPointKernel.best()

	// No product may overflow.
	factors := make([]int, m.Cols) // beyond the first
	for k, j := 0, m.Cols-len(s.Pairs)/2; j < m.Cols; k, j = k+2, j+1 {
		factors[j] = factors[s.Pairs[k]] + factors[s.Pairs[k+1]] + 1
		s.rounder.room = min(s.rounder.room, math.Ldexp(1, 100/(factors[j]+1)))
	}
}

func (s *NarrowSparse) points(c *call) bool {
	sums := c.w.sums.take(roundUp(len(s.bias), PanelRows))
	for i := range c.count {
		x, unit, _ := s.rounder.round(c.w, &c.areas[s.To.Area], c.point+i, 1)
		s.rows.point(sums, x)
		s.widen.apply(c.at(s.To, i), false, sums, s.bias, s.Gain*unit)
	}
	return true
}

func (s *NarrowSparse) block(c *call) bool {
	x, unit, ok := s.rounder.round(c.w, &c.areas[Slots], 0, c.count)
	if ok = ok && (unit == 1 || s.Pairs == nil); ok {
		multiplyRows(s.products, x, s.rounder.size-len(s.Pairs)/2, s.Pairs)
		sums := c.w.sums.take(roundUp(len(s.bias), PanelRows) * lanes)
		s.rows.block(sums, x)
		s.widen.apply(c.at(s.To, 0), true, sums, s.bias, s.Gain*unit)
	}
	return ok
}

// A rounder gathers runs of values, size in all, and rounds them to float32.
type rounder struct {
	narrow func(dst []float32, src []float64, scale float64, largest *[lanes]float64)
	runs   []int32
	size   int
	room   float64 // values from its inverse up to it need no scaling

	// A single point's values end with these products. Lanes only leave room for them.
	pairs    []int32
	products func(dst, v []float64, pairs []int32)
}

func newRounder(runs []int32, size int) rounder {
	return rounder{narrow: narrowKernel.best(), runs: runs, size: size, room: 0x1p40}
}

// round returns the values of count points as multiples of a unit, in lanes if
// they come from lanes. The unit is a power of two, and 1 if float32 has ample
// room. It fails if the points differ too much in magnitude to share one.
func (r *rounder) round(w *workspace, from *view, first, count int) (x []float32, unit float64, ok bool) {
	x = w.arguments.take(r.size * max(count, from.step()))
	least, most := r.scale(w, x, from, first, count, 1)
	if least >= 1/r.room && most <= r.room {
		return x, 1, true
	}
	_, exponent := math.Frexp(most)
	unit = math.Ldexp(1, min(max(exponent, -1022), 1022))
	r.scale(w, x, from, first, count, 1/unit)
	return x, unit, count == 1 || most/r.room <= least
}

// scale fills x with the values times a factor. Of the points' norms that are
// not 0, it returns the least and the greatest.
func (r *rounder) scale(w *workspace, x []float32, from *view, first, count int, factor float64) (least, most float64) {
	var own [lanes]float64
	norms := lend(&own)
	if from.lanes {
		for k := 2; k < len(r.runs); k += 3 {
			r.narrow(x[r.runs[k-2]*lanes:][:r.runs[k]*lanes], from.from(first, int(r.runs[k-1])), factor, norms)
		}
	} else {
		for i := range count {
			norms[i] = r.scalePoint(w, x[i*r.size:][:r.size], from.from(first+i, 0), factor)
		}
	}
	least = math.Inf(1)
	for _, norm := range norms[:count] {
		if norm > 0 {
			least, most = lesser(norm, least), greater(norm, most)
		}
	}
	return least, most
}

func (r *rounder) scalePoint(w *workspace, x []float32, area []float64, factor float64) (norm float64) {
	values := area[r.runs[1]:]
	if len(r.runs) > 3 || r.pairs != nil {
		values = w.columns.take(r.size)
		if copyRuns(values, area, r.runs); r.pairs != nil {
			r.products(values[r.size-len(r.pairs)/2:], values, r.pairs)
		}
	}
	var own [lanes]float64
	largest, whole := lend(&own), r.size/lanes*lanes
	r.narrow(x[:whole], values, factor, largest)
	narrowGo(x[whole:], values[whole:], factor, largest)
	for _, v := range largest[:min(r.size, lanes)] {
		norm = max(norm, v)
	}
	return norm
}

var narrowKernel = kernel[func(dst []float32, src []float64, scale float64, largest *[lanes]float64)]{"portable": narrowGo}

// narrowGo rounds multiples of src, and raises each lane of largest to the
// magnitudes in it. A vector twin needs whole rows.
func narrowGo(dst []float32, src []float64, scale float64, largest *[lanes]float64) {
	for i, v := range src[:len(dst)] {
		if dst[i] = float32(scale * v); math.Abs(v) > largest[i%lanes] {
			largest[i%lanes] = math.Abs(v)
		}
	}
}

type widener func(dst []float64, sums []float32, bias []float64, gain float64)

// apply sets dst to bias + gain · sums, in lanes or for one point.
func (widen widener) apply(dst []float64, inLanes bool, sums []float32, bias []float64, gain float64) {
	if inLanes {
		widen(dst, sums, bias, gain)
		return
	}
	dst, sums = dst[:len(bias)], sums[:len(bias)]
	for j, b := range bias {
		dst[j] = b + gain*float64(sums[j])
	}
}

var widenKernel = kernel[widener]{"portable": widenGo}

// widenGo sets a row of dst for each bias to that plus gain times a row of sums.
func widenGo(dst []float64, sums []float32, bias []float64, gain float64) {
	for j, b := range bias {
		row := rowAt(dst, j)
		for i, sum := range rowAt(sums, j) {
			row[i] = b + gain*float64(sum)
		}
	}
}
