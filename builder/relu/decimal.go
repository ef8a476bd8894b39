package relu

import (
	"math"
	"strconv"
)

// exponent returns the e with 10^e ≤ |v| < 10^(e+1).
func exponent(v float64) int { return int(math.Floor(math.Log10(math.Abs(v)))) }

// decade returns the largest power of ten that is at most |v|.
func decade(v float64) float64 { return math.Pow10(exponent(v)) }

// roundTo rounds v to a multiple of decade(step), as a short decimal.
func roundTo(v, step float64) float64 {
	if !(step > math.Abs(v)*1e-15) {
		return v
	}
	e := exponent(step)
	digits := int64(math.Round(v / math.Pow10(e)))
	v, _ = strconv.ParseFloat(strconv.FormatInt(digits, 10)+"e"+strconv.Itoa(e), 64)
	return v
}

// roundUp returns the least decimal of so many digits that is at least v ≥ 0.
func roundUp(v float64, digits int) float64 {
	if v == 0 {
		return 0
	}
	step := 2 * math.Pow10(exponent(v)+1-digits)
	if short := roundTo(v, step); short >= v {
		return short
	}
	return roundTo(v+step/4, step)
}
