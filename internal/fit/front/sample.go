package front

import (
	"github.com/opgen/opgen/internal/fit/greedy"
	"github.com/opgen/opgen/internal/linalg"
)

// A lattice is all pairs of some places and some runs. A function on it is a
// matrix with a row for each place.
type lattice struct {
	inputs, places greedy.Table
	scales         []float64 // of the values at each place
}

// factors returns the two factors of each term: at the runs, and at the places.
func (l lattice) factors(terms []term) (inputs, places linalg.Matrix) {
	var first, second []string
	for _, t := range terms {
		first, second = append(first, t.degrees[:len(l.inputs)]), append(second, t.degrees[len(l.inputs):])
	}
	return l.inputs.Products(first), l.places.Products(second)
}

// A sample is the values on a lattice, and the trend that is free at each place.
type sample struct {
	lattice
	values linalg.Matrix
	trend  linalg.Matrix // runs × terms, with orthonormal columns
}

// detrended takes the trend out of a function, in place.
func (s sample) detrended(f linalg.Matrix) linalg.Matrix {
	return f.Add(-1, linalg.MulT(linalg.Mul(f, s.trend), s.trend))
}

// remainder returns what the fronts leave of the values.
func (s sample) remainder(m model) linalg.Matrix {
	f, _ := m.evaluate(s.lattice, false)
	return f.Scale(-1).Add(1, s.values)
}

// residuals returns what the best trend leaves of that.
func (s sample) residuals(m model) linalg.Matrix { return s.detrended(s.remainder(m)) }
