package regress

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// runs are the data that every candidate learns from.
type runs struct {
	points, values [][]float64
	noise          float64 // as declared

	typical   bool      // the points are a sample of those that matter, as a table's rows are
	reference reference // otherwise, such a sample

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

// A reference is a weighted sample of the coordinates' distribution. Its first
// half is plain. Its second reaches into the tails, where errors gather.
type reference struct {
	points  [][]float64
	weights []float64
}

func newReference(laws []surrogate.Distribution, random *rand.Rand) reference {
	const half = 128
	angles := append(latin(half, len(laws), random), latin(half, len(laws), random)...)
	chance := min(3/float64(len(laws)), 1) // that an angle is drawn uniformly instead
	var weights []float64
	for i, row := range angles {
		density := 1.0 // of the second half, relative to the first
		for j := range row {
			if i >= half && random.Float64() < chance {
				row[j] = clampAngle(math.Pi * random.Float64())
			}
			density *= 1 - chance + chance*2/(math.Pi*math.Sin(row[j]))
		}
		weights = append(weights, 2/(1+density))
	}
	return reference{place(laws, angles, 0), weights}
}
