package fit

import (
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// Evaluate returns the block's width values at each point. The points must lie
// in the coordinates' ranges.
func (b Block) Evaluate(coordinates []surrogate.Coordinate, width int, points [][]float64) [][]float64 {
	c := surrogate.Composition{
		Inputs:  []surrogate.Encoding{{Count: len(coordinates), Coordinates: coordinates}},
		Outputs: []surrogate.Expansion{{Count: width, Polynomial: b.Polynomial, Decoder: b.Decoder}},
	}
	values := make([]float64, len(points)*width)
	if err := c.Surrogate().Evaluator().EvalBatch(values, slices.Concat(points...)); err != nil {
		panic(err)
	}
	return slices.Collect(slices.Chunk(values, width))
}
