package regress

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
)

// smooth looks for noise in new runs, whose design is phi. If the error has
// stalled, and a few large coefficients predict them better than the whole fit
// does, the prior starts again from those, and takes what they leave for noise.
//
// While runs are few, a noisy model is best interpolated. Its noise then settles
// in a long tail of small variances, and no gradual revision moves it out again.
func (l *learner) smooth(phi linalg.Matrix, values [][]float64) {
	whole, n := l.meanMiss(phi, l.coefficients, values), float64(l.z.Rows)
	// Four batches ago there were half the runs.
	stalled := l.missed[0] > 0 && whole > 0.3*max(l.missed[0], l.missed[1])
	l.missed = [4]float64(append(l.missed[1:], whole))
	if whole < l.seenNoise { // there is less noise than was thought, and perhaps none
		l.seenNoise = whole * whole / l.seenNoise
	}
	if !stalled {
		return
	}

	// Noise gives few coefficients more energy than this. The others count as all but zero.
	threshold := math.Log(float64(len(l.terms))) * whole / (2 * n)
	large, energy, known := l.coefficients.Clone(), l.coefficients.Energies(), slices.Clone(l.post.known[:len(l.terms)])
	var kept float64
	for i := 1; i < len(energy); i++ {
		if energy[i] > threshold {
			known[i], kept = 1, kept+1
		} else {
			clear(large.Row(i))
			energy[i] = 1e-4 * threshold * known[i]
		}
	}
	// Noise is no larger than the misses of any batch, but for chance.
	left := l.meanMiss(phi, large, values)
	if !(left < min(0.75*whole, 2*slices.Min(l.missed[:])) && 3*kept < floats.Sum(l.post.known)) {
		return
	}

	l.seenNoise, l.trend, l.heredity = left, l.trend.forget(), &heredity{terms: len(l.terms)}
	var expected []float64
	for range 10 {
		expected = l.trend.fit(l.terms[1:], energy[1:], known[1:])
	}
	for i, v := range expected {
		l.variances[i+1] = max(min(v, threshold), energy[i+1])
	}
	for i := range l.accuracy {
		l.accuracy[i].flattery = 0
	}
}

// meanMiss is the mean squared error, in units of z, of the terms' coefficients c at some runs.
func (l *learner) meanMiss(phi, c linalg.Matrix, values [][]float64) (squared float64) {
	z := linalg.TMul(phi.View(0, 0, c.Rows, phi.Cols), c)
	for i, r := range l.responses {
		if r.scale > 0 {
			squared += l.part(z, i).Add(-1, r.scores(values)).Energy()
		}
	}
	return squared / float64(len(values)*len(l.blocks))
}
