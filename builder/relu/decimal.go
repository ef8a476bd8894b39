package relu

import (
	"math"

	"github.com/opgen/opgen/builder/fit"
)

// decade returns the largest power of ten that is at most v.
func decade(v float64) float64 { return math.Pow10(int(math.Floor(math.Log10(v)))) }

// roundUp returns the least decimal of so many digits that is at least v ≥ 0.
func roundUp(v float64, digits int) float64 {
	if v == 0 {
		return 0
	}
	unit := decade(v) * math.Pow10(1-digits)
	if short := fit.Round(v, 2*unit); short >= v {
		return short
	}
	return fit.Round(v+0.6*unit, 2*unit)
}
