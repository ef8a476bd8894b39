package regress

import (
	"math"
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// runs are the data that every candidate learns from.
type runs struct {
	points, values [][]float64
	noise          float64 // as declared

	typical   bool      // the points are a sample of those that matter, as a table's rows are
	reference reference // otherwise, such a sample

	extremes [][]float64 // where candidates must not be far off, if one of them is widened

	works func(x []float64) bool // nil if the model has never failed

	limits    []int  // the highest degree in each coordinate that the points can tell from lower ones
	lowDegree []term // the terms that are screened
}

// findLimits finds the limits. A coordinate that takes k values, as in a grid,
// determines no degree above k − 1.
func (r *runs) findLimits(laws []surrogate.Distribution) {
	const distinct = 2e-4 // in [−1, 1], values that are closer count as one
	limits := make([]int, len(laws))
	y := make([]float64, len(r.points))
	for j, law := range laws {
		m := law.Map()
		for i, point := range r.points {
			y[i] = m.Apply(point[j])
		}
		slices.Sort(y)
		for i, last := 1, y[0]; i < len(y) && limits[j] < maxDegree; i++ {
			if y[i]-last > distinct {
				limits[j], last = limits[j]+1, y[i]
			}
		}
		if 2*limits[j] >= len(y) { // most values occur once, so this is no grid
			limits[j] = maxDegree
		}
	}
	if !slices.Equal(limits, r.limits) {
		r.limits, r.lowDegree = limits, lowDegreeTerms(limits)
	}
}

// viable reports whether the model is expected to work at the angles.
func (r *runs) viable(laws []surrogate.Distribution, angles []float64) bool {
	return r.works == nil || r.works(place(laws, [][]float64{angles}, 0)[0])
}

// draw returns up to n viable angles from a source of any number of them.
func (r *runs) draw(laws []surrogate.Distribution, n int, source func(n int) [][]float64) (angles [][]float64) {
	const attempts = 100 // enough for a model that works on 1% of the probability
	for attempt := 0; attempt < attempts && len(angles) < n; attempt++ {
		angles = append(angles, slices.DeleteFunc(source(n), func(row []float64) bool { return !r.viable(laws, row) })...)
	}
	return angles[:min(n, len(angles))]
}

// A reference is a weighted sample of the coordinates' distribution. Its first
// points are plain. The others reach into the tails, where errors gather.
type reference struct {
	points  [][]float64
	weights []float64
	plain   int
}

func newReference(laws []surrogate.Distribution, seed uint64) reference {
	const (
		half            = 128 // points of each sort, which give a mean variance to about a tenth
		tailCoordinates = 3   // of a point, on average; more would make the weights uneven
	)
	random := stream(seed, 0)
	angles := append(latin(half, len(laws), random), latin(half, len(laws), random)...)
	chance := min(tailCoordinates/float64(len(laws)), 1) // that an angle is drawn uniformly instead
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
	return reference{place(laws, angles, 0), weights, half}
}

// within returns the part of the reference where the model works, or all of it
// if that part is too small to stand for anything.
func (r reference) within(works func(x []float64) bool) (part reference) {
	const leastPoints = 4
	for i, point := range r.points {
		if works(point) {
			part.points, part.weights = append(part.points, point), append(part.weights, r.weights[i])
			if i < r.plain {
				part.plain++
			}
		}
	}
	if part.plain < leastPoints {
		return r
	}
	return part
}
