package kernel

import (
	"github.com/opgen/opgen/internal/fit/dataset"
	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/surrogate"
)

const highestTrend = 3 // total degree

// A trend is the polynomial under a kernel sum.
type trend struct {
	indices   []surrogate.Index
	design    linalg.Matrix // runs × terms
	residuals linalg.Matrix // of least squares
}

// newTrend returns the terms up to the total degree that least squares favours.
func newTrend(set *dataset.Set, z linalg.Matrix) (best trend) {
	const (
		mostTerms   = 120
		runsPerTerm = 8
		gain        = 0.9 // of the error, that more terms must reach
	)
	var least float64
	for degree := range highestTrend + 1 {
		t := trend{indices: set.Indices(degree, min(z.Rows/runsPerTerm, mostTerms), func(j int) int { return set.Levels[j] })}
		if t.indices == nil {
			break
		}
		t.design = set.Design(t.indices, degree, set.Points).T()
		root := inverseGramRoot(t.design)
		const undetermined = 1e6 // a mean leverage over the ranges
		if root.Energy() > undetermined {
			break
		}
		basis := linalg.Mul(t.design, root)
		t.residuals = z.Clone().AddMul(-1, basis, linalg.TMul(basis, z))
		// Generalised cross-validation.
		if err := rms(t.residuals) / float64(z.Rows-len(t.indices)); degree == 0 || err < gain*least {
			best, least = t, err
		}
	}
	return best
}

// inverseGramRoot returns the U for which a·U has orthonormal columns.
func inverseGramRoot(a linalg.Matrix) linalg.Matrix {
	root, _ := linalg.InverseRoot(linalg.Gram(a), 1e-15*a.Energy()/float64(a.Cols))
	return root
}
