package main

import (
	"math"
	"slices"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/surrogate"
)

// rows returns the points of a table of 16 to 256 rows, or nil for a model that
// has no such table. Nothing can find a feature that lies between all the rows,
// so the models that hide one have none.
func rows(m models.Model, grid bool, seed int) [][]float64 {
	n, d := int(16*math.Pow(1.5, float64(seed%7))), len(m.Inputs)
	if d > 4 || m.Outputs > 3 || slices.Contains(harness.Names(models.Hidden), m.Name) {
		return nil
	}
	if !grid {
		return m.Points(n, uint64(seed))
	}
	levels := int(math.Round(math.Pow(float64(n), 1/float64(d))))
	if levels < 3 || slices.ContainsFunc(m.Inputs, func(law surrogate.Distribution) bool { return law.Kind != surrogate.Uniform }) {
		return nil
	}
	points := [][]float64{nil}
	for _, law := range m.Inputs {
		var longer [][]float64
		for _, point := range points {
			for i := range levels {
				longer = append(longer, append(slices.Clip(point), law.Quantile(float64(i)/float64(levels-1))))
			}
		}
		points = longer
	}
	return points
}
