package relu

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/surrogate"
)

// normalised returns s with each output that is a polynomial without a link in a unit in which
// its squared errors stay in range. A unit is a power of two, which rounds
// nothing, and 1 unless the output is extreme.
func normalised(s *surrogate.Composition) (*surrogate.Composition, []float64) {
	const extreme = 200 // binary orders of magnitude
	scaled, units := *s, slices.Repeat([]float64{1}, len(s.Outputs))
	scaled.Outputs = slices.Clone(s.Outputs)
	for k := range scaled.Outputs {
		out, largest := &scaled.Outputs[k], 0.0
		for _, t := range out.Terms {
			largest = max(largest, floats.Norm(t.Coefficients, math.Inf(1)))
		}
		_, exponent := math.Frexp(largest)
		if out.Core != nil || out.Link.Kind != "" || max(exponent, -exponent) < extreme {
			continue
		}
		units[k], out.Terms = math.Ldexp(1, min(max(exponent, -1000), 1000)), slices.Clone(out.Terms)
		for i, t := range out.Terms {
			out.Terms[i].Coefficients = times(1/units[k], t.Coefficients)
		}
	}
	return &scaled, units
}

// restoreUnits turns a network for the normalised surrogate into one for the original.
func restoreUnits(n *surrogate.Network, c *circuit, units []float64) {
	last, row := &n.Layers[n.Depth()], 0
	for k, unit := range units {
		n.Bounds[k] *= unit
		for range c.outputs[k] {
			last.Bias[row] *= unit
			last.Rows[row].Values = times(unit, last.Rows[row].Values)
			row++
		}
	}
}

func times(factor float64, v []float64) []float64 {
	v = slices.Clone(v)
	floats.Scale(factor, v)
	return v
}
