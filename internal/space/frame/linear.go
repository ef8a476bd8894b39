package frame

import (
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// plain returns the stage that is a matrix by itself.
func plain(m surrogate.Matrix) surrogate.Kronecker {
	return surrogate.Kronecker{Outer: 1, Inner: 1, Matrix: m}
}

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
