package regress

import (
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// runs are the data that every candidate learns from.
type runs struct {
	points, values [][]float64
	noise          float64 // as declared

	typical   bool        // the points are a sample of those that matter, as a table's rows are
	reference [][]float64 // otherwise, such a sample

	limits   []int // the highest degree in each coordinate that the points can tell from lower ones
	scouting []term
}

// survey finds the limits. A coordinate that takes k values, as in a grid,
// determines no degree above k − 1.
func (r *runs) survey(laws []surrogate.Distribution) {
	limits := make([]int, len(laws))
	y := make([]float64, len(r.points))
	for j, law := range laws {
		m := law.Map()
		for i, point := range r.points {
			y[i] = m.Apply(point[j])
		}
		slices.Sort(y)
		for i, last := 1, y[0]; i < len(y) && limits[j] < maxDegree; i++ {
			if y[i]-last > 2e-4 {
				limits[j], last = limits[j]+1, y[i]
			}
		}
		if 2*limits[j] >= len(y) {
			limits[j] = maxDegree
		}
	}
	if !slices.Equal(limits, r.limits) {
		r.limits, r.scouting = limits, scouting(limits)
	}
}
