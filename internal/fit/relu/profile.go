package relu

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A profile says how a node behaves over the input distribution.
type profile struct {
	mean, variance float64

	// price is the number of weights that are worth spending to lower the mean
	// square error of this node by 1.
	price float64

	// For a curve: its argument at each point, and the point's part of the price.
	arguments, prices []float64
}

// profile returns the profile of each node. Output k has the price seeds[k]²,
// and passes it to the nodes by the square of its derivative in them.
func (s *sample) profile(c *circuit, seeds []float64) []profile {
	const blocks = 8
	profiles := make([]profile, len(c.nodes))
	values, adjoints := make([]lane, len(c.nodes)), make([]lane, len(c.nodes))
	origins := make([]float64, len(c.nodes)) // moments are taken about a first value
	total := floats.Sum(s.weights[:blocks*laneWidth])
	random := rand.New(rand.NewPCG(3, 4))
	for block, x := range s.x[:blocks] {
		c.forward(values, x)
		// With random signs, the components add up in the mean square.
		clear(adjoints)
		for k, output := range c.outputs {
			for _, id := range output {
				for i := range laneWidth {
					adjoints[id][i] += seeds[k] * float64(2*random.IntN(2)-1)
				}
			}
		}
		c.backward(adjoints, values)

		var weights lane
		floats.ScaleTo(weights[:], 1/total, s.weights[block*laneWidth:][:laneWidth])
		for id := range c.nodes {
			n, p := &c.nodes[id], &profiles[id]
			if block == 0 {
				origins[id] = values[id][0]
			}
			for i, weight := range weights {
				d := values[id][i] - origins[id]
				price := weight * adjoints[id][i] * adjoints[id][i]
				p.mean += weight * d
				p.variance += weight * d * d
				p.price += price
				if n.operation == linked {
					p.arguments, p.prices = append(p.arguments, values[n.a][i]), append(p.prices, price)
				} else if n.mapping.Log {
					p.arguments, p.prices = append(p.arguments, x[i*len(c.coordinates)+n.a]), append(p.prices, price)
				}
			}
		}
	}
	for id := range profiles {
		p := &profiles[id]
		p.mean, p.variance = origins[id]+p.mean, max(p.variance-p.mean*p.mean, 0)
		p.price = min(p.price, math.MaxFloat64)
	}
	return profiles
}

// forward sets the value of each node at a block of points.
func (c *circuit) forward(values []lane, x []float64) {
	for id := range c.nodes {
		n, v := &c.nodes[id], &values[id]
		switch n.operation {
		case mapped:
			for i := range v {
				v[i] = n.mapping.Apply(x[i*len(c.coordinates)+n.a])
			}
		case sum:
			for i := range v {
				v[i] = n.constant
			}
			for _, t := range n.terms {
				floats.AddScaled(v[:], t.weight, values[t.source][:])
			}
		case product:
			floats.MulTo(v[:], values[n.a][:], values[n.b][:])
		case larger:
			for i := range v {
				v[i] = max(values[n.a][i], values[n.b][i])
			}
		case linked:
			for i := range v {
				v[i] = n.link.Apply(values[n.a][i])
			}
		}
	}
}

// backward passes derivatives from each node to its operands.
func (c *circuit) backward(adjoints, values []lane) {
	for id, n := range slices.Backward(c.nodes) {
		adjoint := &adjoints[id]
		switch n.operation {
		case sum:
			for _, t := range n.terms {
				floats.AddScaled(adjoints[t.source][:], t.weight, adjoint[:])
			}
		case product:
			for i, d := range adjoint {
				adjoints[n.a][i] += d * values[n.b][i]
				adjoints[n.b][i] += d * values[n.a][i]
			}
		case larger:
			// The lesser counts a little too, since it may govern at other points.
			const lesser = 0.1
			for i, d := range adjoint {
				first, second := n.a, n.b
				if values[first][i] < values[second][i] {
					first, second = second, first
				}
				adjoints[first][i] += d
				adjoints[second][i] += lesser * d
			}
		case linked:
			link := linkCurve(n.link)
			for i, d := range adjoint {
				// The slope counts even beyond the clamp, which other points may not reach.
				adjoints[n.a][i] += d * link.slope(link.domain.clamp(values[n.a][i]))
			}
		}
	}
}
