package fit

import (
	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/surrogate"
)

// Evaluate returns the block's width values at each point.
func (b Block) Evaluate(coordinates []surrogate.Coordinate, width int, points [][]float64) [][]float64 {
	basis := make([][]float64, len(coordinates))
	for _, t := range b.Terms {
		for _, f := range t.Index {
			if int(f.Degree) >= len(basis[f.Coordinate]) {
				basis[f.Coordinate] = make([]float64, f.Degree+1)
			}
		}
	}
	out := surrogate.Output{Count: width, Decoder: b.Decoder}
	values, z := make([][]float64, len(points)), make([]float64, b.Rank())
	for i, point := range points {
		for j, c := range coordinates {
			if basis[j] != nil {
				c.Basis.Values(basis[j], c.Map.Apply(point[j]))
			}
		}
		clear(z)
		for _, t := range b.Terms {
			product := 1.0
			for _, f := range t.Index {
				product *= basis[f.Coordinate][f.Degree]
			}
			floats.AddScaled(z[:len(t.Coefficients)], product, t.Coefficients)
		}
		for j, v := range z {
			z[j] = b.Link.Apply(v)
		}
		values[i] = out.Decode(z)
	}
	return values
}
