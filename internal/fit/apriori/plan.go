package apriori

import (
	"math"
	"sort"
)

// leastRho is the T of (27), and also its free factor. It must exceed 1.
const leastRho = 1.5

// weights returns the ρ_j of (27), as p → 1/s. A coordinate's amplitude is
// w_j^s, so ρ_j ∝ w_j^(1−s). Coordinates with no declared amplitude have
// w_j = 1/j, counting only them.
func weights(dimension int, importance []float64, s float64) []float64 {
	rho := make([]float64, dimension)
	position := 0.0
	for j := range rho {
		var w float64
		if importance != nil && importance[j] > 0 {
			w = math.Pow(min(importance[j], 1), 1/s)
		} else {
			position++
			w = 1 / position
		}
		rho[j] = leastRho * math.Pow(w, 1-s)
	}
	return rho
}

// budget returns m_i = ⌈(n/i)^q⌉, capped by width: how many of an output's
// coefficients the ith of n terms feeds, counting from 1. The power q is that
// of Lemma 5.5 for the worst-case error, or Lemma 4.5 (ii) for the mean square.
func (o Options) budget(i, n, width int) int {
	if width == 1 {
		return 1
	}
	q := (o.S - 1) / o.T
	if o.MeanSquare {
		q = (2*o.S - 1) / (2 * o.T)
	}
	// The slack keeps a whole number from rounding up.
	return int(min(math.Ceil(math.Pow(float64(n)/float64(i), q)*(1-1e-12)), float64(width)))
}

// terms returns the largest n whose budgets, over all blocks, sum to at most
// Size, or 1 if there is none.
func (o Options) terms(blocks []int) int {
	exceeds := func(n int) bool {
		sum := 0
		for i := 1; i <= n && sum <= o.Size; i++ {
			for _, width := range blocks {
				sum += o.budget(i, n, width)
			}
		}
		return sum > o.Size
	}
	return max(sort.Search(o.Size+1, exceeds)-1, 1)
}
