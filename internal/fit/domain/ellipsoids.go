package domain

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/internal/fit/dataset"
	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/internal/lists"
	"github.com/opgen/opgen/surrogate"
)

// An ellipsoid is a ball that is stretched along a few axes. It holds the points centre + u for which
//
//	‖u‖² − Σ (1 − radius²/lengths[i]²) · (axes[i]·u)² ≤ radius².
type ellipsoid struct {
	centre  []float64
	radius  float64
	axes    [][]float64 // orthonormal
	lengths []float64   // the semi-axes
}

// enclosure is the greatest [ellipsoid.size] of a row, which leaves room for others like it.
const enclosure = 0.7

// enclose returns an ellipsoid that holds the points, and is no thinner than a margin.
func enclose(points [][]float64, margin float64) ellipsoid {
	const mostAxes = 24
	e := ellipsoid{centre: linalg.Mean(points)}
	centred := linalg.Stack(points).Shift(-1, e.centre)
	axes, variances := linalg.PrincipalAxes(centred, 0), make([]float64, len(e.centre))
	copy(variances, linalg.ColumnSquares(linalg.MulT(centred, axes)))
	// An axis is worth its cost if it is half as long again as the shortest.
	length := func(stretch float64, i int) float64 { return math.Sqrt(stretch*variances[i] + margin*margin) }
	const usual = 6 // squared deviations
	rank := 0
	for rank < mostAxes && length(usual, rank) > 1.5*length(usual, len(variances)-1) {
		rank++
	}
	e.axes = axes.Slices()[:rank]
	for stretch := 2.0; ; stretch *= 1.15 {
		e.radius, e.lengths = length(stretch, rank), lists.Each(linalg.Range(0, rank), func(i int) float64 { return length(stretch, i) })
		if !slices.ContainsFunc(points, func(y []float64) bool { return e.size(y) > enclosure }) {
			return e
		}
	}
}

// size is at most 1 inside the ellipsoid, and grows as the square of the distance.
func (e ellipsoid) size(y []float64) float64 {
	var along, size float64
	for i, axis := range e.axes {
		var u float64
		for j, v := range axis {
			u += v * (y[j] - e.centre[j])
		}
		along, size = along+u*u, size+u*u/(e.lengths[i]*e.lengths[i])
	}
	return size + (squaredDistance(y, e.centre)-along)/(e.radius*e.radius)
}

// grow multiplies the ellipsoid's sizes by 1/factor, unless that would shrink it.
func (e *ellipsoid) grow(factor float64) {
	factor = math.Sqrt(max(factor, 1))
	e.radius *= factor
	floats.Scale(factor, e.lengths)
}

// draw returns a uniform random point of the ellipsoid.
func (e ellipsoid) draw(random *rand.Rand) []float64 {
	u := direction(len(e.centre), random)
	floats.Scale(e.radius*math.Pow(random.Float64(), 1/float64(len(u))), u)
	for i, axis := range e.axes {
		floats.AddScaled(u, floats.Dot(axis, u)*(e.lengths[i]/e.radius-1), axis)
	}
	floats.Add(u, e.centre)
	return u
}

// direction returns a random unit vector.
func direction(d int, random *rand.Rand) []float64 {
	u := lists.Each(linalg.Range(0, d), func(int) float64 { return random.NormFloat64() })
	floats.Scale(1/floats.Norm(u, 2), u)
	return u
}

func (e ellipsoid) logVolume() float64 {
	return floats.Sum(lists.Each(e.lengths, math.Log)) + float64(len(e.centre)-len(e.lengths))*math.Log(e.radius)
}

// A cover is a [surrogate.Core] that is positive outside a union of ellipsoids in some mapped coordinates.
type cover struct {
	box
	coordinates []int
	ellipsoids  []ellipsoid
}

// newCover puts an ellipsoid around each of up to k clusters of most of the
// rows. The other rows show by how much these must grow to hold fresh ones.
func newCover(b box, coordinates []int, rows [][]float64, k int, margin float64) *cover {
	const ordinary = 0.99 // of the rows left out; the others only widen the nearest ellipsoid
	c := &cover{box: b, coordinates: coordinates}
	rows = lists.Each(rows, func(y []float64) []float64 { return lists.Pick(y, coordinates) })
	taken, left := holdOut(rows)
	taken = some(taken, 2000)
	for _, group := range members(clusters(taken, k), taken) {
		c.ellipsoids = append(c.ellipsoids, enclose(group, margin))
	}
	sizes := lists.Each(some(left, 1000), func(y []float64) float64 { _, size := c.nearest(y); return size })
	slices.Sort(sizes)
	for i := range c.ellipsoids {
		c.ellipsoids[i].grow(stat.Quantile(ordinary, stat.Empirical, sizes, nil) / enclosure)
	}
	for _, y := range rows {
		e, size := c.nearest(y)
		e.grow(size / enclosure)
	}
	return c
}

// holdOut sets every fourth row apart, the first included.
func holdOut(rows [][]float64) (taken, left [][]float64) {
	for part := range slices.Chunk(rows, 4) {
		taken, left = append(taken, part[1:]...), append(left, part[0])
	}
	return taken, left
}

func (c *cover) nearest(y []float64) (e *ellipsoid, size float64) {
	for k := range c.ellipsoids {
		if own := c.ellipsoids[k].size(y); e == nil || own < size {
			e, size = &c.ellipsoids[k], own
		}
	}
	return e, size
}

// draw moves the cover's coordinates of y into it. Half the points go by volume.
// The rest go to each ellipsoid alike, since the box may cut off most of a large one.
func (c *cover) draw(y []float64, random *rand.Rand) {
	k := random.IntN(len(c.ellipsoids))
	if random.IntN(2) == 0 {
		k = floats.MaxIdx(lists.Each(c.ellipsoids, func(e ellipsoid) float64 { return e.logVolume() - math.Log(random.ExpFloat64()) }))
	}
	for a, v := range c.ellipsoids[k].draw(random) {
		y[c.coordinates[a]] = v
	}
}

// Append implements [surrogate.Core]. One matrix product gives each ellipsoid's
// linear part and its projections, and all of them share ‖y‖².
func (c *cover) Append(s *surrogate.Surrogate, coordinates surrogate.Spans) surrogate.Spans {
	y := dataset.PickSpans(c.appendMapped(s, coordinates), c.coordinates)
	d, n := len(c.coordinates), len(c.ellipsoids)
	rows, offsets, sums := make([][]float64, n), make([]float64, n), surrogate.Matrix{Cols: d}
	for k, e := range c.ellipsoids {
		// Rounding changes a row's size by far less than the room that it has.
		step := 0.02 * e.radius * e.radius / math.Sqrt(float64(d)) / slices.Max(append([]float64{1}, e.lengths...))
		short := func(v float64) float64 { return decimal.Within(v, step) }
		centre, sum := lists.Each(e.centre, short), surrogate.Row{Columns: []int32{}}
		rows[k], offsets[k] = lists.Each(centre, func(v float64) float64 { return -2 * v }), short(floats.Dot(centre, centre)-e.radius*e.radius)
		for i, axis := range e.axes {
			row := lists.Each(axis, func(v float64) float64 { return short(v * math.Sqrt(1-math.Pow(e.radius/e.lengths[i], 2))) })
			rows, offsets = append(rows, row), append(offsets, short(-floats.Dot(row, centre)))
			sum.Columns, sum.Values = append(sum.Columns, int32(sums.Cols)), append(sum.Values, -1)
			sums.Cols++
		}
		sums.Rows = append(sums.Rows, sum)
	}
	sums.Rows = append(sums.Rows, surrogate.Row{Values: slices.Repeat([]float64{1}, d)})
	affine := s.Add(&surrogate.LinearStage{From: y, Count: len(rows), Offset: offsets, Modes: dataset.Vectors(linalg.Stack(rows).T())})
	factors := slices.Clone(y)
	if len(rows) > n {
		factors = append(factors, affine.Part(n, len(rows)-n))
	}
	squares := s.Add(&surrogate.CombineStage{Rule: surrogate.Product, Parts: []surrogate.Spans{factors, factors}})
	summed := s.Add(&surrogate.LinearStage{From: surrogate.Spans{squares}, Count: n + 1, Factors: surrogate.Linear{{Outer: 1, Inner: 1, Matrix: sums}}})
	least := s.Add(&surrogate.CombineStage{Rule: surrogate.Sum, Parts: []surrogate.Spans{{affine.Part(0, n)}, {summed.Part(0, n)}}})
	for least.Count > 1 { // by halves, since an operation on a vector costs little more than on one value
		half := (least.Count + 1) / 2
		least = s.Add(&surrogate.CombineStage{Rule: surrogate.Smaller, Parts: []surrogate.Spans{{least.Part(0, half)}, {least.Part(least.Count-half, half)}}})
	}
	return surrogate.Spans{s.Add(&surrogate.CombineStage{Rule: surrogate.Sum, Parts: []surrogate.Spans{{least}, {summed.Part(n, 1)}}})}
}
