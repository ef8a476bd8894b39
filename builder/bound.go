package builder

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"
)

// misses are one output's relative errors at weighted points.
type misses struct{ errors, weights []float64 }

// shares returns each point's error, scaled so that the squares sum to the mean square.
func (m misses) shares() []float64 {
	shares, total := make([]float64, len(m.errors)), floats.Sum(m.weights)
	for i, e := range m.errors {
		shares[i] = e * math.Sqrt(m.weights[i]/cmp.Or(total, 1))
	}
	return shares
}

func (m misses) rms() float64 { return floats.Norm(m.shares(), 2) }

// kurtosis is E e⁴ / (E e²)² of the weighted errors, which is 3 for a normal law.
func (m misses) kurtosis() (k float64) {
	scale := m.rms()
	for _, share := range m.shares() {
		if share > 0 {
			k += math.Pow(share/scale, 4) * float64(len(m.errors))
		}
	}
	return k
}

// heavyTailed reports whether a few errors carry the sum of squares, so that
// more points would tighten the bound a good deal.
func (m misses) heavyTailed() bool { return m.kurtosis() > 6 }

// upperBound is a 95% upper confidence bound on the root mean square error,
// given also the method's own estimate of it.
//
// A small sample usually misses the largest errors, and then its own variance
// is too small as well. The factor therefore assumes heavy tails unless the
// sample shows heavier ones still. An estimate above the sample's figure is
// further evidence of something missed, and counts as much as priorRuns points.
func (m misses) upperBound(estimate float64) float64 {
	const (
		leastKurtosis = 20
		priorRuns     = 100
	)
	n, measured := float64(len(m.errors)), m.rms()
	if measured == 0 {
		return 0
	}
	blended := measured * math.Pow(max(estimate/measured, 1), priorRuns/(priorRuns+n))
	return blended * (1 + math.Sqrt(max(m.kurtosis(), leastKurtosis)/n))
}

// combine bounds the error of a fit that compression has moved by loss. The
// two errors are nearly orthogonal; this allows them a correlation of ½.
func combine(fit, loss float64) float64 { return sum(fit, loss, 0.5) }

// sum is the size of the sum of two errors that have the given correlation.
func sum(a, b, correlation float64) float64 {
	return math.Sqrt(max(a*a+2*correlation*a*b+b*b, 0))
}

// correlation is that of two errors whose sum has the given size.
func correlation(a, b, sum float64) float64 {
	if a*b == 0 {
		return 0
	}
	return min(max((sum*sum-a*a-b*b)/(2*a*b), -1), 1)
}
