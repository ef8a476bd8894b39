package frame

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/opgen/opgen/runtime"
	"github.com/opgen/opgen/surrogate"
)

// plain returns the stage that is a matrix by itself.
func plain(m surrogate.Matrix) surrogate.Stage { return surrogate.Stage{Outer: 1, Inner: 1, Matrix: m} }

// put appends an entry to a row, which stays dense for as long as it can.
func put(r *surrogate.Row, column int, value float64) {
	if r.Columns == nil && column != len(r.Values) {
		for k := range r.Values {
			r.Columns = append(r.Columns, int32(k))
		}
		r.Columns = append(r.Columns, int32(column))
	} else if r.Columns != nil {
		r.Columns = append(r.Columns, int32(column))
	}
	r.Values = append(r.Values, value)
}

func transposeMatrix(m surrogate.Matrix) surrogate.Matrix {
	t := surrogate.Matrix{Cols: len(m.Rows), Rows: make([]surrogate.Row, m.Cols)}
	for i, row := range m.Rows {
		for k, value := range row.Values {
			put(&t.Rows[row.Column(k)], i, value)
		}
	}
	return t
}

func transpose(l surrogate.Linear) (t surrogate.Linear) {
	for _, s := range slices.Backward(l) {
		s.Matrix = transposeMatrix(s.Matrix)
		t = append(t, s)
	}
	return t
}

// denseRows returns the matrix that shares the given rows.
func denseRows(rows [][]float64) surrogate.Matrix {
	m := surrogate.Matrix{Cols: len(rows[0])}
	for _, values := range rows {
		m.Rows = append(m.Rows, surrogate.Row{Values: values})
	}
	return m
}

// stack copies rows into a matrix.
func stack(rows [][]float64) *mat.Dense {
	return mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...))
}

// product returns the rows of a·b, where b is dense or a transpose.
func product(a *mat.Dense, b mat.Matrix) [][]float64 {
	view := func(m mat.Matrix) runtime.View {
		raw := m.(*mat.Dense).RawMatrix()
		return runtime.NewView(raw.Data, raw.Rows, raw.Cols, raw.Stride)
	}
	_, cols := b.Dims()
	p := mat.NewDense(a.RawMatrix().Rows, cols, nil)
	if t, ok := b.(mat.Transpose); ok {
		runtime.MatMul(view(p), view(a), view(t.Matrix).T())
	} else {
		runtime.MatMul(view(p), view(a), view(b))
	}
	return slices.Collect(slices.Chunk(p.RawMatrix().Data, cols))
}
