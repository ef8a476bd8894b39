package compress

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/opgen/opgen/runtime"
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

// pad cuts v, or extends it with zeros, to the length n.
func pad(v []float64, n int) []float64 {
	return append(slices.Clip(v), make([]float64, max(n-len(v), 0))...)[:n]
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

// view shows a dense matrix, or the transpose of one, to the runtime's kernels.
func view(a mat.Matrix) runtime.View {
	if t, ok := a.(mat.Transpose); ok {
		return view(t.Matrix).T()
	}
	raw := a.(*mat.Dense).RawMatrix()
	return runtime.NewView(raw.Data, raw.Rows, raw.Cols, raw.Stride)
}

func product(a, b mat.Matrix) *mat.Dense {
	rows, _ := a.Dims()
	_, cols := b.Dims()
	c := mat.NewDense(rows, cols, nil)
	runtime.MatMul(view(c), view(a), view(b))
	return c
}

// subtractProduct sets c to c − a·b.
func subtractProduct(c, a, b *mat.Dense) { runtime.MatMulAdd(view(c), -1, view(a), view(b)) }
