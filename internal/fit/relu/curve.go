package relu

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/surrogate"
)

// A curve is a function that is monotone, and convex or concave, on its domain
// and constant beyond. In its natural variable s, equal steps have errors in
// proportion to df/ds, and s grows towards the steep end.
type curve struct {
	domain           interval
	at, slope        func(v float64) float64
	natural, inverse func(float64) float64
}

func linkCurve(l surrogate.Link) curve {
	c := curve{domain: interval{l.Lo, l.Hi}, at: l.Apply, slope: l.Apply}
	if l.Kind == surrogate.Exponential {
		c.natural = func(v float64) float64 { return v }
		c.inverse = c.natural
		return c
	}
	c.slope = func(v float64) float64 { return -l.Sign / (v * v) }
	return c.withPole(0)
}

func mapCurve(m surrogate.Map, domain interval) curve {
	slope := func(x float64) float64 { return m.Scale / (x - m.Pole) }
	return curve{domain: domain, at: m.Apply, slope: slope}.withPole(m.Pole)
}

func (c curve) withPole(pole float64) curve {
	c.natural = func(v float64) float64 { return -math.Log(math.Abs(v - pole)) }
	c.inverse = func(s float64) float64 { return pole + math.Copysign(math.Exp(-s), c.domain.lo-pole) }
	return c
}

// curve returns a piecewise-linear c(a), for a stored value or a coordinate.
// Its hinges open towards the steep end, so that their large slopes are idle
// elsewhere and nothing cancels.
func (g *graph) curve(c curve, a value, p profile) value {
	span := a.within(c.domain)
	v := value{interval: between(c.at(span.lo), c.at(span.hi))}
	// The argument's error grows by no more than the steepest slope within its reach.
	near := a.widen(a.err).within(c.domain)
	steepest := max(math.Abs(c.slope(near.lo)), math.Abs(c.slope(near.hi)))
	v.err = min(steepest*a.err, math.Abs(c.at(near.hi)-c.at(near.lo)))

	hinges, knots := g.hinges(a, c.knots(span, p))
	// sags[i] is how far the chord that ends at knot i lies above the curve's middle.
	sags := make([]float64, len(knots)+1)
	for i := 1; i < len(knots); i++ {
		sags[i] = (c.at(knots[i-1])+c.at(knots[i]))/2 - c.at((knots[i-1]+knots[i])/2)
	}
	// Knots are lowered by the lesser mean sag beside them. A chord of a convex
	// curve is nowhere further from it than twice its sag in the middle.
	heights := make([]float64, len(knots))
	var gap float64
	for i, knot := range knots {
		heights[i] = c.at(knot) - math.Copysign(min(math.Abs(sags[i]), math.Abs(sags[i+1])), sags[i])*2/3
		gap = max(gap, 2*math.Abs(sags[i]))
	}
	v.constant = heights[0]
	var slope, size float64 // size is that of what gets rounded
	for i, hinge := range hinges {
		var next float64
		if i+1 < len(knots) {
			next = (heights[i+1] - heights[i]) / math.Abs(knots[i+1]-knots[i])
		}
		v.add(next-slope, hinge)
		size += math.Abs(next-slope) * (math.Abs(knots[i]) + math.Abs(a.constant))
		slope = next
	}
	gap += 16 * ulps * (v.reach() + size)
	v.interval, v.err = v.widen(gap), v.err+gap
	return v
}

// hinges returns, for each knot, how far a lies beyond it in the knots'
// direction. It rounds the inner knots to short decimals, and returns them too.
func (g *graph) hinges(a value, knots []float64) (hinges []form, rounded []float64) {
	if len(knots) == 1 {
		return nil, knots
	}
	// The neurons are max(0, weight · source + bias), of a size near 1.
	source, last := a.terms[0].source, len(knots)-1
	values := g.neurons[source].interval
	weight := math.Copysign(decimal.Decade(1/values.width()), a.terms[0].weight*(knots[last]-knots[0]))
	unit := a.terms[0].weight / weight
	top := values.times(point(weight)).hi
	for i, knot := range knots {
		bias := (a.constant - knot) / unit
		bias = decimal.Within(bias, 4*ulps*math.Abs(bias))
		if 0 < i && i < last {
			room := min(math.Abs(knot-knots[i-1]), math.Abs(knots[i+1]-knot))
			bias = decimal.Within(bias, room/math.Abs(unit)/4)
			knot = a.constant - bias*unit
		}
		var hinge form
		if top+bias > 0 {
			hinge = single(g.neuron(form{bias, []term{{source, weight}}}, top+bias)).affine(math.Abs(unit), 0)
		}
		hinges, rounded = append(hinges, hinge), append(rounded, knot)
	}
	return hinges, rounded
}

// maxKnots limits the knots near the points, which grow as error^(−1/2).
const maxKnots = 1 << 13

// knots divides the span, from its flat end to its steep end. It halves a
// piece while the error that this saves is worth another hinge.
func (c curve) knots(span interval, p profile) []float64 {
	flat, steep := span.lo, span.hi
	if c.natural(flat) > c.natural(steep) {
		flat, steep = steep, flat
	}
	// A piece of length h in s has the mean square error (h² · df/ds)²/720.
	places, prices := make([]float64, len(p.arguments)), make([]float64, len(p.arguments))
	for i, v := range p.arguments {
		const ds = 1e-4
		places[i] = c.natural(span.clamp(v))
		rate := (c.at(c.inverse(places[i]+ds)) - c.at(c.inverse(places[i]-ds))) / (2 * ds)
		prices[i] = p.prices[i] * rate * rate / 720
	}
	// below is the price of all before s, but for a constant. Each point is
	// smeared by a kernel whose tails reach everywhere.
	blur := max(stat.StdDev(places, nil)/8, 1e-12)
	below := func(s float64) (price float64) {
		for i, place := range places {
			price += prices[i] * (s - place) / (blur + math.Abs(s-place)) / 2
		}
		return price
	}

	knots := []float64{flat}
	lo, hi := c.natural(flat), c.natural(steep)
	finest := max(min(hi-lo, 128*blur)/maxKnots, 1e-9)
	var divide func(s, price interval)
	divide = func(s, price interval) {
		const hingeCost, longest = 3, 0.5
		h := s.width()
		if h < finest || h <= longest && price.width()*h*h*h*h <= hingeCost {
			return
		}
		middle, share := s.lo+h/2, price.lo+price.width()/2
		if h > blur {
			share = below(middle)
		}
		divide(interval{s.lo, middle}, interval{price.lo, share})
		knots = append(knots, span.clamp(c.inverse(middle)))
		divide(interval{middle, s.hi}, interval{share, price.hi})
	}
	divide(interval{lo, hi}, interval{below(lo), below(hi)})
	return slices.Compact(append(knots, steep))
}
