package tabular

import (
	"sort"

	"github.com/opgen/opgen/internal/fit/dataset"
	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/surrogate"
)

// maxProjected is the most coordinates in which a projection has degrees enough.
const maxProjected = 6

// A projection is the polynomial nearest to a sum over the rows i of
//
//	weights[i] · Π_j g_ij(y_j).
//
// The terms are products over the coordinates too, so each coefficient takes
// only integrals in one variable.
type projection struct {
	indices      []surrogate.Index
	coefficients linalg.Matrix
	atRows       linalg.Matrix // its values
}

// project is given g, which fills in g_ij(y) for all rows i, where j is the
// varying coordinate of the given place.
func (t *table) project(weights linalg.Matrix, g func(values []float64, place int, y float64)) projection {
	const maxTerms, maxCoefficients = 10_000, 4_000_000
	most := max(min(maxTerms, maxCoefficients/weights.Cols), 1)
	upTo := func(degree int) []surrogate.Index {
		return t.Indices(degree, most, func(int) int { return dataset.MaxDegree + 1 })
	}
	degree := sort.Search(dataset.MaxDegree, func(degree int) bool { return upTo(degree+1) == nil })

	integrals := make([]linalg.Matrix, len(t.Coordinates))
	for place, j := range t.Varying {
		nodes, masses := t.Coordinates[j].Distribution.Quadrature()
		values := linalg.New(len(nodes), weights.Rows)
		for q, x := range nodes {
			g(values.Row(q), place, t.Coordinates[j].Map.Apply(x))
		}
		integrals[j] = linalg.Mul(t.Basis(j, degree, nodes), values.ScaleRows(masses))
	}
	p := projection{indices: upTo(degree)}
	p.coefficients = linalg.Mul(t.Products(p.indices, integrals, weights.Rows), weights)
	p.atRows = linalg.TMul(t.Design(p.indices, degree, t.Points), p.coefficients)
	return p
}
