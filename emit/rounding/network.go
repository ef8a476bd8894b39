package rounding

import (
	"math"
	"math/rand/v2"

	"github.com/opgen/opgen/surrogate"
)

// network estimates the errors in the components of each output. Absolute
// values would grow exponentially with the depth, where true errors cancel. So
// it follows errors of full size and random sign through the layers, at random
// points, and multiplies the worst by a margin.
func network(s *surrogate.Surrogate, u float64, inputErrors []float64) []amount {
	const points, margin = 8, 8
	random := rand.NewPCG(1, 2)
	signed := func(v float64) float64 { return math.Copysign(v, float64(int64(random.Uint64()))) }
	layers, coordinates := s.Network.Layers, s.Coordinates()
	z := newAmount(len(layers[len(layers)-1].Rows))
	for range points {
		v, errs := make([]float64, len(coordinates)), make([]float64, len(coordinates))
		for j, c := range coordinates {
			d, share := c.Distribution, float64(float64(random.Uint64()>>11)*0x1p-53)
			v[j], errs[j] = float64(d.Lo*(1-share))+float64(d.Hi*share), signed(inputErrors[j])
		}
		for depth, layer := range layers {
			next, nextErrs := make([]float64, len(layer.Rows)), make([]float64, len(layer.Rows))
			for i, row := range layer.Rows {
				sum, size, err := layer.Bias[i], math.Abs(layer.Bias[i]), 0.0
				for k, weight := range row.Values {
					product := float64(weight * v[row.Column(k)])
					sum, size, err = sum+product, size+math.Abs(product), err+float64(weight*errs[row.Column(k)])
				}
				own := float64(u * Sum(len(row.Values)) * size)
				if depth == len(layers)-1 {
					z.size[i], z.err[i] = max(z.size[i], margin*math.Abs(sum)), max(z.err[i], margin*(math.Abs(err)+own))
				} else if sum > 0 {
					next[i], nextErrs[i] = sum, err+signed(own)
				}
			}
			v, errs = next, nextErrs
		}
	}
	components := make([]amount, len(s.Outputs))
	for i := range s.Outputs {
		rank := s.Outputs[i].Rank()
		components[i], z = amount{z.size[:rank], z.err[:rank]}, amount{z.size[rank:], z.err[rank:]}
	}
	return components
}
