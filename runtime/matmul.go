package runtime

import "sync"

// A View is a matrix in someone else's memory.
type View struct {
	data                 []float64
	rows, cols           int
	rowStride, colStride int
}

// NewView returns the rows × cols matrix whose row i starts at data[i·stride].
func NewView(data []float64, rows, cols, stride int) View {
	if rows > 0 && cols > 0 {
		data = data[: (rows-1)*stride+cols : len(data)]
	}
	return View{data, rows, cols, stride, 1}
}

// T returns the transpose, in the same memory.
func (v View) T() View { return View{v.data, v.cols, v.rows, v.colStride, v.rowStride} }

// MatMul sets C = A·B. C must not be a transpose, nor overlap A or B.
func MatMul(c, a, b View) { matMul(c, 1, a, b, false) }

// MatMulAdd adds alpha · A·B to C, which is as for [MatMul].
func MatMulAdd(c View, alpha float64, a, b View) { matMul(c, alpha, a, b, true) }

// A product copies blockRows × tileDepth values of A at a time, which stay in
// the second cache, and blockColumns of B, which stay in the third.
const blockRows, blockColumns = 256, 4032

type matMulSpace struct {
	a buffer[float64]
	b packed[float64]
}

var matMulPool = sync.Pool{New: func() any { return new(matMulSpace) }}

func matMul(c View, alpha float64, a, b View, add bool) {
	if a.rows != c.rows || b.cols != c.cols || a.cols != b.rows || c.colStride != 1 {
		panic("runtime: the shapes of a matrix product do not agree")
	}
	if c.rows == 0 || c.cols == 0 {
		return
	}
	if a.cols == 0 && !add {
		for i := range c.rows {
			clear(c.data[i*c.rowStride:][:c.cols])
		}
	}
	k := newTiler(tile64Kernel)
	w := matMulPool.Get().(*matMulSpace)
	defer matMulPool.Put(w)
	for j := 0; j < c.cols; j += blockColumns {
		for d := 0; d < a.cols; d += tileDepth {
			t := tiling[float64]{
				cRow: c.rowStride, baseRow: c.rowStride, bRow: k.width, gain: alpha,
				columns: min(blockColumns, c.cols-j), depth: min(tileDepth, a.cols-d),
			}
			w.b.pack(k, b.data[d*b.rowStride+j*b.colStride:], t.depth, t.columns, b.rowStride, b.colStride)
			t.b, t.bStrip = w.b.strips.data, t.depth*k.width
			for i := 0; i < c.rows; i += blockRows {
				t.rows, t.c = min(blockRows, c.rows-i), c.data[i*c.rowStride+j:]
				if add || d > 0 {
					t.base = t.c
				}
				from := a.data[i*a.rowStride+d*a.colStride:]
				if a.colStride == 1 {
					t.a, t.aRow = copyLines(&w.a, from, a.rowStride, t.rows, t.depth)
					t.aColumn = 1
				} else {
					t.a, t.aColumn = copyLines(&w.a, from, a.colStride, t.depth, t.rows)
					t.aRow = 1
				}
				t.run(k)
			}
		}
	}
}

// copyLines copies count lines of n values, and returns them with their new
// stride: an odd number of cache lines, so that they do not evict one another.
func copyLines(b *buffer[float64], src []float64, stride, count, n int) ([]float64, int) {
	pitch := roundUp(n, 16) + 8
	dst := b.take(count * pitch)
	for i := range count {
		copy(dst[i*pitch:][:n], src[i*stride:])
	}
	return dst, pitch
}
