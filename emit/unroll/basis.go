package unroll

import (
	"math"

	"github.com/opgen/opgen/emit/rounding"
	"github.com/opgen/opgen/surrogate"
)

// A basis is the monic polynomials q_k in which one coordinate is written:
//
//	q_{k+1} = (y − a[k])·q_k − b[k]·q_{k−1},  q_0 = 1.
//
// Either they are the coordinate's own orthogonal polynomials, rescaled, or a
// and b are nil and they are the powers of y. A power costs one operation
// instead of three or four, but sums of high powers cancel and so round worse.
type basis struct {
	a, b []float64

	// expansion[k][m] is the coefficient of q_m in the orthonormal p_k.
	expansion [][]float64

	// size[k] is Σ_m |expansion[k][m]| · max |q_m| on [−1, 1], to which the
	// rounding in a multiple of p_k is proportional.
	size []float64
}

func (b *basis) powers() bool { return b.a == nil }

// monic returns the orthonormal basis up to a degree, with its scale factors
// left to the coefficients.
func monic(orthonormal surrogate.Basis, degree int) *basis {
	m := &basis{a: []float64{}, expansion: [][]float64{{1}}, size: rounding.Peaks(orthonormal, degree)}
	lead, behind := 1.0, 0.0
	for k := range degree {
		alpha, beta := orthonormal.Recurrence(k)
		m.a, m.b = append(m.a, alpha), append(m.b, behind*behind)
		lead, behind = lead/beta, beta
		m.expansion = append(m.expansion, append(make([]float64, k+1), lead))
	}
	return m
}

// powers returns the powers of y up to a degree.
func powers(orthonormal surrogate.Basis, degree int) *basis {
	m := &basis{expansion: [][]float64{{1}}, size: []float64{1}}
	var behind []float64 // B[k−1] · p_{k−1}
	for k := range degree {
		alpha, beta := orthonormal.Recurrence(k)
		p := m.expansion[k]
		next, size := append([]float64{0}, p...), 0.0
		for i, c := range behind {
			next[i] -= c
		}
		behind = nil
		for i, c := range p {
			next[i] -= float64(alpha * c)
			behind = append(behind, float64(beta*c))
		}
		for i := range next {
			next[i] /= beta
			size += math.Abs(next[i])
		}
		m.expansion, m.size = append(m.expansion, next), append(m.size, size)
	}
	return m
}
