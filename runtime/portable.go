package runtime

import "math"

func portableKernels[F Float]() *kernels[F] {
	return &kernels[F]{
		name: "portable", fewest: 24, width: 8,
		transpose: transposeGo, expand: expandGo[F], expandPoint: expandPointGo[F], contract: contractGo[F],
		multiply: multiplyGo[F], multiplyPoint: multiplyPointGo[F],
		sparse: sparseGo[F], bilinear: bilinearGo[F], dotPoint: dotPointGo[F], panelPoint: panelPointGo[F],
		tile: tileGo[F], widen: widenGo[F], subtract: subtractGo, squares: squaresGo,
		links: linkKernels{exp: expGo, invert: invertGo},
	}
}

// transposeGo turns n columns of count points into rows, whose spare lanes
// repeat the last point. A vector twin may write up to 7 more rows.
func transposeGo(columns, x []float64, stride, count, n int) {
	for i := range lanes {
		for j, value := range x[min(i, count-1)*stride:][:n] {
			columns[j*lanes+i] = value
		}
	}
}

// expandGo fills the slots of the coordinates whose values are in columns. It
// reports whether all are in range.
func expandGo[F Float](v []F, columns []float64, all []Coordinate, recurrences []F) bool {
	var y [lanes]F
	for j := range all {
		c := &all[j]
		lo, hi, centre, scale := c.Min, c.Max, c.Centre, c.Scale
		x := (*[lanes]float64)(columns[j*lanes:])
		for i, value := range x {
			if !(value >= lo && value <= hi) {
				return false
			}
			y[i] = F((value - centre) * scale)
		}
		if c.Log {
			for i, value := range x {
				y[i] = F((math.Log(math.Abs(value-c.Pole)) - centre) * scale)
			}
		}
		p, behind := rowAt(v, 0), rowAt(v, 0)
		for k := range c.Degree {
			r, next := recurrences[c.Recurrence+3*k:][:3], rowAt(v, c.Slot+k*GroupSize)
			alpha, beta, gamma := r[0], r[1], r[2]
			for i := range next {
				next[i] = (alpha*y[i]+beta)*p[i] + gamma*behind[i]
			}
			p, behind = next, p
		}
	}
	return true
}

// expandPointGo is expandGo for one point. A vector twin also writes the
// slots of a group that no coordinate has.
func expandPointGo[F Float](v []F, x []float64, e *expansion[F]) bool {
	all := e.all[:len(x)]
	for j, g := range x {
		c := &all[j]
		if !(g >= c.Min && g <= c.Max) {
			return false
		}
		if c.Log {
			g = math.Log(math.Abs(g - c.Pole))
		}
		y, p, behind, slot := F((g-c.Centre)*c.Scale), F(1), F(1), c.Slot
		r := e.recurrences[c.Recurrence:][:3*c.Degree]
		for k := 2; k < len(r); k += 3 {
			p, behind = (r[k-2]*y+r[k-1])*p+r[k]*behind, p
			v[slot] = p
			slot += GroupSize
		}
	}
	return true
}

// contractGo turns a function's derivatives dv by the coordinates' slots v into
// those by each y. A vector twin writes whole groups.
func contractGo[F Float](byY, v, dv []F, e *expansion[F]) {
	for j := range e.all {
		c := &e.all[j]
		if byY[j] = 0; c.Degree == 0 {
			continue
		}
		r, slot := e.recurrences[c.Recurrence:][:3*c.Degree], c.Slot
		slope, behind, sum := r[0], F(0), r[0]*dv[slot]
		y := (v[slot] - r[1]) / r[0]
		for k := 5; k < len(r); k += 3 {
			slope, behind = (r[k-2]*y+r[k-1])*slope+(r[k-2]*v[slot]+r[k]*behind), slope
			slot += GroupSize
			sum += slope * dv[slot]
		}
		byY[j] = sum
	}
}

// multiplyGo fills a slot of dst with the product of each pair of slots of v.
func multiplyGo[F Float](dst, v []F, pairs []int32) {
	for j := range len(pairs) / 2 {
		c, a, b := rowAt(dst, j), rowAt(v, int(pairs[2*j])), rowAt(v, int(pairs[2*j+1]))
		for i := 0; i < lanes-3; i += 4 {
			c[i], c[i+1], c[i+2], c[i+3] = a[i]*b[i], a[i+1]*b[i+1], a[i+2]*b[i+2], a[i+3]*b[i+3]
		}
	}
}

func multiplyPointGo[F Float](dst, v []F, pairs []int32) {
	for j := 1; j < len(pairs); j += 2 {
		dst[j>>1] = v[pairs[j-1]] * v[pairs[j]]
	}
}

// sparseGo sets dst to max(m·v, floor).
func sparseGo[F Float](dst, v []F, m *sparseRows[F], floor F) {
	values := m.values
	for j, n := range m.counts {
		sum := rowAt(dst, j)
		sumRows(sum, v, m.columns[m.starts[j]:][:n], values[:n], m.bias[j])
		values = values[n:]
		if floor == 0 {
			for i, s := range sum {
				sum[i] = rectify(s)
			}
		}
	}
}

// rectify returns max(v, 0) without a branch.
func rectify[F Float](v F) F { return (v + F(math.Abs(float64(v)))) / 2 }

// bilinearGo sets sum to start plus each row of m·v times the slot that is its partner.
func bilinearGo[F Float](sum, start *[lanes]F, v []F, m *sparseRows[F], partners []int32) {
	var inner [lanes]F
	*sum = *start
	values := m.values
	for j, n := range m.counts {
		sumRows(&inner, v, m.columns[m.starts[j]:][:n], values[:n], m.bias[j])
		values = values[n:]
		p := rowAt(v, int(partners[j]))
		for i := 0; i < lanes-3; i += 4 {
			sum[i] += p[i] * inner[i]
			sum[i+1] += p[i+1] * inner[i+1]
			sum[i+2] += p[i+2] * inner[i+2]
			sum[i+3] += p[i+3] * inner[i+3]
		}
	}
}

// sumRows sets sum to bias + Σ_k values[k] · slot columns[k].
func sumRows[F Float](sum *[lanes]F, v []F, columns []int32, values []F, bias F) {
	values = values[:len(columns)]
	for i := 0; i < lanes; i += 8 {
		s0, s1, s2, s3, s4, s5, s6, s7 := bias, bias, bias, bias, bias, bias, bias, bias
		for k, column := range columns {
			at := int(column)*lanes + i
			c, x := values[k], v[at:at+4:at+4]
			s0, s1, s2, s3 = s0+c*x[0], s1+c*x[1], s2+c*x[2], s3+c*x[3]
			// A second bounds check keeps the compiler from holding all eight
			// products at once, for which amd64 lacks the registers.
			x = v[at+4 : at+8 : at+8]
			s4, s5, s6, s7 = s4+c*x[0], s5+c*x[1], s6+c*x[2], s7+c*x[3]
		}
		s := sum[i : i+8 : i+8]
		s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7] = s0, s1, s2, s3, s4, s5, s6, s7
	}
}

// sparsePoint is sparseGo for one point.
func sparsePoint[F Float](dst, v []F, m *sparseRows[F], floor F) {
	values := m.values
	for j, n := range m.counts {
		columns, weights := m.columns[m.starts[j]:][:n], values[:n]
		values = values[n:]
		s0, k := m.bias[j], 0
		if n >= 4 {
			var s1, s2, s3 F
			for ; k < len(columns)-3; k += 4 {
				s0 += weights[k] * v[columns[k]]
				s1 += weights[k+1] * v[columns[k+1]]
				s2 += weights[k+2] * v[columns[k+2]]
				s3 += weights[k+3] * v[columns[k+3]]
			}
			s0 = (s0 + s1) + (s2 + s3)
		}
		for ; k < len(columns); k++ {
			s0 += weights[k] * v[columns[k]]
		}
		if floor == 0 {
			s0 = rectify(s0)
		}
		dst[j] = s0
	}
}

// panelPointGo is sparsePoint on packed rows.
func panelPointGo[F Float](dst, v []F, m *panels[F], floor F) {
	columns, values := m.columns, m.values
	for i, n := range m.counts {
		sums := (*[PanelRows]F)(dst[i*PanelRows:])
		*sums = sumPanel(v, columns[:n], values)
		columns, values = columns[n:], values[(n+1)*PanelRows:]
		if floor == 0 {
			for k, s := range sums {
				sums[k] = rectify(s)
			}
		}
	}
}

func sumPanel[F Float](v []F, columns []int32, values []F) [PanelRows]F {
	s0, s1, s2, s3, s4, s5, s6, s7 := values[0], values[1], values[2], values[3], values[4], values[5], values[6], values[7]
	for k, column := range columns {
		j := (k + 1) * PanelRows
		c, x := v[column], values[j:j+4:j+4]
		s0, s1, s2, s3 = s0+c*x[0], s1+c*x[1], s2+c*x[2], s3+c*x[3]
		x = values[j+4 : j+8 : j+8] // as in sumRows
		s4, s5, s6, s7 = s4+c*x[0], s5+c*x[1], s6+c*x[2], s7+c*x[3]
	}
	return [PanelRows]F{s0, s1, s2, s3, s4, s5, s6, s7}
}

// dotPointGo returns Σ_j sums[j] · v[partners[j]].
func dotPointGo[F Float](sums, v []F, partners []int32) F {
	var even, odd F
	sums = sums[:len(partners)]
	for j, p := range partners {
		even, odd = odd, even+sums[j]*v[p]
	}
	return even + odd
}

// tileGo computes a tiling, in tiles of 1 × 8.
func tileGo[F Float](t *tiling[F]) {
	for j := 0; j < t.columns; j += 8 {
		b := t.b[j/8*t.bStrip : cap(t.b)]
		for i := range t.rows {
			s := rowTimesStrip(t.a[i*t.aRow:], t.aColumn, b, t.bRow, t.depth)
			c := t.c[i*t.cRow+j:][:min(8, t.columns-j)]
			for k, base := range t.base[i*t.baseRow+j:][:len(c)] {
				c[k] = base + t.gain*float64(s[k])
			}
		}
	}
}

func rowTimesStrip[F Float](a []F, aStep int, b []F, bStep, depth int) [8]F {
	var s0, s1, s2, s3, s4, s5, s6, s7 F
	for i, j := 0, 0; depth > 0; i, j, depth = i+aStep, j+bStep, depth-1 {
		c, x := a[i], b[j:j+4:j+4]
		s0, s1, s2, s3 = s0+c*x[0], s1+c*x[1], s2+c*x[2], s3+c*x[3]
		x = b[j+4 : j+8 : j+8] // as in sumRows
		s4, s5, s6, s7 = s4+c*x[0], s5+c*x[1], s6+c*x[2], s7+c*x[3]
	}
	return [8]F{s0, s1, s2, s3, s4, s5, s6, s7}
}

func widenGo[F Float](dst *[lanes]float64, v *[lanes]F, shift, scale float64) {
	for i, value := range v {
		dst[i] = shift + scale*float64(value)
	}
}

func expGo(v *[lanes]float64, sign, lo, hi float64) {
	for i, value := range v {
		v[i] = sign * math.Exp(clamp(value, lo, hi))
	}
}

func invertGo(v *[lanes]float64, sign, lo, hi float64) {
	for i, value := range v {
		v[i] = sign / clamp(value, lo, hi)
	}
}

// clamp returns the nearest value to v in [lo, hi], or NaN for NaN.
func clamp(v, lo, hi float64) float64 {
	if v < lo {
		return lo
	}
	if v > hi {
		return hi
	}
	return v
}

// subtractGo sets dst to a − b.
func subtractGo(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}

// squaresGo returns Σ_i weights[i] · (a[i] − b[i])².
func squaresGo(weights, a, b []float64) float64 {
	var even, odd float64
	a, b = a[:len(weights)], b[:len(weights)]
	for i, w := range weights {
		d := a[i] - b[i]
		even, odd = odd, even+w*d*d
	}
	return even + odd
}
