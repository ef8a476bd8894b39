package relu

import (
	"math"
	"slices"

	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/surrogate"
)

// ulps is a generous bound on the relative rounding error of the few
// floating-point operations behind a weight.
const ulps = 0x1p-49

// A value is the network's stand-in for a node.
type value struct {
	form             // over neurons
	interval         // holds all of the form's values
	err      float64 // bounds the form's distance from the node
}

// A plan says what to spend on a node.
type plan struct {
	uses    int    // by the outputs and by other nodes
	operand bool   // of a product or a link, which takes a single neuron
	dropped bool   // in favour of its mean
	pieces  int    // of a product's parabolas
	kept    []bool // which terms of a sum are worth a weight
}

// emulate returns the network for a circuit, all but its Errors.
func emulate(c *circuit, profiles []profile) *surrogate.Network {
	g := newGraph(c.coordinates)
	values := make([]value, len(c.nodes))
	mean := func(id int) value {
		n := &c.nodes[id]
		m := n.clamp(profiles[id].mean)
		return value{form{constant: m}, point(m), max(n.hi-m, m-n.lo)}
	}
	for id, p := range plans(c, profiles) {
		n := &c.nodes[id]
		var v value
		switch {
		case p.dropped:
			v = mean(id)
		case n.operation == mapped && n.mapping.Log:
			v = g.curve(mapCurve(n.mapping, g.neurons[n.a].interval), g.coordinate(n.a), profiles[id])
		case n.operation == mapped:
			v = g.scaled(n.a, n.mapping)
		case n.operation == linked:
			v = g.curve(linkCurve(n.link), values[n.a], profiles[id])
		case n.operation == product:
			v = g.multiply(values[n.a], values[n.b], c.nodes[n.b].reach(), p.pieces)
		case n.operation == larger:
			v = g.larger(values[n.a], values[n.b], profiles[id].price)
		case n.operation == sum:
			v = value{form: form{constant: n.constant}, interval: point(n.constant)}
			for i, t := range n.terms {
				if p.kept[i] {
					v.accumulate(t.weight, values[t.source])
				} else {
					v.accumulate(t.weight, mean(t.source))
				}
			}
		}
		if v.form = v.merged(); len(v.terms) == 0 {
			v.interval = point(v.constant)
		}
		v.interval = n.widen(v.err).within(v.interval)
		if p.operand || p.uses > 1 {
			v = g.store(v, profiles[id].price)
		}
		values[id] = v
	}

	var rows []form
	var bounds []float64
	for _, output := range c.outputs {
		var bound float64
		for _, id := range output {
			row, rounding := g.shorten(values[id].form, step(values[id].form, profiles[id].price))
			rows, bound = append(rows, row), math.Hypot(bound, values[id].err+rounding)
		}
		bounds = append(bounds, decimal.Above(bound, 3))
	}
	return &surrogate.Network{Bounds: bounds, Layers: g.layers(rows)}
}

// accumulate adds weight · u to v.
func (v *value) accumulate(weight float64, u value) {
	v.add(weight, u.form)
	v.interval = v.plus(u.times(point(weight)))
	v.err += math.Abs(weight)*(u.err+ulps*u.reach()) + ulps*math.Abs(v.constant)
}

// plans decides, from the outputs back, what each node is worth.
func plans(c *circuit, profiles []profile) []plan {
	plans := make([]plan, len(c.nodes))
	for _, id := range slices.Concat(c.outputs...) {
		plans[id].uses++
	}
	take := func(operand int) {
		plans[operand].uses++
		plans[operand].operand = true
	}
	for id, n := range slices.Backward(c.nodes) {
		p, price := &plans[id], profiles[id].price
		cost := float64(p.uses)
		if n.operation == product {
			radii := c.nodes[n.a].width() * c.nodes[n.b].width() / 4
			pieces, least := cheapestProduct(price*radii*radii, n.a == n.b)
			p.pieces, cost = pieces, cost+least
		}
		// A link or a maximum may be flat at every point of the profile, and still matter.
		p.dropped = p.uses == 0 || price == 0 || n.operation != linked && n.operation != larger && price*profiles[id].variance <= cost
		switch {
		case p.dropped:
		case n.operation == linked:
			take(n.a)
		case n.operation == product:
			take(n.a)
			take(n.b)
		case n.operation == larger:
			plans[n.a].uses++
			take(n.b) // which it reads twice
		case n.operation == sum:
			p.kept = make([]bool, len(n.terms))
			for i, t := range n.terms {
				if p.kept[i] = price*t.weight*t.weight*profiles[t.source].variance > 1.5; p.kept[i] {
					plans[t.source].uses++
				}
			}
		}
	}
	return plans
}
