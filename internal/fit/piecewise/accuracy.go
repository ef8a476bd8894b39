package piecewise

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/internal/fit/dataset"
	"github.com/opgen/opgen/internal/linalg"
)

// accuracy is what is known of a block's error, over the inputs' distribution.
type accuracy struct {
	expected float64   // the root mean square that the models themselves expect
	optimism float64   // the logarithm of the factor by which such figures have fallen short
	error    float64   // the estimate
	spreads  []float64 // of each value
}

func (a *accuracy) relative() float64 {
	if spread := floats.Norm(a.spreads, 2); a.error < 2*spread {
		return a.error / spread
	}
	return 2
}

// deviations returns the error to expect at each point.
func (a accuracy) deviations(b block) func(points [][]float64) []float64 {
	return func(points [][]float64) []float64 {
		deviations := b.variances(points)
		for i, v := range deviations {
			deviations[i] = math.Sqrt(v) * b.unit() * a.error / a.expected
		}
		return deviations
	}
}

var Rise, Fall, Progress = 0.8, 0.4, 10.0

// assess updates the accuracy for a new fit, given the one before and the runs that only the new one has seen.
//
// A tree has chosen its own terms, and knows nothing of a piece that no run has met.
// So its own figure is corrected by how the last one fared: on the new runs, and
// by how far they have moved the fit.
func (a *accuracy) assess(set *dataset.Set, earlier, now block, points, values [][]float64) {
	const (
		usualBatch = 0.12 // of the runs
	)
	reference, weights := now.focus(set.Reference())
	predicted := now.values(reference)
	a.spreads = nil
	for _, column := range linalg.Stack(predicted).Scale(1 / now.unit()).T().Slices() {
		a.spreads = append(a.spreads, stat.PopStdDev(column, weights)*now.unit())
	}
	expected := math.Sqrt(stat.Mean(now.variances(reference), weights))*now.unit() + 1e-300
	if earlier == nil || len(points) == 0 {
		a.expected, a.error = expected, expected*math.Exp(a.optimism)
		return
	}
	shares := set.Shares(earlier.variances(points), math.Pow(a.expected/earlier.unit(), 2))
	// One run of a short batch must not stand for more than one of a usual batch would.
	missing := max(usualBatch*float64(len(set.Points))-float64(len(points)), 0)
	misses := append(earlier.misses(points, values), math.Pow(a.error/earlier.unit(), 2))
	forecast := math.Sqrt(stat.Mean(misses, append(shares, missing))) * earlier.unit()
	moved := math.Sqrt(stat.Mean(earlier.misses(reference, predicted), weights)) * earlier.unit()
	was := max(forecast, moved)
	if change := min(max(math.Log(was/a.expected), -1), 10) - a.optimism; change > 0 {
		a.optimism += Rise * change
	} else {
		a.optimism += Fall * change
	}
	a.expected, a.error = expected, max(min(expected*math.Exp(a.optimism), max(was, expected)), was/Progress)
}
