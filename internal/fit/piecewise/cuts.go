package piecewise

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/internal/linalg"
)

// A cut is a surface g = 0, on whose positive side the node seems to lack a
// feature: that function of g, times the height.
type cut struct {
	g      *polynomial
	values []float64 // of g, at the rows
	height float64
	gain   float64
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

const startsOfMove = 4

// cuts returns the cuts at which a feature would best mend the model, each in another direction.
func (s site) cuts(feature func(g float64) float64) (best []cut) {
	const negligible, fewestRows = 1e-3, 4 // as an adjoint; that a node must govern
	// Of those rows, the share below each level. The last stands for the level 0, where a known boundary lies.
	shares := []float64{0.01, 0.025, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.975, 0.99, 0}
	adjoints := s.trace().adjoints
	governs := make([]float64, len(adjoints))
	for i, a := range adjoints {
		governs[i] = indicator(math.Abs(a) > negligible)
	}
	if floats.Sum(governs) < fewestRows {
		return nil
	}
	directions := s.directions()
	features, levels, scales := linalg.New(len(directions)*len(shares), len(adjoints)), []float64{}, []float64{}
	for k, g := range directions {
		values, _ := g.evaluate(s.design)
		spread := stat.PopStdDev(values, governs) + 1e-300
		var sorted []float64
		for i, v := range values {
			if governs[i] > 0 {
				sorted = append(sorted, v)
			}
		}
		slices.Sort(sorted)
		for l, share := range shares {
			place := int(share * float64(len(sorted)-1))
			level := (sorted[place] + sorted[place+1]) / 2
			if l == len(shares)-1 {
				below, _ := slices.BinarySearch(sorted, 0)
				level, share = 0, float64(below)/float64(len(sorted))
			}
			side := math.Copysign(1/spread, share-0.5)
			levels, scales = append(levels, level), append(scales, side)
			row := features.Row(k*len(shares) + l)
			for i, v := range values {
				row[i] = adjoints[i] * feature(side*(v-level))
			}
		}
	}
	q := s.project(s.posterior, features)
	for k, g := range directions {
		top := k * len(shares)
		for l := range shares {
			if q.gain(k*len(shares)+l) > q.gain(top) {
				top = k*len(shares) + l
			}
		}
		g.plus(constant(-levels[top]), 1).scale(scales[top])
		g.loosen(len(s.laws))
		values, _ := g.evaluate(s.design)
		best = append(best, cut{g, values, q.pulls[top] / q.lengths[top], q.gain(top)})
	}
	slices.SortStableFunc(best, func(a, b cut) int { return cmp.Compare(b.gain, a.gain) })
	return best[:min(startsOfMove, len(best))]
}
