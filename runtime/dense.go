package runtime

import "unsafe"

// A tiling is the product C = Base + gain · A·B, where A is rows × depth and B
// is depth × columns, for up to a tile's width of columns. Each matrix has its
// strides. B is read to the full width, which may reach into its capacity.
type tiling[F Float] struct {
	c, base                            []float64
	a, b                               []F
	cRow, baseRow, aRow, aColumn, bRow int
	rows, columns, depth               int
	gain                               float64
}

// tileDepth bounds the depth of a tiling, so that its part of B stays in cache,
// and tileRows its rows, so that it is soon done.
const tileDepth, tileRows = 192, 1024

// zeroRow is the Base of a plain product.
var zeroRow [overhang]float64

// run computes a tiling of any size. B's strips of a tile's width start every
// strip values. A missing Base is zero.
func (t *tiling[F]) run(k *kernels[F], strip int) {
	part := *t
	p := &borrow(unsafe.Slice(&part, 1))[0]
	for i := 0; i < t.rows; i += tileRows {
		part.rows = min(tileRows, t.rows-i)
		for j, b := 0, 0; j < t.columns; j, b = j+k.width, b+strip {
			part.columns, part.c = min(k.width, t.columns-j), t.c[i*t.cRow+j:]
			part.base, part.baseRow = zeroRow[:], 0
			if t.base != nil {
				part.base, part.baseRow = t.base[i*t.baseRow+j:], t.baseRow
			}
			for d := 0; d < t.depth; d += tileDepth {
				part.depth = min(tileDepth, t.depth-d)
				part.a, part.b = t.a[i*t.aRow+d*t.aColumn:], t.b[b+d*t.bRow:]
				yield()
				k.tile(p)
				part.base, part.baseRow = part.c, t.cRow
			}
		}
	}
}

// packed is a matrix B, stored as strips of a tile's width.
type packed[F Float] struct {
	cpu            *kernels[F]
	depth, columns int
	strips         buffer[F]
}

// pack stores the depth × columns matrix b, which has the given strides.
func (p *packed[F]) pack(k *kernels[F], b []F, depth, columns, bRow, bColumn int) {
	p.cpu, p.depth, p.columns = k, depth, columns
	strips := p.strips.take(depth * roundUp(columns, k.width))
	for j := 0; j < columns; j += k.width {
		n := min(k.width, columns-j)
		for d := range depth {
			to, from := strips[j*depth+d*k.width:][:k.width], b[d*bRow+j*bColumn:]
			if bColumn == 1 {
				copy(to, from[:n])
			} else {
				for i := range to[:n] {
					to[i] = from[i*bColumn]
				}
			}
			clear(to[n:])
		}
	}
}

// multiply sets each row of c to offset + gain · (that row of a) · B.
func (p *packed[F]) multiply(c []float64, cRow int, offset []float64, gain float64, a []F, aRow, aColumn, rows int) {
	t := tiling[F]{
		c: c, cRow: cRow, base: offset, gain: gain,
		a: a, aRow: aRow, aColumn: aColumn, b: p.strips.data, bRow: p.cpu.width,
		rows: rows, columns: p.columns, depth: p.depth,
	}
	t.run(p.cpu, p.depth*p.cpu.width)
}
