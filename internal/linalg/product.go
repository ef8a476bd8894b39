package linalg

import (
	goruntime "runtime"
	"sync"

	"github.com/opgen/opgen/runtime"
)

// Mul returns a·b.
func Mul(a, b Matrix) Matrix {
	return New(a.Rows, b.Cols).AddMul(1, a, b)
}

// AddMul adds s·a·b to c, and returns c.
func (c Matrix) AddMul(s float64, a, b Matrix) Matrix {
	Strips(a.Rows, a.Cols*b.Cols, func(i, rows int) {
		runtime.MatMulAdd(c.rows(i, rows).view(), s, a.rows(i, rows).view(), b.view())
	})
	return c
}

// MulT returns a·bᵀ.
func MulT(a, b Matrix) Matrix {
	c := New(a.Rows, b.Rows)
	Strips(b.Rows, a.Rows*a.Cols, func(j, cols int) {
		runtime.MatMul(c.columns(j, cols).view(), a.view(), b.rows(j, cols).view().T())
	})
	return c
}

// TMul returns aᵀ·b.
func TMul(a, b Matrix) Matrix {
	c := New(a.Cols, b.Cols)
	Strips(a.Cols, b.Rows*b.Cols, func(i, rows int) {
		runtime.MatMul(c.rows(i, rows).view(), a.columns(i, rows).view().T(), b.view())
	})
	return c
}

// MulUpper returns a·u for an upper triangular u.
func MulUpper(a, u Matrix) Matrix {
	c := New(a.Rows, u.Cols)
	Strips(u.Cols, a.Rows*a.Cols/2, func(j, cols int) {
		runtime.MatMul(c.columns(j, cols).view(), a.columns(0, j+cols).view(), u.View(0, j, j+cols, cols).view())
	})
	return c
}

// Gram returns aᵀ·a on and above the diagonal. What lies below has no meaning.
func Gram(a Matrix) Matrix { return New(a.Cols, a.Cols).AddGram(1, a) }

// AddGram adds s times the [Gram] of a to c, and returns c.
func (c Matrix) AddGram(s float64, a Matrix) Matrix {
	Strips(a.Cols, a.Rows*a.Cols/2, func(j, cols int) {
		runtime.MatMulAdd(c.View(0, j, j+cols, cols).view(), s, a.columns(0, j+cols).view().T(), a.columns(j, cols).view())
	})
	return c
}

// Strips cuts [0, n) into strips and does each, in parallel if the work, in
// multiply-adds for each index, makes that worth while.
func Strips(n, work int, do func(start, size int)) {
	width := max(96, n/8&^31)
	var group sync.WaitGroup
	busy := make(chan struct{}, goruntime.GOMAXPROCS(0))
	for start := 0; start < n; start += width {
		if size := min(width, n-start); n*work < 1<<23 {
			do(start, size)
		} else {
			busy <- struct{}{}
			group.Go(func() { do(start, size); <-busy })
		}
	}
	group.Wait()
}

func (a Matrix) view() runtime.View { return runtime.NewView(a.data, a.Rows, a.Cols, a.stride) }

func (a Matrix) rows(i, count int) Matrix    { return a.View(i, 0, count, a.Cols) }
func (a Matrix) columns(j, count int) Matrix { return a.View(0, j, a.Rows, count) }
