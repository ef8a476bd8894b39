package compress

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
)

// stack copies rows into a matrix, padded with zeros.
func stack[Row ~[]float64](rows []Row) *mat.Dense {
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	a := mat.NewDense(len(rows), width, nil)
	for i, row := range rows {
		copy(a.RawRowView(i), row)
	}
	return a
}

// rowsOf returns views of a's rows.
func rowsOf(a *mat.Dense) [][]float64 {
	rows := make([][]float64, a.RawMatrix().Rows)
	for i := range rows {
		rows[i] = a.RawRowView(i)
	}
	return rows
}

// columnEnergies returns the sum of squares of each column.
func columnEnergies(a *mat.Dense) []float64 {
	energies := make([]float64, a.RawMatrix().Cols)
	for _, row := range rowsOf(a) {
		for j, v := range row {
			energies[j] += v * v
		}
	}
	return energies
}

func product(a, b mat.Matrix) *mat.Dense {
	var c mat.Dense
	c.Mul(a, b)
	return &c
}

// subtractProduct sets c to c − a·b.
func subtractProduct(c, a, b *mat.Dense) {
	blas64.Gemm(blas.NoTrans, blas.NoTrans, -1, a.RawMatrix(), b.RawMatrix(), 1, c.RawMatrix())
}
