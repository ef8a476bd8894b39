package runtime

import "unsafe"

// Float is the type of a product's weights and arithmetic.
type Float interface{ float32 | float64 }

// overhang is the number of values after a buffer that a kernel may read.
const overhang = 48

// aligned returns n zeros that start on a cache line.
func aligned[F Float](n int) []F {
	const line = 64
	v := make([]F, n+line/4+overhang)
	skip := -uintptr(unsafe.Pointer(&v[0])) % line / unsafe.Sizeof(v[0])
	return v[skip:][:n]
}

// A buffer is aligned memory that grows to what is asked of it.
type buffer[F Float] struct{ data []F }

// take returns n values, which stay as they were unless the buffer grows.
func (b *buffer[F]) take(n int) []F {
	if len(b.data) < n {
		b.data = aligned[F](n)
	}
	return b.data[:n]
}

// rowAt returns slot i of a block.
func rowAt[F Float](v []F, i int) *[lanes]F { return (*[lanes]F)(v[i*lanes:]) }

// borrow returns v, hidden from escape analysis, which would otherwise move a
// caller's array to the heap because kernels are called indirectly. The result
// must not be stored anywhere but on the stack. Inlined, it could be kept in an
// integer's place, which is not updated when the stack moves.
//
//go:noinline
//go:nosplit
func borrow[T any](v []T) []T {
	address := uintptr(unsafe.Pointer(unsafe.SliceData(v)))
	return unsafe.Slice(*(**T)(unsafe.Pointer(&address)), len(v))
}

// lend is borrow for a pointer.
func lend[T any](p *T) *T { return &borrow(unsafe.Slice(p, 1))[0] }

// roundUp returns the least multiple of m that is at least n.
func roundUp(n, m int) int { return (n + m - 1) / m * m }
