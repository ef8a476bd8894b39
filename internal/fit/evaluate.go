package fit

import (
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// Evaluate returns each block's values at each point, given the blocks' widths.
// The points must lie in the coordinates' ranges.
func Evaluate(coordinates []surrogate.Coordinate, blocks []Block, widths []int, points [][]float64) [][][]float64 {
	s := compose(coordinates, blocks, widths)
	values := make([]float64, len(points)*s.NumOutputs())
	if err := s.Evaluator().EvalBatch(values, slices.Concat(points...)); err != nil {
		panic(err)
	}
	all := make([][][]float64, len(blocks))
	for range points {
		for k, width := range widths {
			all[k], values = append(all[k], values[:width:width]), values[width:]
		}
	}
	return all
}

// Evaluate is [Evaluate] for one block.
func (b Block) Evaluate(coordinates []surrogate.Coordinate, width int, points [][]float64) [][]float64 {
	return Evaluate(coordinates, []Block{b}, []int{width}, points)[0]
}

// Work is about the multiplications that a block takes at a point.
func (b Block) Work(coordinates []surrogate.Coordinate, width int) int {
	return compose(coordinates, []Block{b}, []int{width}).Summary().Work
}

func compose(coordinates []surrogate.Coordinate, blocks []Block, widths []int) *surrogate.Surrogate {
	c := surrogate.Composition{Inputs: []surrogate.Encoding{{Count: len(coordinates), Coordinates: coordinates}}}
	for k, b := range blocks {
		c.Outputs = append(c.Outputs, surrogate.Expansion{Count: widths[k], Polynomial: b.Polynomial, Decoder: b.Decoder, Core: b.Core})
	}
	return c.Surrogate()
}
