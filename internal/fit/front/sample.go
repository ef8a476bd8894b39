package front

import (
	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/surrogate"
)

// highestDegree is that of a front's polynomials in one variable.
const highestDegree = 16

// A table has the Legendre polynomials of some variables at some points: a matrix
// for each variable, with a row for each degree.
type table []linalg.Matrix

// newTable takes points in [−1, 1].
func newTable(points [][]float64) (t table) {
	for j := range points[0] {
		values := linalg.New(len(points), highestDegree+1)
		for i, x := range points {
			surrogate.Basis{}.Values(values.Row(i), x[j])
		}
		t = append(t, values.T())
	}
	return t
}

func (t table) size() int { return t[0].Cols }

// products returns a row for each list of degrees, one in each variable.
func (t table) products(degrees []string) linalg.Matrix {
	products := linalg.New(len(degrees), t.size())
	for i, own := range degrees {
		row := products.Row(i)
		copy(row, t[0].Row(int(own[0])))
		for j := 1; j < len(t); j++ {
			if own[j] > 0 {
				floats.Mul(row, t[j].Row(int(own[j])))
			}
		}
	}
	return products
}

// A lattice is all pairs of some places and some runs. A function on it is a
// matrix with a row for each place.
type lattice struct {
	inputs, places table
	scales         []float64 // of the values at each place
}

// factors returns the two factors of each term: at the runs, and at the places.
func (l lattice) factors(terms []term) (inputs, places linalg.Matrix) {
	var first, second []string
	for _, t := range terms {
		first, second = append(first, t.degrees[:len(l.inputs)]), append(second, t.degrees[len(l.inputs):])
	}
	return l.inputs.products(first), l.places.products(second)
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
