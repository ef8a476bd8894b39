package dataset

import (
	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/surrogate"
)

// A Trend is the polynomial terms up to a total degree, fitted to some values by least squares.
type Trend struct {
	Indices   []surrogate.Index
	Design    linalg.Matrix // runs × terms
	Residuals linalg.Matrix
}

// Trend returns the trend of z, which has a row for each run, that generalised
// cross-validation favours within the limits.
func (s *Set) Trend(z linalg.Matrix, highestDegree, mostTerms int) (best Trend) {
	const gain = 0.9 // of the error, that more terms must reach
	var least float64
	for degree := range highestDegree + 1 {
		t, ok := s.trendOfDegree(z, degree, mostTerms)
		if !ok {
			break
		}
		if err := t.Residuals.RMS() / float64(z.Rows-len(t.Indices)); degree == 0 || err < gain*least {
			best, least = t, err
		}
	}
	return best
}

// trendOfDegree reports false if the terms are too many, or the runs do not determine them.
func (s *Set) trendOfDegree(z linalg.Matrix, degree, mostTerms int) (t Trend, ok bool) {
	const undetermined = 1e6 // a mean leverage over the ranges
	if t.Indices = s.Indices(degree, max(mostTerms, 1), func(j int) int { return s.Levels[j] }); t.Indices == nil {
		return t, false
	}
	t.Design = s.Design(t.Indices, degree, s.Points).T()
	root := linalg.InverseGramRoot(t.Design)
	basis := linalg.Mul(t.Design, root)
	t.Residuals = z.Clone().AddMul(-1, basis, linalg.TMul(basis, z))
	return t, root.Energy() < undetermined
}
