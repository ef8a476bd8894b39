package tabular

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Outliers returns the few rows, if any, that a fit misses far more than all others,
// the worst first, given its error at each relative to the spread.
func Outliers(errors []float64) (rows []int) {
	const most, factor, rounding = 3, 12, 1e-6
	sorted, order := slices.Clone(errors), make([]int, len(errors))
	floats.Argsort(sorted, order)
	// A model that is merely hard has many large errors, not a few alone.
	others := sorted[max(len(sorted)-most-1, 0)]
	for i := len(sorted) - 1; i >= 0 && sorted[i] > max(factor*others, rounding); i-- {
		rows = append(rows, order[i])
	}
	return rows
}
