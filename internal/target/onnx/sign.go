package onnx

import (
	"math"
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// signs returns the outputs' values v, clamped to the signs that they keep.
func (g *graph) signs(v vector, s *surrogate.Surrogate) vector {
	var signs, lo, hi []float64
	for i := range s.Outputs {
		out := &s.Outputs[i]
		for range out.Size() {
			signs, lo, hi = append(signs, out.Sign), append(lo, out.Clamp(math.Inf(-1))), append(hi, out.Clamp(math.Inf(1)))
		}
	}
	switch least, most := slices.Min(signs), slices.Max(signs); {
	case least == 0 && most == 0:
		return v
	case least == 1:
		return g.apply("Relu", v)
	case g.dense && !decoded(s):
		return g.signLayer(v, signs)
	}
	return g.combine("Min", g.combine("Max", v, g.like(v, lo...)), g.like(v, hi...))
}

// signLayer clamps with Gemm and Relu alone. Of v = Relu(v) − Relu(−v) it keeps
// the parts that each value's sign allows.
func (g *graph) signLayer(v vector, signs []float64) vector {
	split, join := surrogate.Matrix{Cols: len(signs)}, surrogate.Matrix{Rows: make([]surrogate.Row, len(signs))}
	for i, sign := range signs {
		for _, part := range []float64{1, -1} {
			if row := &join.Rows[i]; part != -sign {
				row.Columns, row.Values = append(row.Columns, int32(len(split.Rows))), append(row.Values, part)
				split.Rows = append(split.Rows, surrogate.Row{Columns: []int32{int32(i)}, Values: []float64{part}})
			}
		}
	}
	join.Cols = len(split.Rows)
	return g.affine(g.apply("Relu", g.affine(v, split, nil)), join, nil)
}
