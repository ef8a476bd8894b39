package runtime

// kernels are the inner loops for one precision and instruction set. The
// functions in portable.go define what each does.
type kernels[F Float] struct {
	name   string
	fewest int // the fewest points for which a block beats single points, in a large program
	width  int // the columns of a tile

	transpose   func(columns, x []float64, stride, count, n int)
	expand      func(v []F, columns []float64, all []Coordinate, recurrences []F) bool
	expandPoint func(v []F, x []float64, e *expansion[F]) bool
	contract    func(byY, v, dv []F, e *expansion[F])

	multiply      func(dst, v []F, pairs []int32)
	multiplyPoint func(dst, v []F, pairs []int32)

	sparse   func(dst, v []F, m *sparseRows[F], floor F)
	bilinear func(sum, start *[lanes]F, v []F, m *sparseRows[F], partners []int32)
	dotPoint func(sums, v []F, partners []int32) F

	// These do what sparse does, on packed rows. Without vector instructions
	// panel is nil.
	panel, panelPoint func(dst, v []F, m *panels[F], floor F)

	tile  func(t *tiling[F])
	widen func(dst *[lanes]float64, v *[lanes]F, shift, scale float64)
	links linkKernels

	// These serve fields, and may be nil in float32.
	subtract func(dst, a, b []float64)
	squares  func(weights, a, b []float64) float64
}

// linkKernels apply a link to values that they first clamp to [lo, hi].
type linkKernels struct {
	exp, invert func(v *[lanes]float64, sign, lo, hi float64)
}

// vectorKernels lists the *kernels[F] that this processor can run, best first.
var vectorKernels []any

func chooseKernels[F Float]() *kernels[F] {
	for _, k := range vectorKernels {
		if k, ok := k.(*kernels[F]); ok {
			return k
		}
	}
	return portableKernels[F]()
}

// yield lets the scheduler in before round i of a loop that calls assembly,
// which it cannot interrupt. A function that calls another offers that on entry.
func yield(i int) {
	if i > 0 {
		offer()
	}
}

//go:noinline
func offer() { nothing() }

//go:noinline
func nothing() {}
