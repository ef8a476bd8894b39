package dataset

import (
	"slices"

	"github.com/opgen/opgen/internal/fit/sample"
)

// referenceSize points show a root mean square to a few percent, and stay cheap.
const referenceSize = 2000

// Reference returns a weighted sample of the points that matter: some of a table's
// rows, or else a [Set.Sample].
func (s *Set) Reference() (points [][]float64, weights []float64) {
	if s.Table {
		for i := 0; i < len(s.Points); i += 1 + len(s.Points)/(2*referenceSize) {
			points, weights = append(points, s.Points[i]), append(weights, 1)
		}
		return points, weights
	}
	if points, weights = s.Sample(referenceSize, sample.Reference); len(points) < 2 {
		return s.Points, slices.Repeat([]float64{1}, len(s.Points))
	}
	return points, weights
}

// Sample returns those of n weighted points at which the model is expected to
// work. They change as the runs grow.
func (s *Set) Sample(n int, stream sample.Stream) (points [][]float64, weights []float64) {
	all, shares := sample.Weighted(s.Distributions, n, s.Seed+uint64(len(s.Points))<<32, stream)
	for i, x := range all {
		if s.Works == nil || s.Works(x) {
			points, weights = append(points, x), append(weights, shares[i])
		}
	}
	return points, weights
}

// UsualBatch is about the share of the runs that come with each batch.
const UsualBatch = 0.12

// Exploring is the share of a batch that is spread evenly. The rest is drawn in
// proportion to the square of the error that a fit expects.
const Exploring = 0.25

// Shares returns the weights that make new runs a fair sample, given the squared
// error that was expected at each, and its mean over the reference.
func (s *Set) Shares(expected []float64, mean float64) []float64 {
	shares := slices.Repeat([]float64{1}, len(expected))
	for i, v := range expected {
		if !s.Table && mean > 0 {
			shares[i] = 1 / (Exploring + (1-Exploring)*min(v/mean, 1e12))
		}
	}
	return shares
}

// Pick returns the rows at the given places.
func Pick(rows [][]float64, places []int) [][]float64 {
	picked := make([][]float64, len(places))
	for k, i := range places {
		picked[k] = rows[i]
	}
	return picked
}
