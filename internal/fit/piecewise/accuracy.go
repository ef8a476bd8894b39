package piecewise

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/internal/fit/dataset"
	"github.com/opgen/opgen/internal/linalg"
)

// An assessment is what is known of a block's error, over the inputs' distribution.
type assessment struct {
	latest  block // the fit to all the runs, from which the search goes on
	offered block // the same or, while runs have yet to confirm that one, an earlier fit

	expected float64   // the root mean square error that the models themselves expect
	optimism float64   // the logarithm of the factor by which such figures have fallen short
	error    float64   // the estimate
	jumps    float64   // the factor of [block.untested] in the variances; 0 without a jump
	spreads  []float64 // of each value
}

func (a assessment) relative() float64 {
	const most = 2
	if spread := floats.Norm(a.spreads, 2); a.error < most*spread {
		return a.error / spread
	}
	return most
}

// variances returns the square of the error that the models expect at each point, in the latest one's unit.
func (a assessment) variances(points [][]float64) []float64 {
	variances := a.latest.variances(points)
	if a.jumps > 0 {
		floats.AddScaled(variances, a.jumps, a.latest.untested(points))
	}
	if &a.offered[0] != &a.latest[0] {
		floats.Add(variances, a.latest.misses(points, a.offered.values(points)))
	}
	return variances
}

// deviations returns the error to expect at each point.
func (a assessment) deviations(points [][]float64) []float64 {
	deviations := a.variances(points)
	for i, v := range deviations {
		deviations[i] = math.Sqrt(v) * a.latest.unit() * a.error / a.expected
	}
	return deviations
}

// next assesses a new fit, given the runs that only it has seen.
//
// A tree has chosen its own terms, and knows nothing of a piece that no run has met.
// So its own figure is corrected by how the last fit fared: on the new runs, and
// by how far they have moved it.
func (a assessment) next(set *dataset.Set, now block, points, values [][]float64) assessment {
	const (
		rise, fall  = 0.8, 0.3 // shares of a change in the optimism that are taken at once
		progress    = 5        // the most by which an error is believed to fall before runs confirm it
		unexplained = 5        // a move that is so many times the last fit's error is not believed either
		beside      = 0.4      // the variance beside the jumps, over all the rest

		// A jump's error is the root of the share that is misplaced, which a usual batch about halves.
		// So a figure that falls faster is raised, up to the factor by which such figures scatter.
		jumpProgress, scatter = 1.5, 4
	)
	reference, weights := now.focus(set.Reference())
	rms := func(b block, squares, weights []float64) float64 {
		return math.Sqrt(stat.Mean(squares, weights))*b.unit() + 1e-300
	}
	predicted := now.values(reference)
	n := assessment{latest: now, offered: now, optimism: a.optimism}
	for _, column := range linalg.Stack(predicted).Scale(1 / now.unit()).T().Slices() {
		n.spreads = append(n.spreads, stat.PopStdDev(column, weights)*now.unit())
	}
	variances := now.variances(reference)
	if !set.Table { // whose rows cannot be aimed
		if untested := now.untested(reference); floats.Max(untested) > 0 {
			n.jumps = beside * stat.Mean(variances, weights) / (stat.Mean(untested, weights) + 1e-300)
			floats.AddScaled(variances, n.jumps, untested)
		}
	}
	n.expected = rms(now, variances, weights)
	if n.error = n.expected; a.offered == nil {
		return n
	}

	// One run of a short batch must not stand for more than one of a usual batch would.
	usual := dataset.UsualBatch * float64(len(set.Points))
	missing := max(usual-float64(len(points)), 0)
	shares := append(set.Shares(a.variances(points), math.Pow(a.expected/a.latest.unit(), 2)), missing)
	forecast := rms(a.offered, append(a.offered.misses(points, values), math.Pow(a.error/a.offered.unit(), 2)), shares)
	moved := rms(a.offered, a.offered.misses(reference, predicted), weights)
	if tested := max(forecast, a.error); moved > unexplained*tested && a.offered.structured() {
		n.offered, n.spreads, n.error = a.offered, a.spreads, moved/unexplained
		n.expected = rms(now, n.variances(reference), weights)
		return n
	}
	was := max(forecast, moved)
	if change := min(max(math.Log(was/a.expected), -1), 10) - a.optimism; change > 0 {
		n.optimism += rise * change
	} else {
		n.optimism += fall * change
	}
	n.error = max(min(n.expected*math.Exp(n.optimism), max(was, n.expected)), was/progress)
	if n.jumps > 0 {
		n.error = max(n.error, min(a.error/math.Pow(jumpProgress, float64(len(points))/usual), scatter*n.error))
	}
	return n
}
