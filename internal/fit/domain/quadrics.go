package domain

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/internal/fit/dataset"
	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/internal/lists"
	"github.com/opgen/opgen/surrogate"
)

// quadrics is a [surrogate.Core] that is positive where the leverage of all terms up to degree 2 exceeds
// that of the rows. The quadrics that vanish on a curved surface are its implicit equations, so this
// follows the surface far more closely than ellipsoids can, at the cost of a large matrix product.
type quadrics struct {
	*risk
	white linalg.Matrix // a row for each term; the limit is ‖terms·white‖ = 1
}

// newQuadrics returns nil if cheaper limits leave few misses, or the rows are too few for all those terms, or have a choice.
func (r *risk) newQuadrics(rows [][]float64, misses float64) *quadrics {
	const (
		few            = 0.03
		ordinary, room = 0.995, 2 // of the rows, each as if it were left out; times their leverage
	)
	if misses <= few || !r.products || len(r.features(rows[0])) != len(r.varying) {
		return nil
	}
	white := r.root.Clone().Scale(1 / r.noise())
	own := linalg.MulUpper(r.design(rows), white).Energies()
	leftOut := lists.Each(own, func(h float64) float64 { return h / max(1-h, 1e-3) })
	level := room * max(linalg.Quantile(ordinary, leftOut, nil), slices.Max(own))
	return &quadrics{r, white.Scale(1 / math.Sqrt(level))}
}

func (q *quadrics) admits(y []float64) bool {
	return linalg.MulUpper(q.design([][]float64{y}), q.white).Energy() <= 1
}

// Append implements [surrogate.Core]. It takes the terms in the order of [risk.design].
func (q *quadrics) Append(s *surrogate.Surrogate, coordinates surrogate.Spans) surrogate.Spans {
	mapped := q.appendMapped(s, coordinates)
	var left, right []int
	for a, j := range q.varying {
		left, right = append(left, slices.Repeat([]int{j}, a+1)...), append(append(right, j), q.varying[:a]...)
	}
	products := s.Add(&surrogate.CombineStage{Rule: surrogate.Product, Parts: []surrogate.Spans{dataset.PickSpans(mapped, left), dataset.PickSpans(mapped, right)}})

	// Each term's factor is its value where all coordinates are 1.
	modes := q.white.Clone().ScaleRows(q.design([][]float64{slices.Repeat([]float64{1}, len(q.maps))}).Row(0))
	for _, row := range modes.Slices() {
		copy(row, lists.Each(row, func(v float64) float64 { return decimal.Within(v, 0.05/float64(modes.Rows)) }))
	}
	sizes := surrogate.Spans{s.Add(&surrogate.LinearStage{
		From: append(dataset.PickSpans(mapped, q.varying), products), Count: modes.Cols,
		Offset: modes.Row(0), Modes: dataset.Vectors(modes.View(1, 0, modes.Rows-1, modes.Cols)),
	})}
	squares := s.Add(&surrogate.CombineStage{Rule: surrogate.Product, Parts: []surrogate.Spans{sizes, sizes}})
	ones := linalg.Over(slices.Repeat([]float64{1}, modes.Cols), modes.Cols, 1)
	return surrogate.Spans{s.Add(&surrogate.LinearStage{From: surrogate.Spans{squares}, Count: 1, Offset: surrogate.Vector{-1}, Modes: dataset.Vectors(ones)})}
}

// misses returns the share that is expected within the limit. Few random points
// lie there, so each is drawn in towards the nearest row until it does.
func (q *quadrics) misses(points, rows [][]float64) float64 {
	const rounds, shrink = 30, 0.7
	var admitted [][]float64
	for _, y := range points {
		nearest := rows[floats.MinIdx(lists.Each(rows, func(row []float64) float64 { return squaredDistance(y, row) }))]
		for range rounds {
			if q.admits(y) {
				admitted = append(admitted, y)
				break
			}
			y = dataset.Towards(nil, nearest, y, shrink)
		}
	}
	return expectedMisses(q.at(admitted))
}
