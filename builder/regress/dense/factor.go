package dense

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// InverseRoot returns the upper triangular U for which U·Uᵀ is the inverse of
// k + shift·I. It reads only k's upper triangle. If that matrix is not positive
// definite to working precision, it raises the shift tenfold until it is.
// The shift must be positive, and k finite.
func InverseRoot(k Matrix, shift float64) (u Matrix, used float64) {
	for ; ; shift *= 10 {
		u = k.Clone()
		for i := range u.Rows {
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
	m := TMul(a, b)
	d.AddGram(-1, m)
	if !invertRoot(d) {
		return false
	}
	k.View(h, 0, rest, h).Scale(0)
	b.Set(MulUpper(Mul(a, m), d).Scale(-1))
	return true
}

func invertSmallRoot(k Matrix) (ok bool) {
	for i := range k.Rows {
		clear(k.Row(i)[:i])
	}
	_, ok = lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: k.Rows, Stride: k.stride, Data: k.data})
	return ok && lapack64.Trtri(blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: k.Rows, Stride: k.stride, Data: k.data})
}

// Eigenvectors returns the eigenvectors of a symmetric matrix in columns, by
// falling eigenvalue. It reads only the upper triangle.
func Eigenvectors(k Matrix) Matrix {
	var eigen mat.EigenSym
	v := New(k.Rows, k.Rows)
	if eigen.Factorize(mat.NewSymDense(k.Rows, k.Clone().Scale(-1).data), true) {
		eigen.VectorsTo(mat.NewDense(v.Rows, v.Cols, v.data))
	}
	return v
}
