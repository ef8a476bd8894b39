package runtime

import "unsafe"

// A tiling is the product C = Base + gain · A·B, where A is rows × depth, B is
// depth × columns, and none is empty. Each matrix has its strides, and a nil
// Base is zero. B lies in strips of a tile's width, and the last is read in
// full, into B's capacity.
type tiling[F Float] struct {
	c, base                                    []float64
	a, b                                       []F
	cRow, baseRow, aRow, aColumn, bRow, bStrip int
	rows, columns, depth                       int
	gain                                       float64
}

// A tiler is a kernel, and the columns of its tile.
type tiler[F Float] struct {
	tile  func(t *tiling[F])
	width int
}

func newTiler[F Float](k kernel[func(t *tiling[F])]) tiler[F] {
	return tiler[F]{k.best(), max(instructionSets[0].tile/int(unsafe.Sizeof(F(0))), 8)}
}

// Bounds on one call of the kernel, so that a strip of B stays in cache and
// the call is soon done.
const tileDepth, tileRows, tileColumns, tileWork = 160, 256, 1536, 1 << 21

// zeroRow stands in for a nil Base.
var zeroRow [tileColumns]float64

// run computes a tiling of any size.
func (t *tiling[F]) run(k tiler[F]) {
	if t.depth <= tileDepth && t.rows <= tileRows && t.columns <= tileColumns && t.rows*t.depth*t.columns <= tileWork {
		t.call(k)
		return
	}
	part := *t
	for i := 0; i < t.rows; i += tileRows {
		part.rows = min(tileRows, t.rows-i)
		strips := max(min(tileWork/(part.rows*min(tileDepth, t.depth)), tileColumns)/k.width, 1)
		for j, b := 0, 0; j < t.columns; j, b = j+strips*k.width, b+strips*t.bStrip {
			part.columns, part.c = min(strips*k.width, t.columns-j), t.c[i*t.cRow+j:]
			part.base, part.baseRow = nil, t.baseRow
			if t.base != nil {
				part.base = t.base[i*t.baseRow+j:]
			}
			for d := 0; d < t.depth; d += tileDepth {
				part.depth = min(tileDepth, t.depth-d)
				part.a, part.b = t.a[i*t.aRow+d*t.aColumn:], t.b[b+d*t.bRow:]
				part.call(k)
				part.base, part.baseRow = part.c, t.cRow
			}
		}
	}
}

// call is not inlined, so that it yields.
//
//go:noinline
func (t *tiling[F]) call(k tiler[F]) {
	if t.base == nil {
		t.base, t.baseRow = zeroRow[:], 0
	}
	k.tile(lend(t))
}

// packed is a matrix B, stored as strips of a tile's width.
type packed[F Float] struct {
	cpu            tiler[F]
	depth, columns int
	strips         buffer[F]
}

// pack stores the depth × columns matrix b, one of whose strides is 1.
func (p *packed[F]) pack(k tiler[F], b []F, depth, columns, bRow, bColumn int) {
	p.cpu, p.depth, p.columns = k, depth, columns
	strips := p.strips.take(depth * roundUp(columns, k.width))
	for j := 0; j < columns; j += k.width {
		strip, n := strips[j*depth:][:depth*k.width], min(k.width, columns-j)
		if n < k.width {
			clear(strip)
		}
		if bColumn == 1 {
			for d := range depth {
				copy(strip[d*k.width:][:n], b[d*bRow+j:])
			}
			continue
		}
		// B is a transpose, whose columns are read four at a time.
		column := func(i int) []F { return b[(j+min(i, n-1))*bColumn:][:depth] }
		for i := 0; i < n; i += 4 {
			b0, b1, b2, b3 := column(i), column(i+1), column(i+2), column(i+3)
			for d, at := 0, i; d < depth; d, at = d+1, at+k.width {
				to := strip[at : at+4 : at+4]
				to[0], to[1], to[2], to[3] = b0[d], b1[d], b2[d], b3[d]
			}
		}
	}
}

// multiply sets each row of c to offset + gain · (that row of a) · B.
func (p *packed[F]) multiply(c []float64, cRow int, offset []float64, gain float64, a []F, aRow, aColumn, rows int) {
	t := tiling[F]{
		c: c, cRow: cRow, base: offset, gain: gain,
		a: a, aRow: aRow, aColumn: aColumn, b: p.strips.data, bRow: p.cpu.width, bStrip: p.depth * p.cpu.width,
		rows: rows, columns: p.columns, depth: p.depth,
	}
	t.run(p.cpu)
}

var tile64Kernel = kernel[func(t *tiling[float64])]{"portable": tileGo[float64]}

var tile32Kernel = kernel[func(t *tiling[float32])]{"portable": tileGo[float32]}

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
