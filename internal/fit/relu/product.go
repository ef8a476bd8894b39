package relu

import (
	"math"
)

// multiply returns the product of two stored values, by
//
//	AB = P(s) − P(t) + t − 1/4,  P(t) = t(1 − t),  s = (1 + A − B)/2,  t = (A + B)/2
//
// for their neurons A and B, with parabolas P of so many linear pieces. The
// node behind b is at most reach in size.
func (g *graph) multiply(a, b value, reach float64, pieces int) value {
	v := value{form: form{constant: -a.constant * b.constant}}
	v.add(a.constant, b.form)
	v.add(b.constant, a.form)
	gap := ulps * a.reach() * b.reach() * 16 // between v and the exact product of a and b
	if len(a.terms) > 0 && len(b.terms) > 0 {
		first, second := a.terms[0], b.terms[0]
		scale := first.weight * second.weight
		sag := 1 / (4 * float64(pieces) * float64(pieces)) // the most that a chord lies below P
		if first.source == second.source {
			// A² = A − P(A), and on average a chord sags by two thirds of the most.
			sag *= 2.0 / 3
			v.add(scale, single(first.source).affine(1, -sag))
			v.add(-scale, g.parabola(single(first.source), pieces))
		} else {
			s := form{0.5, []term{{first.source, 0.5}, {second.source, -0.5}}}
			t := form{0, []term{{first.source, 0.5}, {second.source, 0.5}}}
			v.add(scale, g.parabola(s, pieces))
			v.add(-scale, g.parabola(t, pieces))
			v.add(scale, t.affine(1, -0.25))
		}
		gap += math.Abs(scale) * sag
	}
	v.interval = a.times(b.interval).widen(gap)
	v.err = gap + a.reach()*b.err + reach*a.err
	return v
}

// parabola returns the interpolant of P(t) = t(1 − t) on equal pieces of
// [0, 1]. Each tooth of the sawtooth, t′ = 2t − 4·max(0, t − 1/2), halves the
// pieces that are left to do, since P(t) = (t′ + P(t′))/4. The last few pieces
// take a hinge each, which costs no more and saves a layer.
func (g *graph) parabola(t form, pieces int) (p form) {
	scale := 1.0
	for ; pieces > maxHinged; pieces /= 2 {
		whole, upper := g.neuron(t, 1), g.neuron(t.affine(1, -0.5), 0.5)
		if scale < 1 {
			p.add(scale, single(whole))
		}
		t, scale = form{0, []term{{whole, 2}, {upper, -4}}}, scale/4
	}
	if scale < 1 {
		p.add(scale, t)
	}
	q := float64(pieces)
	p.add(scale*(q-1)/q, t)
	for i := 1.0; i < q; i++ {
		p.add(-2*scale/(q*q), single(g.neuron(t.affine(q, -i), q-i)))
	}
	return p
}

// maxHinged is the most pieces that a parabola makes in one layer.
const maxHinged = 4

// cheapestProduct returns the pieces for which weights and priced error
// together cost least, and that cost. The price is for operands in [−1, 1].
func cheapestProduct(price float64, square bool) (pieces int, least float64) {
	least = math.Inf(1)
	for teeth := range 25 {
		for _, hinged := range []int{2, 3, maxHinged}[min(teeth, 1):] {
			n := math.Ldexp(float64(hinged), teeth)
			// A tooth has 7 weights, and makes others wait for a layer. The mean square
			// error of a chord over a piece of length h is h⁴/180.
			cost := float64(4*hinged+9*teeth-1) + price*16/180/(n*n*n*n)
			if !square {
				cost *= 2
			}
			if cost <= least {
				pieces, least = hinged<<teeth, cost
			}
		}
	}
	return pieces, least
}
