package compress

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/internal/fit"
	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/surrogate"
)

// Round shortens b's numbers to as few decimal digits as keep it within
// allowance, in the sense of [Block], and changes nothing else but to drop
// trailing zeros from the terms. It ignores a link.
func Round(b fit.Block, allowance float64) fit.Block {
	return round(b, allowance*split(b).spread)
}

// round is Round for an absolute error.
func round(b fit.Block, limit float64) fit.Block {
	result := fit.Block{Polynomial: surrogate.Polynomial{Link: b.Link}}
	count, norms := len(b.Offset), make([]float64, b.Rank())
	for _, t := range b.Terms {
		count += len(t.Coefficients)
	}
	for j := range norms {
		norms[j] = 1
		if b.Modes != nil {
			norms[j] = floats.Norm(b.Modes[j], 2)
		}
	}
	// Modes, offset and coefficients each get a third, as their errors may add up.
	if b.Modes != nil || b.Offset != nil {
		limit /= 3
	}
	step := 2 * limit / math.Sqrt(float64(count)) // no number moves by more than half of it
	result.Offset = roundAll(b.Offset, step)
	for _, t := range b.Terms {
		row := make([]float64, len(t.Coefficients))
		for j, c := range t.Coefficients {
			row[j] = decimal.Within(c, step/norms[j])
		}
		for len(row) > 0 && row[len(row)-1] == 0 {
			row = row[:len(row)-1]
		}
		if len(row) > 0 {
			result.Terms = append(result.Terms, surrogate.Term{Index: t.Index, Coefficients: row})
		}
	}
	if len(result.Terms) == 0 {
		result.Terms = []surrogate.Term{{Coefficients: []float64{0}}}
	}
	if b.Modes != nil {
		result.Modes = roundModes(b.Modes[:result.Rank()], result.Terms, limit)
	}
	return result
}

// roundModes rounds each mode the more coarsely the less the terms use it.
func roundModes(modes []surrogate.Vector, terms []surrogate.Term, limit float64) []surrogate.Vector {
	if limit == 0 {
		return modes
	}
	rows := make([][]float64, len(terms))
	for i, t := range terms {
		rows[i] = t.Coefficients
	}
	coefficients := linalg.Stack(rows).Scale(1 / limit)
	gram := linalg.TMul(coefficients, coefficients)

	// The first step is right if the rounding errors are independent.
	rounded := make([]surrogate.Vector, len(modes))
	for step := math.Sqrt(12 / float64(len(modes)*len(modes[0]))); ; step /= 2 {
		change := linalg.Stack(modes)
		for j, mode := range modes {
			rounded[j] = roundAll(mode, min(step/math.Sqrt(gram.Row(j)[j]), floats.Norm(mode, math.Inf(1))/100))
			floats.Sub(change.Row(j), rounded[j])
		}
		// ‖coefficients · change‖² is the inner product of their Gram matrices.
		var moved float64
		for j, overlap := range linalg.MulT(change, change).Slices() {
			moved += floats.Dot(overlap, gram.Row(j))
		}
		if moved <= 1 {
			return rounded
		}
	}
}

func roundAll(v []float64, step float64) []float64 {
	rounded := slices.Clone(v)
	for i, x := range v {
		rounded[i] = decimal.Within(x, step)
	}
	return rounded
}
