package rotated

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/internal/fit"
	"github.com/opgen/opgen/internal/fit/compress"
	"github.com/opgen/opgen/internal/fit/dataset"
	"github.com/opgen/opgen/internal/fit/sample"
	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/internal/lists"
	"github.com/opgen/opgen/surrogate"
)

// LeastDeterminant is that of the correlation of a projection's axes, which a regression takes for independent.
const LeastDeterminant = 0.4

// A reach says how far a projection's points lie from its centre. The corners of a box of d
// coordinates lie some 1.4·√d deviations out, where a polynomial that fits the runs is wild.
type reach struct {
	typical, farthest float64       // the radius that holds the survey, and one that holds the axes' ranges
	corners           linalg.Matrix // the places of some corners of the box
	points            [][]float64   // one for each of those, which gives the coordinates that are kept
	lift              linalg.Matrix // for each axis, the mean change of the mixed coordinates along it
	correlation       linalg.Matrix // of the axes
}

// Projection returns the frame of some directions, followed by the coordinates that are kept.
// The directions have a column for each of the mixed coordinates. The axes have unit variance,
// and end at the box or so many deviations out. They are made uncorrelated if they are far from that.
func Projection(set *dataset.Set, s Survey, mixed []int, directions linalg.Matrix, kept []int, farthest float64) *Frame {
	const cornersPerAxis, room = 24, 1.01 // the room keeps the survey off the radius, where a package refuses
	f, rank := centred(set, s, mixed), directions.Rows
	y := f.mapped(s.Points).ScaleRows(s.roots())
	scales := linalg.MulT(directions, y).Energies()
	for k, variance := range scales {
		scales[k] = 1 / math.Sqrt(variance)
	}
	f.modes = directions.Clone().ScaleRows(scales).T()
	white, determinant := linalg.InverseGramRoot(linalg.Mul(y, f.modes)), 1.0
	for k, row := range white.Slices() {
		determinant /= row[k] * row[k]
	}
	if determinant < LeastDeterminant/2 {
		f.modes = linalg.Mul(f.modes, white)
	}
	u := linalg.Mul(y, f.modes)
	f.reach = &reach{correlation: linalg.TMul(u, u)}
	f.reach.lift = linalg.Mul(linalg.Inverse(f.reach.correlation), linalg.TMul(u, y))
	f.reach.typical = room * math.Sqrt(floats.Max(f.along(slices.Concat(s.Points, s.Extremes)).Energies()))
	f.reach.farthest = max(farthest, f.reach.typical)

	// The corner that lies furthest in a direction has the signs of that direction's weights.
	corners := func(towards linalg.Matrix) linalg.Matrix {
		signs := linalg.MulT(towards, f.modes)
		for _, row := range signs.Slices() {
			for k, weight := range row {
				row[k] = math.Copysign(1, weight) - f.centre[k]
			}
		}
		return linalg.Mul(signs, f.modes)
	}
	f.reach.corners = corners(linalg.Normals(rand.New(rand.NewPCG(set.Seed, 0)), cornersPerAxis*rank, rank))
	for i := range f.reach.corners.Rows {
		f.reach.points = append(f.reach.points, s.Points[i%len(s.Points)])
	}
	for k, weights := range f.modes.T().Slices() {
		half, middle := floats.Norm(weights, 1), -floats.Dot(weights, f.centre)
		f.sources = append(f.sources, len(f.original)+k)
		f.laws = append(f.laws, lawOf(max(middle-half, -f.reach.farthest), min(middle+half, f.reach.farthest), 1))
	}
	f.sources, f.laws = append(f.sources, kept...), append(f.laws, lists.Pick(set.Distributions, kept)...)
	return f
}

// Directions returns a row for each axis: its weights of the mixed coordinates, mapped.
func (f *Frame) Directions() linalg.Matrix { return f.modes.T() }

// Correlation returns that of a projection's axes.
func (f *Frame) Correlation() linalg.Matrix { return f.reach.correlation.Clone() }

// Loss is about the relative error of holding a projection's fit constant beyond a radius.
// A share p of a normal law lies there, which errs by half the spread.
func (f *Frame) Loss(radius float64) float64 {
	if radius*radius >= floats.Max(f.reach.corners.Energies()) {
		return 0
	}
	variances, _ := linalg.Eigen(f.reach.correlation)
	return math.Sqrt(distuv.ChiSquared{K: float64(f.modes.Cols)}.Survival(radius*radius/math.Sqrt(variances[0]))) / 2
}

// Profile returns the last fit's components before any link, at some places along a projection's axes.
func (r *Regression) Profile(places [][]float64) linalg.Matrix {
	points := make([][]float64, len(places))
	for i, place := range places {
		points[i] = r.frame.join(r.frame.reach.points[0], place)
	}
	b := fit.Block{Polynomial: surrogate.Polynomial{Terms: r.last.inner.Terms}}
	return linalg.Stack(b.Evaluate(r.last.coordinates, b.Rank(), points))
}

// within returns the places of the points that a projection's fit need not clamp.
func (f *Frame) within(points [][]float64) (places []int) {
	for i, square := range f.along(points).Energies() {
		if math.Sqrt(square) <= f.reach.farthest {
			places = append(places, i)
		}
	}
	return places
}

// rim returns points in the new coordinates, on the way to the corners and at most so far out.
func (f *Frame) rim(radius float64) (points [][]float64) {
	for i, places := range f.reach.corners.Clone().Slices() {
		floats.Scale(min(radius/floats.Norm(places, 2), 1), places)
		points = append(points, f.join(f.reach.points[i], places))
	}
	return points
}

// firstWild returns the first of the points at which another polynomial is far from the core's, or −1.
func (c core) firstWild(other fit.Block, points [][]float64) int {
	const wild = 0.5 // of the spread
	values := fit.Evaluate(c.coordinates, []fit.Block{c.inner, other}, []int{len(c.spreads), len(c.spreads)}, points)
	limit := wild * floats.Norm(c.spreads, 2)
	for i := range points {
		if !(floats.Distance(values[0][i], values[1][i], 2) <= limit) {
			return i
		}
	}
	return -1
}

// trusted returns the radius at which the polynomial's terms of the size of its error become
// wild, as those that it lacks then do. But the [Frame.Loss] is at most a share of that error.
func (c core) trusted(estimate, share float64) float64 {
	const step = 1.05
	least := c.reach.typical
	for least < c.reach.farthest && c.Loss(least) > share*estimate {
		least *= step
	}
	var radii []float64
	var points [][]float64
	for r := least; r < c.reach.farthest; r *= step {
		radii, points = append(radii, r), append(points, c.rim(r*step)...)
	}
	radius := c.reach.farthest
	if points != nil {
		if i := c.firstWild(compress.Block(c.inner, c.coordinates, estimate), points); i >= 0 {
			radius = radii[i/c.reach.corners.Rows]
		}
	}
	return decimal.Above(radius, 3)
}

// reduceProjected returns the core within an allowance, and nowhere wild. It drops
// the coordinates whose weights all round to 0.
func (c core) reduceProjected(allowance float64) core {
	const (
		attempts, tighter = 8, 4
		roundShare        = 0.05 // of the allowance, by which an axis moves
	)
	rim, asked := c.rim(c.radius), allowance
	for range attempts {
		if smaller := compress.Block(c.inner, c.coordinates, asked); c.firstWild(smaller, rim) < 0 {
			c.inner = smaller
			break
		}
		asked /= tighter
	}
	f := *c.Frame
	f.modes = f.modes.Clone()
	var used []int
	for j, row := range f.modes.Slices() {
		for k, v := range row {
			row[k] = decimal.Within(v, roundShare*min(allowance, 1)*math.Sqrt(12/float64(f.modes.Rows)))
		}
		if floats.Norm(row, 1) > 0 {
			used = append(used, j)
		}
	}
	if used != nil {
		f.mixed, f.centre, f.modes = lists.Pick(f.mixed, used), lists.Pick(f.centre, used), f.modes.Pick(used)
		c.Frame = &f
	}
	return c
}

// widening returns a [dataset.Fit.Focus] that moves points outwards along the axes. A polynomial's error
// gathers in their tails, which few random points reach. Its weights take the axes for normal.
func (c core) widening(works func([]float64) bool) func([][]float64, []float64) ([][]float64, []float64) {
	const (
		wider  = 2
		rounds = 3 // each makes up for what the faces of the box took from the last
	)
	return func(points [][]float64, weights []float64) (moved [][]float64, shares []float64) {
		y, before := c.mapped(points), c.along(points)
		goals := before.Clone()
		for _, places := range goals.Slices() {
			floats.Scale(min(wider, c.radius/floats.Norm(places, 2)), places)
		}
		for range rounds {
			for _, row := range y.AddMul(1, goals.Clone().AddMul(-1, y, c.modes), c.reach.lift).Slices() {
				for k, centre := range c.centre {
					row[k] = min(max(row[k], -1-centre), 1-centre)
				}
			}
		}
		from, to := c.mahalanobis(before), c.mahalanobis(linalg.Mul(y, c.modes))
		for i, point := range points {
			x := slices.Clone(point)
			for k, j := range c.mixed {
				x[j] = sample.Shorten(c.original[j].Distribution, c.original[j].Invert(y.Row(i)[k]+c.centre[k]))
			}
			if works == nil || works(x) {
				moved, shares = append(moved, x), append(shares, weights[i]*math.Exp((from[i]-to[i])/2))
			}
		}
		if moved == nil {
			return points, weights
		}
		return moved, shares
	}
}

// mahalanobis returns the squared distance of some places from a projection's centre, in deviations.
func (f *Frame) mahalanobis(places linalg.Matrix) []float64 {
	white, _ := linalg.InverseRoot(f.reach.correlation, 1e-12)
	return linalg.Mul(places, white).Energies()
}
