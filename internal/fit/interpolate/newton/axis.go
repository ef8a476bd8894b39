// Package newton interpolates on downward-closed sets of multi-indices, in the
// hierarchical basis of Newton polynomials.
//
// Each coordinate has a sequence of nodes y_0, y_1, …, and the polynomials
// N_k, of degree k, that vanish at the first k nodes and equal 1 at y_k. The
// interpolant is Σ s_ν Π_j N_{ν_j}(y_j). Its coefficient s_ν, the surplus, is
// the error at the node of ν of the interpolant on the indices below ν. So a
// surplus does not depend on later indices, and an index costs one model run.
package newton

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/fit"
	"github.com/opgen/opgen/surrogate"
)

// MaxDegree is the highest degree in one coordinate.
const MaxDegree = 255

// An Axis holds the nodes and the Newton polynomials of one coordinate. It
// extends its tables on demand, which changes none of their entries.
type Axis struct {
	coordinate surrogate.Coordinate
	first      float64 // node 0 before rounding, as y

	x, y        []float64   // the nodes, before and after the coordinate's map
	gain        []float64   // N_{k+1}(y) = gain[k] · (y − y_k) · N_k(y)
	atNode      [][]float64 // atNode[k][a] = N_a(y_k), for a ≤ k
	orthonormal [][]float64 // N_k = Σ_a orthonormal[k][a] · p_a
	norm        []float64   // the root mean square of N_k
}

// newAxis returns an axis whose first node lies off the mean by offset
// standard deviations.
func newAxis(d surrogate.Distribution, offset float64) *Axis {
	c := surrogate.NewCoordinate(d, d.Map(), 1)
	mean, deviation := c.Basis.Recurrence(0)
	a := &Axis{coordinate: c, first: mean + offset*deviation}
	a.extend(3)
	return a
}

// Node returns node k, in the coordinate's own range.
func (a *Axis) Node(k int) float64 {
	a.extend(k)
	return a.x[k]
}

// Values fills n with N_0, N_1, … at x.
func (a *Axis) Values(n []float64, x float64) {
	a.extend(len(n) - 1)
	a.values(n, a.coordinate.Map.Apply(x))
}

func (a *Axis) values(n []float64, y float64) {
	n[0] = 1
	for k := range len(n) - 1 {
		n[k+1] = n[k] * a.gain[k] * (y - a.y[k])
	}
}

// degree returns the k ≤ limit whose node is x, or −1.
func (a *Axis) degree(x float64, limit int) int {
	for k := range limit + 1 {
		if a.Node(k) == x {
			return k
		}
	}
	return -1
}

// extend makes the tables reach the given degree.
func (a *Axis) extend(degree int) {
	if degree < len(a.x) {
		return
	}
	degree = min(max(degree, 2*len(a.x)+1), MaxDegree)
	a.coordinate = surrogate.NewCoordinate(a.coordinate.Distribution, a.coordinate.Map, degree)
	for _, y := range leja(a.coordinate.Distribution, a.first, degree+1)[len(a.x):] {
		a.push(fit.Coordinate(a.coordinate, y))
	}
}

// push appends the node x and its polynomial.
func (a *Axis) push(x float64) {
	k, y := len(a.x), a.coordinate.Map.Apply(x)
	values, expansion := make([]float64, k+1), make([]float64, k+1)
	values[k], expansion[0] = 1, 1
	if k > 0 {
		a.values(values[:k], y)
		gain := 1 / (values[k-1] * (y - a.y[k-1]))
		a.gain = append(a.gain, gain)
		// The recurrence gives y · p_i in terms of p_{i−1}, p_i and p_{i+1}.
		expansion[0] = 0
		previous := a.orthonormal[k-1]
		for i, c := range previous {
			alpha, beta := a.coordinate.Basis.Recurrence(i)
			expansion[i] += gain * (alpha - a.y[k-1]) * c
			expansion[i+1] += gain * beta * c
			if i+1 < k {
				expansion[i] += gain * beta * previous[i+1]
			}
		}
	}
	a.x, a.y = append(a.x, x), append(a.y, y)
	a.atNode, a.orthonormal = append(a.atNode, values), append(a.orthonormal, expansion)
	a.norm = append(a.norm, floats.Norm(expansion, 2))
}

// lejaGrid holds the values of y among which nodes are chosen.
var lejaGrid = func() []float64 {
	grid := make([]float64, 2048)
	for i := range grid {
		grid[i] = math.Cos(math.Pi * (float64(i) + 0.5) / float64(len(grid)))
	}
	return grid
}()

// leja returns n weighted Leja nodes, as y. Each maximises the product of its
// distances to those before it, times √density · (1 − y²)^¼. That weight levels
// the orthonormal polynomials, so the first few nodes resemble Gauss's.
func leja(d surrogate.Distribution, first float64, n int) []float64 {
	height := make([]float64, len(lejaGrid))
	for i, y := range lejaGrid {
		height[i] = math.Sqrt(d.Density(y) * math.Sqrt(1-y*y))
	}
	nodes := []float64{first}
	for last := first; len(nodes) < n; nodes = append(nodes, last) {
		var top float64
		for i, y := range lejaGrid {
			height[i] *= 2 * math.Abs(y-last)
			top = max(top, height[i])
		}
		// The slack settles ties alike on every processor.
		last = lejaGrid[slices.IndexFunc(height, func(h float64) bool { return h >= top*(1-1e-9) })]
	}
	return nodes
}
