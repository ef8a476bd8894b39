package fit

import (
	"math"
	"strconv"

	"github.com/opgen/opgen/surrogate"
)

// Round returns the shortest kind of decimal that is sure to lie within
// step/2 of v: a multiple of the largest power of ten up to step.
func Round(v, step float64) float64 {
	exponent := math.Floor(math.Log10(step))
	digits := math.Round(v / math.Pow10(int(max(exponent, -300))))
	if exponent < -300 || math.Abs(digits) > 1e15 {
		return v
	}
	text := strconv.AppendInt(make([]byte, 0, 32), int64(digits), 10)
	text = strconv.AppendInt(append(text, 'e'), int64(exponent), 10)
	rounded, _ := strconv.ParseFloat(string(text), 64) // well formed by construction
	return rounded
}

// Coordinate returns a short decimal in the range of c whose image under its
// map is within 2e-6 of y. Unlike c.Invert(y), whose last bit depends on the
// processor, it can be recognised in a batch that another machine proposed.
func Coordinate(c surrogate.Coordinate, y float64) float64 {
	x := c.Invert(y)
	step := 3e-6 / math.Abs(c.Map.Scale)
	if c.Map.Log {
		step *= math.Abs(x - c.Map.Pole)
	}
	return min(max(Round(x, step), c.Distribution.Lo), c.Distribution.Hi)
}
