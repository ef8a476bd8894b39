package fit

import (
	"fmt"
	"math"
	"strconv"

	"github.com/opgen/opgen/surrogate"
)

// Round returns a short decimal within step/2 of v: the nearest multiple of the
// largest power of ten up to step, or v itself if that would be no shorter.
func Round(v, step float64) float64 {
	exponent := int(min(max(math.Floor(math.Log10(step)), -301), 300))
	digits := math.Round(v / math.Pow10(exponent))
	switch {
	case exponent < -300 || math.Abs(digits) > 1e15:
		return v
	case digits == 0:
		return 0 // never −0
	case -22 <= exponent && exponent <= 0: // the power is exact, so the quotient is the decimal
		return digits / math.Pow10(-exponent)
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.0fe%d", digits, exponent), 64) // well formed by construction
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
