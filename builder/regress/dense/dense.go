// Package dense is the linear algebra of regression, all of it cast as
// matrix products so that it runs near the processor's peak.
//
// Work is split in a way that depends only on the matrices' shapes, so results
// do not depend on the number of processors.
package dense

import (
	"math"
	"runtime"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// A Matrix is row-major, and may be a view of a larger one.
type Matrix struct {
	Rows, Cols int
	stride     int
	data       []float64
}

// New returns a matrix of zeros.
func New(rows, cols int) Matrix {
	return Matrix{rows, cols, cols, make([]float64, rows*cols)}
}

// Row returns row i, not a copy.
func (a Matrix) Row(i int) []float64 { return a.data[i*a.stride:][:a.Cols] }

// View returns the rows × cols matrix whose corner is entry (i, j), not a copy.
func (a Matrix) View(i, j, rows, cols int) Matrix {
	return Matrix{rows, cols, a.stride, a.data[min(i*a.stride+j, len(a.data)):]}
}

// Set copies b into a.
func (a Matrix) Set(b Matrix) {
	for i := range b.Rows {
		copy(a.Row(i), b.Row(i))
	}
}

// Clone returns a copy.
func (a Matrix) Clone() Matrix {
	b := New(a.Rows, a.Cols)
	b.Set(a)
	return b
}

// T returns a transposed copy.
func (a Matrix) T() Matrix {
	const tile = 16
	t := New(a.Cols, a.Rows)
	for top := 0; top < a.Rows; top += tile {
		height := min(tile, a.Rows-top)
		for j := range a.Cols {
			row, from := t.Row(j)[top:top+height], top*a.stride+j
			for i := range row {
				row[i] = a.data[from+i*a.stride]
			}
		}
	}
	return t
}

// Scale multiplies a by s, and returns a.
func (a Matrix) Scale(s float64) Matrix {
	for i := range a.Rows {
		floats.Scale(s, a.Row(i))
	}
	return a
}

// ScaleRows multiplies row i by s[i], and returns a.
func (a Matrix) ScaleRows(s []float64) Matrix {
	for i := range a.Rows {
		floats.Scale(s[i], a.Row(i))
	}
	return a
}

// Add adds s·b to a, and returns a.
func (a Matrix) Add(s float64, b Matrix) Matrix {
	for i := range b.Rows {
		floats.AddScaled(a.Row(i), s, b.Row(i))
	}
	return a
}

// Energies returns the squared norm of each row.
func (a Matrix) Energies() []float64 {
	e := make([]float64, a.Rows)
	for i := range e {
		e[i] = floats.Dot(a.Row(i), a.Row(i))
	}
	return e
}

// Energy returns the squared Frobenius norm.
func (a Matrix) Energy() float64 { return floats.Sum(a.Energies()) }

// Mul returns a·b.
func Mul(a, b Matrix) Matrix {
	c := New(a.Rows, b.Cols)
	strips(a.Rows, a.Cols*b.Cols, func(i, rows int) {
		multiply(c.View(i, 0, rows, c.Cols), a.View(i, 0, rows, a.Cols), b)
	})
	return c
}

// MulUpper returns a·u for an upper triangular u.
func MulUpper(a, u Matrix) Matrix {
	c := New(a.Rows, u.Cols)
	strips(u.Cols, a.Rows*a.Cols/2, func(j, cols int) {
		multiply(c.View(0, j, c.Rows, cols), a.View(0, 0, a.Rows, j+cols), u.View(0, j, j+cols, cols))
	})
	return c
}

// Gram returns aᵀ·a on and above the diagonal. What lies below has no meaning.
func Gram(a Matrix) Matrix {
	c, t := New(a.Cols, a.Cols), a.T()
	strips(a.Cols, a.Rows*a.Cols/2, func(j, cols int) {
		multiply(c.View(0, j, j+cols, cols), t.View(0, 0, j+cols, t.Cols), a.View(0, j, a.Rows, cols))
	})
	return c
}

// InverseRoot returns the upper triangular U for which U·Uᵀ is the inverse of
// k + shift·I. It reads only k's upper triangle. If that matrix is not positive
// definite to working precision, it raises the shift tenfold until it is.
// The shift must be positive, and k finite.
func InverseRoot(k Matrix, shift float64) (u Matrix, used float64) {
	for ; ; shift *= 10 {
		u = k.Clone()
		for i := range u.Rows {
			clear(u.Row(i)[:i])
			u.Row(i)[i] += shift
		}
		if invertRoot(u) || math.IsInf(shift, 0) {
			return u, shift
		}
	}
}

// invertRoot is a recursive Cholesky factorisation and inversion, in place:
//
//	⎡A B⎤   ⎡U −U·M·V⎤
//	⎣  D⎦ → ⎣    V   ⎦   where A → U, M = Uᵀ·B and D − Mᵀ·M → V.
func invertRoot(k Matrix) (ok bool) {
	if k.Rows <= 32 {
		return invertSmallRoot(k)
	}
	h := (k.Rows/2 + 15) &^ 15
	rest := k.Rows - h
	a, b, d := k.View(0, 0, h, h), k.View(0, h, h, rest), k.View(h, h, rest, rest)
	if !invertRoot(a) {
		return false
	}
	m := MulUpper(b.T(), a).T()
	update := Gram(m)
	for i := range rest {
		floats.Sub(d.Row(i)[i:], update.Row(i)[i:])
	}
	if !invertRoot(d) {
		return false
	}
	b.Set(MulUpper(Mul(a, m), d).Scale(-1))
	return true
}

func invertSmallRoot(k Matrix) (ok bool) {
	_, ok = lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: k.Rows, Stride: k.stride, Data: k.data})
	return ok && lapack64.Trtri(blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: k.Rows, Stride: k.stride, Data: k.data})
}

// strips cuts [0, n) into strips and does each, in parallel if the work, in
// multiply-adds for each index, makes that worth while.
func strips(n, work int, do func(start, size int)) {
	const width = 96
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for start := 0; start < n; start += width {
		if size := min(width, n-start); n*work < 1<<23 {
			do(start, size)
		} else {
			group.Go(func() error { do(start, size); return nil })
		}
	}
	group.Wait()
}

// multiply sets c, which is zero, to a·b.
func multiply(c, a, b Matrix) {
	if c.Rows == 0 || c.Cols == 0 || a.Cols == 0 {
		return
	}
	g := func(m Matrix) blas64.General {
		return blas64.General{Rows: m.Rows, Cols: m.Cols, Stride: m.stride, Data: m.data}
	}
	blas64.Gemm(blas.NoTrans, blas.NoTrans, 1, g(a), g(b), 0, g(c))
}

// Stack returns a matrix with copies of the given rows, of which there is at least one.
func Stack(rows [][]float64) Matrix {
	a := New(len(rows), len(rows[0]))
	for i, row := range rows {
		copy(a.Row(i), row)
	}
	return a
}
