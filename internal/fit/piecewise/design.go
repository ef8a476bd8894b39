package piecewise

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/surrogate"
)

// MaxCoordinates is the most that a fit can have.
const MaxCoordinates = 32

// A term is a product of orthonormal Legendre polynomials: its degree in each coordinate.
type term [MaxCoordinates]uint8

func (t term) degree() (sum int) {
	for _, k := range t {
		sum += int(k)
	}
	return sum
}

func (t term) with(j int, degree uint8) term {
	t[j] = degree
	return t
}

// A design is some points in warped coordinates. It computes terms there on
// demand, and keeps them.
type design struct {
	size  int
	axes  []*axis
	terms map[term][]float64
}

// An axis is one coordinate u ∈ [−1, 1] of the points. The warp s takes it to
//
//	y = log(cosh s + u·sinh s) / s
//
// in the same range, so s = 0 is no warp, and the pole always lies outside.
type axis struct {
	u, y           []float64
	warp           float64
	values, slopes [][]float64 // of the polynomials in y, by degree
}

// tinyWarp is where a warp's formula loses as many digits as its series does.
const tinyWarp = 1e-5

func newAxis(u []float64, warp float64) *axis {
	a := &axis{u: u, y: u, warp: warp}
	if warp == 0 {
		return a
	}
	a.y = make([]float64, len(u))
	cosh, sinh := math.Cosh(warp), math.Sinh(warp)
	for i, u := range u {
		if math.Abs(warp) < tinyWarp {
			a.y[i] = u + warp*(1-u*u)/2
		} else {
			a.y[i] = math.Log(cosh+u*sinh) / warp
		}
	}
	return a
}

// byWarp multiplies v by ∂y/∂s.
func (a *axis) byWarp(v []float64) {
	tanh := math.Tanh(a.warp)
	for i, u := range a.u {
		if math.Abs(a.warp) < tinyWarp {
			v[i] *= (1 - u*u) / 2
		} else {
			v[i] *= ((tanh+u)/(1+u*tanh) - a.y[i]) / a.warp
		}
	}
}

// value returns the polynomial of a degree.
func (a *axis) value(degree uint8) []float64 {
	for k := len(a.values); k <= int(degree); k++ {
		next := make([]float64, len(a.y))
		if k == 0 {
			floats.AddConst(1, next)
		} else {
			up, down := recurrence(k - 1)
			now, before := a.values[k-1], a.values[max(k-2, 0)]
			for i, y := range a.y {
				next[i] = up*y*now[i] - down*before[i]
			}
		}
		a.values = append(a.values, next)
	}
	return a.values[degree]
}

// slope returns its derivative.
func (a *axis) slope(degree uint8) []float64 {
	a.value(degree)
	for k := len(a.slopes); k <= int(degree); k++ {
		next := make([]float64, len(a.y))
		if k > 0 {
			up, down := recurrence(k - 1)
			value, now, before := a.values[k-1], a.slopes[k-1], a.slopes[max(k-2, 0)]
			for i, y := range a.y {
				next[i] = up*(value[i]+y*now[i]) - down*before[i]
			}
		}
		a.slopes = append(a.slopes, next)
	}
	return a.slopes[degree]
}

// recurrence gives p_{k+1} = up·y·p_k − down·p_{k−1}.
func recurrence(k int) (up, down float64) {
	_, beta := surrogate.Basis{}.Recurrence(k)
	if k > 0 {
		_, down = surrogate.Basis{}.Recurrence(k - 1)
	}
	return 1 / beta, down / beta
}

// newDesign takes the points' coordinates, a column for each.
func newDesign(columns [][]float64, warps []float64) *design {
	d := &design{size: len(columns[0]), terms: map[term][]float64{}}
	for j, u := range columns {
		d.axes = append(d.axes, newAxis(u, warps[j]))
	}
	return d
}

// warped returns the same points with the given warps.
func (d *design) warped(warps []float64) *design {
	next := d
	for j, a := range d.axes {
		if a.warp != warps[j] {
			if next == d {
				next = &design{d.size, slices.Clone(d.axes), map[term][]float64{}}
			}
			next.axes[j] = newAxis(a.u, warps[j])
		}
	}
	return next
}

// term returns a term's values, which the caller must not change.
func (d *design) term(t term) []float64 {
	values, known := d.terms[t]
	if !known {
		values = d.compute(t, nil)
		d.terms[t] = values
	}
	return values
}

// compute is term for one that may never be needed again. It may use the scratch.
func (d *design) compute(t term, scratch []float64) []float64 {
	j := len(d.axes) - 1
	for j > 0 && t[j] == 0 {
		j--
	}
	last, rest := d.axes[j].value(t[j]), t.with(j, 0)
	if rest == (term{}) {
		return last
	}
	if scratch == nil {
		scratch = make([]float64, d.size)
	}
	return floats.MulTo(scratch, d.term(rest), last)
}

func (d *design) ones() []float64 { return d.axes[0].value(0) }
