// Package surrogatetest makes random surrogates and evaluates them by their
// definition, for testing whatever reads a surrogate.
package surrogatetest

import (
	"math/rand/v2"

	"github.com/opgen/opgen/surrogate"
)

// Naive evaluates s at one point, literally and in float64. It checks no range.
func Naive(s *surrogate.Surrogate, in []float64) []float64 {
	z := Components(s, Coordinates(s, in))
	var values []float64
	for i := range s.Outputs {
		out := &s.Outputs[i]
		for _, v := range out.Decode(z[:out.Rank()]) {
			values = append(values, out.Clamp(v))
		}
		z = z[out.Rank():]
	}
	return values
}

// Coordinates returns the coordinates of a point.
func Coordinates(s *surrogate.Surrogate, in []float64) (x []float64) {
	for i := range s.Inputs {
		input := &s.Inputs[i]
		own := append([]float64(nil), in[:input.Size()]...)
		in = in[len(own):]
		if e := input.Encoder; e != nil {
			for j := range own {
				own[j] -= e.Mean[j%len(e.Mean)]
			}
			own = e.Analysis.Apply(own)[:len(input.Coordinates)]
			for j, c := range input.Coordinates {
				own[j] = min(max(own[j], c.Distribution.Lo), c.Distribution.Hi)
			}
		}
		x = append(x, own...)
	}
	return x
}

// Components returns the components of all outputs at the coordinates x.
func Components(s *surrogate.Surrogate, x []float64) (z []float64) {
	if s.Network != nil {
		for i, layer := range s.Network.Layers {
			x = surrogate.Linear{{Outer: 1, Inner: 1, Matrix: layer.Matrix}}.Apply(x)
			for j := range x {
				x[j] += layer.Bias[j]
				if i < s.Network.Depth() {
					x[j] = max(x[j], 0)
				}
			}
		}
		return x
	}
	coordinates := s.Coordinates()
	for i := range s.Outputs {
		out := &s.Outputs[i]
		sums := make([]float64, out.Rank())
		for _, t := range out.Terms {
			product := 1.0
			for _, f := range t.Index {
				c, p := coordinates[f.Coordinate], make([]float64, f.Degree+1)
				c.Basis.Values(p, c.Map.Apply(x[f.Coordinate]))
				product *= p[f.Degree]
			}
			for j, c := range t.Coefficients {
				sums[j] += c * product
			}
		}
		for _, sum := range sums {
			z = append(z, out.Link.Apply(sum))
		}
	}
	return z
}

// Points returns n random points in the ranges of s, in rows.
func Points(s *surrogate.Surrogate, seed uint64, n int) []float64 {
	r := rand.New(rand.NewPCG(seed, 1))
	coordinates := s.Coordinates()
	x := make([]float64, len(coordinates))
	points := make([]float64, 0, n*s.NumInputs())
	for range n {
		for i, c := range coordinates {
			x[i] = c.Invert(2*r.Float64() - 1)
		}
		points = append(points, s.Point(x)...)
	}
	return points
}
