package regress

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
)

// A sparse matrix X has entries[starts[i]:starts[i+1]] in row i.
type sparse struct {
	starts  []int
	entries []entry
}

type entry struct {
	column int
	value  float64
}

func (x *sparse) row(i int) []entry { return x.entries[x.starts[i]:x.starts[i+1]] }

// mul sets out to X·v.
func (x *sparse) mul(out, v []float64) {
	for i := range out {
		var sum float64
		for _, e := range x.row(i) {
			sum += e.value * v[e.column]
		}
		out[i] = sum
	}
}

// addMulT adds Xᵀ·v to out.
func (x *sparse) addMulT(out, v []float64) {
	for i, weight := range v {
		for _, e := range x.row(i) {
			out[e.column] += e.value * weight
		}
	}
}

// solve roughly solves (Xᵀ·diag(weights)·X + diag(ridge))·v = b, by conjugate
// gradients with a diagonal preconditioner.
func (x *sparse) solve(weights, ridge, b []float64) []float64 {
	diagonal := slices.Clone(ridge)
	for i, weight := range weights {
		for _, e := range x.row(i) {
			diagonal[e.column] += weight * e.value * e.value
		}
	}
	v, rows := make([]float64, len(b)), make([]float64, len(weights))
	apply := func(out, in []float64) {
		x.mul(rows, in)
		floats.Mul(rows, weights)
		x.addMulT(floats.MulTo(out, ridge, in), rows)
	}
	precondition := func(out, in []float64) { floats.DivTo(out, in, diagonal) }
	// A Newton step with a line search needs no more.
	const tolerance, steps = 1e-2, 20
	_ = linalg.ConjugateGradients(v, b, apply, precondition, tolerance, steps) // the last iterate will do
	return v
}
