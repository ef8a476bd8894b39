package runtime

import (
	"fmt"
	"math"
	"slices"
	"sync"
)

// A Grid is a tensor grid, the slowest axis first.
type Grid struct {
	Axes []Axis

	once sync.Once
	size int
	pool sync.Pool // of *[]stencil, one for each axis
}

// An Axis is one direction of a grid, over [Lo, Hi]. Between its ascending
// nodes a field is a trigonometric polynomial if Periodic, a polynomial if
// Spectral, and otherwise linear.
type Axis struct {
	Periodic, Spectral bool
	Lo, Hi             float64
	Nodes              []float64

	sines, cosines []float64 // of half of each periodic node's angle
	barycentric    []float64 // the weights of the spectral nodes
}

// A stencil holds the weights of an axis's nodes, from first on, at a point.
type stencil struct {
	first   int
	weights []float64
}

// At returns the value at point of the field that has the given values on the
// grid. A periodic axis takes any finite number.
func (g *Grid) At(values []float64, point ...float64) (float64, error) {
	g.once.Do(g.prepare)
	if len(values) != g.size {
		return 0, countError(len(values), g.size, "values of the field")
	}
	if len(point) != len(g.Axes) {
		return 0, countError(len(point), len(g.Axes), "coordinates of the point")
	}
	stencils := g.pool.Get().(*[]stencil)
	defer g.pool.Put(stencils)
	for i, x := range point {
		a := &g.Axes[i]
		if !a.accepts(x) {
			return 0, &RangeError{Input: i, Name: fmt.Sprintf("point[%d]", i), Value: x, Lo: a.Lo, Hi: a.Hi}
		}
		a.weigh(&(*stencils)[i], x)
	}
	return weightedSum(values, g.Axes, *stencils), nil
}

func (g *Grid) prepare() {
	g.size = 1
	for i := range g.Axes {
		g.Axes[i].prepare()
		g.size *= len(g.Axes[i].Nodes)
	}
	g.pool.New = func() any {
		stencils := make([]stencil, len(g.Axes))
		return &stencils
	}
}

func weightedSum(values []float64, axes []Axis, stencils []stencil) float64 {
	var even, odd float64
	s := &stencils[0]
	if len(axes) == 1 {
		for i, v := range values[s.first:][:len(s.weights)] {
			even, odd = odd, even+s.weights[i]*v
		}
		return even + odd
	}
	n := len(values) / len(axes[0].Nodes)
	for i, w := range s.weights {
		even += w * weightedSum(values[(s.first+i)*n:][:n], axes[1:], stencils[1:])
	}
	return even
}

func (a *Axis) prepare() {
	n := len(a.Nodes)
	switch {
	case a.Periodic:
		for j := range n {
			sin, cos := math.Sincos(math.Pi * float64(j) / float64(n))
			a.sines, a.cosines = append(a.sines, sin), append(a.cosines, cos)
		}
	case a.Spectral:
		// The products of differences leave the range of a float64, so their
		// exponents are kept apart. Only their ratios matter.
		exponents := make([]int, n)
		for j, node := range a.Nodes {
			product := 1.0
			for k, other := range a.Nodes {
				if k != j {
					fraction, exponent := math.Frexp(product * (node - other))
					product, exponents[j] = fraction, exponents[j]+exponent
				}
			}
			a.barycentric = append(a.barycentric, 1/product)
		}
		least := slices.Min(exponents)
		for j, exponent := range exponents {
			a.barycentric[j] = math.Ldexp(a.barycentric[j], least-exponent)
		}
	}
}

func (a *Axis) accepts(x float64) bool {
	if a.Periodic {
		return math.Abs(x) <= math.MaxFloat64
	}
	slack := 0x1p-50 * max(math.Abs(a.Lo), math.Abs(a.Hi))
	return x >= a.Lo-slack && x <= a.Hi+slack
}

// weigh sets s to the weights at x. The two smooth kinds use the barycentric
// formula, which stays accurate next to a node.
func (a *Axis) weigh(s *stencil, x float64) {
	s.first, s.weights = 0, s.weights[:0]
	switch n := len(a.Nodes); {
	case a.Periodic:
		period := a.Hi - a.Lo
		sin, cos := math.Sincos(math.Pi * (math.Mod(x, period) - a.Lo) / period)
		for j := range n {
			// ±csc of half the angle to the node or, if n is even, ±cot.
			w := float64(1 - j%2*2)
			if n%2 == 0 {
				w *= cos*a.cosines[j] + sin*a.sines[j]
			}
			s.weights = append(s.weights, w/(sin*a.cosines[j]-cos*a.sines[j]))
		}
		s.normalise()
	case a.Spectral:
		for j, node := range a.Nodes {
			s.weights = append(s.weights, a.barycentric[j]/((x-node)/(a.Hi-a.Lo)))
		}
		s.normalise()
	default:
		// Beyond the outer nodes the field is constant.
		above, _ := slices.BinarySearch(a.Nodes, x)
		if s.first = max(above-1, 0); above == 0 || above == n {
			s.weights = append(s.weights, 1)
			return
		}
		t := (x - a.Nodes[s.first]) / (a.Nodes[above] - a.Nodes[s.first])
		s.weights = append(s.weights, 1-t, t)
	}
}

// normalise makes the weights sum to 1. An infinite one marks a node.
func (s *stencil) normalise() {
	var sum float64
	for j, w := range s.weights {
		if math.IsInf(w, 0) {
			s.first, s.weights = j, append(s.weights[:0], 1)
			return
		}
		sum += w
	}
	for j := range s.weights {
		s.weights[j] /= sum
	}
}
