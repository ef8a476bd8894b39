package fit

import "math"

// Logistic is the share of a blend's first side, 1/(1 + exp(−g)). Far out it is exactly 0 or 1.
func Logistic(g float64) float64 {
	const saturated = 40
	switch {
	case g > saturated:
		return 1
	case g < -saturated:
		return 0
	}
	return 1 / (1 + math.Exp(-g))
}
