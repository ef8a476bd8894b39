package piecewise

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/fit/sample"
	"github.com/opgen/opgen/surrogate"
)

// band is the |g| beyond which a blend is all one part, to five digits.
const band = 12

// focus returns a weighted sample of the same distribution that has more of its
// points within the model's steps, however thin those are.
//
// The points with |g| < G stand for a slab about a step at g = 0. A copy of each,
// moved to g·w/G, stands with w/G of its weight for the band |g| < w.
func (m *model) focus(points [][]float64, weights []float64) ([][]float64, []float64) {
	const slab = 0.08 // of the points
	points, weights = slices.Clone(points), slices.Clone(weights)
	for _, n := range m.root.nodes() {
		if n.rule != blend {
			continue
		}
		gate := func(points [][]float64) []float64 { return n.parts[0].evaluate(m.designAt(points)).values }
		g := gate(points)
		sizes, order := make([]float64, len(g)), make([]int, len(g))
		for i := range g {
			sizes[i] = math.Abs(g[i])
		}
		floats.Argsort(sizes, order)
		order = order[:int(slab*float64(len(g)))]
		ratio := band / sizes[len(order)]
		if !(ratio < 0.5) {
			continue
		}
		var from, to [][]float64
		var levels, sides []float64
		for _, i := range order {
			// The band is sought on the way to the nearest point beyond it.
			other, least := -1, math.Inf(1)
			for _, k := range order {
				if (g[k]-g[i]*ratio)*g[i] < 0 && sameLevels(m.laws, points[i], points[k]) {
					if distance := sample.Distance(m.laws, points[i], points[k]); distance < least {
						other, least = k, distance
					}
				}
			}
			if other >= 0 {
				from, to, levels, sides = append(from, points[i]), append(to, points[other]), append(levels, g[i]*ratio), append(sides, g[i])
				if weights = append(weights, weights[i]*ratio); math.Abs(g[i]) < band {
					weights[i] = 0
				}
			}
		}
		points = append(points, bisect(from, to, func(middles [][]float64) (near []bool) {
			for k, value := range gate(middles) {
				near = append(near, (value-levels[k])*sides[k] > 0)
			}
			return near
		})...)
	}
	return points, weights
}

// sameLevels reports whether two points agree in their discrete coordinates, as all between them then do.
func sameLevels(laws []surrogate.Distribution, a, b []float64) bool {
	for j, law := range laws {
		if a[j] != b[j] && law.Levels() > 0 {
			return false
		}
	}
	return true
}

// bisect returns, on each segment, the point at which a test turns from true to false.
func bisect(from, to [][]float64, test func(middles [][]float64) []bool) [][]float64 {
	const halvings = 22
	middles := make([][]float64, len(from))
	for range halvings * min(len(from), 1) {
		for k := range middles {
			middles[k] = floats.AddTo(make([]float64, len(from[k])), from[k], to[k])
			floats.Scale(0.5, middles[k])
		}
		for k, near := range test(middles) {
			if near {
				from[k] = middles[k]
			} else {
				to[k] = middles[k]
			}
		}
	}
	return middles
}
