// Package torus solves −∇·(a∇u) = f on the unit torus, in one to three dimensions.
package torus

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/opgen/opgen/internal/linalg"
)

// A Solver finds the solution of mean zero for a positive coefficient, by
// Fourier collocation on the grid x = i/n.
//
// It runs conjugate gradients on the solution's Hartley coefficients, which
// are real, and in which the Laplacian, its preconditioner, is diagonal. So
// the number of steps depends on the coefficient's contrast, not on the grid.
type Solver struct {
	mirror  []int32        // the position of the wave vector −k
	slopes  [][]complex128 // for each pair of axes p, q: the symbol of ∂_p + i·∂_q
	inverse []float64      // of −Δ, and 0 on its kernel
	load    []float64      // the source's coefficients
	plans   sync.Pool      // of *transform
}

// New returns the solver for a grid and the source's values on it, in
// row-major order. The source's mean is ignored.
func New(grid []int, source []float64) *Solver {
	size := len(source)
	t := &Solver{mirror: make([]int32, size), inverse: make([]float64, size), load: make([]float64, size)}
	t.plans.New = func() any { return newTransform(grid, size) }
	stride := size
	for axis, n := range grid {
		stride /= n
		unit := complex(-1, 0)
		if axis%2 == 0 {
			unit, t.slopes = 1i, append(t.slopes, make([]complex128, size))
		}
		for i := range size {
			j := i / stride % n
			k := wavenumber(j, n)
			t.mirror[i] += int32((n - j) % n * stride)
			t.slopes[axis/2][i] += unit * complex(k, 0)
			t.inverse[i] += k * k
		}
	}
	f := newTransform(grid, size)
	for i, v := range source {
		f.data[i] = complex(v/float64(size), 0)
	}
	f.run((*fourier.CmplxFFT).Coefficients)
	for i, laplacian := range t.inverse {
		if laplacian > 0 {
			t.inverse[i], t.load[i] = 1/laplacian, real(f.data[i])-imag(f.data[i])
		}
	}
	return t
}

// wavenumber is that of entry j of a transform of length n. The highest wave
// of an even grid has no slope at the nodes.
func wavenumber(j, n int) float64 {
	switch {
	case 2*j == n:
		return 0
	case 2*j > n:
		j -= n
	}
	return 2 * math.Pi * float64(j)
}

// Solve sets u to the solution for the coefficient a, both on the grid.
// It is safe for concurrent use.
func (t *Solver) Solve(u, a []float64) error {
	f := t.plans.Get().(*transform)
	defer t.plans.Put(f)
	apply := func(out, in []float64) { t.apply(f, a, out, in) }
	precondition := func(out, in []float64) {
		for i, v := range in {
			out[i] = v * t.inverse[i]
		}
	}
	if err := linalg.Solve(u, t.load, apply, precondition); err != nil {
		return err
	}
	for i := range u {
		f.data[i] = t.coefficient(u, i)
	}
	f.run((*fourier.CmplxFFT).Sequence)
	for i, v := range f.data {
		u[i] = real(v)
	}
	return nil
}

// coefficient returns Fourier coefficient i of the real function whose
// Hartley coefficients are h.
func (t *Solver) coefficient(h []float64, i int) complex128 {
	own, other := h[i], h[t.mirror[i]]
	return complex((other+own)/2, (other-own)/2)
}

// apply sets out to −∇·(a∇ in). Two real derivatives share a complex transform.
func (t *Solver) apply(f *transform, a, out, in []float64) {
	clear(out)
	scale := 0.5 / float64(len(a))
	for _, slope := range t.slopes {
		for i, s := range slope {
			f.data[i] = s * t.coefficient(in, i)
		}
		f.run((*fourier.CmplxFFT).Sequence)
		for i, v := range f.data {
			f.data[i] = complex(a[i]*real(v), a[i]*imag(v))
		}
		f.run((*fourier.CmplxFFT).Coefficients)
		// The adjoint gives the divergence plus i times a curl; keep the real part.
		for i, s := range slope {
			v := complex(real(s), -imag(s)) * f.data[i]
			out[i] += scale * (real(v) - imag(v))
			out[t.mirror[i]] += scale * (real(v) + imag(v))
		}
	}
}

// A transform takes the FFT of its data along every axis.
type transform struct {
	axes       []*fourier.CmplxFFT
	data, line []complex128
}

func newTransform(grid []int, size int) *transform {
	f := &transform{data: make([]complex128, size), line: make([]complex128, slices.Max(grid))}
	for _, n := range grid {
		f.axes = append(f.axes, fourier.NewCmplxFFT(n))
	}
	return f
}

func (f *transform) run(direction func(*fourier.CmplxFFT, []complex128, []complex128) []complex128) {
	stride := len(f.data)
	for _, fft := range f.axes {
		line := f.line[:fft.Len()]
		stride /= len(line)
		for slab := range slices.Chunk(f.data, len(line)*stride) {
			for start := range stride {
				for j := range line {
					line[j] = slab[start+j*stride]
				}
				for j, v := range direction(fft, line, line) {
					slab[start+j*stride] = v
				}
			}
		}
	}
}
