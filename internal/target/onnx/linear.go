package onnx

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// What ONNX Runtime takes for a layer, in units of one dense float32 weight.
// The figures are a compromise between single points and batches.
const (
	doubleCost = 3       // for a dense float64 weight
	gatherCost = 64      // for a gathered weight
	groupCost  = 100_000 // for the operators of a group of rows
)

// affine returns m · v + bias. Rows of like length form a group. A group is
// gathered or, if that is no faster, multiplied densely with the other such.
func (g *graph) affine(v vector, m surrogate.Matrix, bias []float64) vector {
	groups := map[int][]int{}
	for r, row := range m.Rows {
		class := bits.Len(uint(max(len(row.Values)-1, 0) / 4))
		groups[class] = append(groups[class], r)
	}
	rowCost := v.size
	if g.element == elementDouble {
		rowCost *= doubleCost
	}
	var order, rest []int
	var parts []vector
	for _, class := range slices.Sorted(maps.Keys(groups)) {
		rows, length := groups[class], 1
		for _, r := range rows {
			length = max(length, len(m.Rows[r].Values))
		}
		if g.dense || len(rows)*(rowCost-length*gatherCost) <= groupCost {
			rest = append(rest, rows...)
			continue
		}
		v = g.transposed(v, true)
		order, parts = append(order, rows...), append(parts, g.gathered(v, m, bias, rows, length))
	}
	slices.Sort(rest)
	if len(parts) == 0 {
		return g.gemm(g.transposed(v, v.folded), m, bias, rest) // in rows, the runtime packs the weights once
	}
	if len(rest) > 0 {
		order, parts = append(order, rest...), append(parts, g.gemm(v, m, bias, rest))
	}
	v = g.concat(parts)
	if !slices.IsSorted(order) {
		v.places = make([]int, len(order))
		for place, r := range order {
			v.places[r] = place
		}
	}
	return v
}

// gathered returns some rows of m · v + bias, each padded to the same length.
func (g *graph) gathered(v vector, m surrogate.Matrix, bias []float64, rows []int, length int) vector {
	places, weights := make([]int64, length*len(rows)), make([]float64, length*len(rows))
	for i, r := range rows {
		for k, weight := range m.Rows[r].Values {
			places[k*len(rows)+i], weights[k*len(rows)+i] = int64(v.place(m.Rows[r].Column(k))), weight
		}
	}
	name := g.op("Gather", v.name, g.constant(elementInt64, places, length, len(rows)))
	name = g.op("Mul", name, g.floats(weights, length, len(rows), 1))
	name = g.op("ReduceSum", name, g.ints(0), intAttribute("keepdims", 0))
	if bias != nil {
		name = g.op("Add", name, g.like(v, pick(bias, rows)...).name)
	}
	return vector{name: name, size: len(rows), columns: true}
}

// gemm returns some rows of m · v + bias by a dense product.
func (g *graph) gemm(v vector, m surrogate.Matrix, bias []float64, rows []int) vector {
	weights := make([]float64, len(rows)*v.size)
	for i, r := range rows {
		for k, weight := range m.Rows[r].Values {
			weights[i*v.size+v.place(m.Rows[r].Column(k))] = weight
		}
	}
	matrix := g.floats(weights, len(rows), v.size)
	arguments, dims := []any{v.name, matrix, intAttribute("transB", 1)}, []int{len(rows)}
	if v.columns {
		arguments, dims = []any{matrix, v.name}, []int{len(rows), 1}
	}
	if bias != nil {
		arguments = append(arguments, g.floats(pick(bias, rows), dims...))
	}
	return vector{name: g.op("Gemm", arguments...), size: len(rows), columns: v.columns}
}

func pick(values []float64, positions []int) (picked []float64) {
	for _, i := range positions {
		picked = append(picked, values[i])
	}
	return picked
}

// linear applies each stage of l in turn.
func (g *graph) linear(v vector, l surrogate.Linear) vector {
	for _, s := range l {
		if v.size != s.In() {
			v = g.affine(v, selection(s.In(), 0, v.size), nil)
		}
		if s.Outer*s.Inner == 1 {
			v = g.affine(v, s.Matrix, nil)
			continue
		}
		// Bring the stage's axis to the front, and treat the others as part of the batch.
		swap := func(v vector, first, second, size int) vector {
			v = g.ordered(g.transposed(v, true))
			if s.Outer > 1 {
				v = g.apply("Transpose", g.apply("Reshape", v, g.ints(first, second, -1)), intsAttribute("perm", 1, 0, 2))
			}
			v.size = size
			return g.apply("Reshape", v, g.ints(size, -1))
		}
		v = swap(v, s.Outer, s.Cols, s.Cols)
		v.folded = true
		v = swap(g.affine(v, s.Matrix, nil), len(s.Rows), s.Outer, s.Out())
	}
	return v
}

// selection returns the matrix of so many rows that gives count entries, from
// first on, and then zeros.
func selection(rows, first, count int) surrogate.Matrix {
	m := surrogate.Matrix{Rows: make([]surrogate.Row, rows)}
	for r := range min(rows, count) {
		m.Rows[r] = surrogate.Row{Columns: []int32{int32(first + r)}, Values: []float64{1}}
	}
	return m
}
