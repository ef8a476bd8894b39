package fit

import (
	"math"
	"testing"
)

func TestRound(t *testing.T) {
	for _, c := range []struct{ v, step, want float64 }{
		{math.Pi, 0.05, 3.14},
		{-math.Pi, 2e-4, -3.1416},
		{0.1 + 0.2, 2e-12, 0.3},
		{123456, 300, 123500},
		{math.Pi * 1e-200, 2e-203, 3.142e-200},
		{math.Pi * 1e200, 2e197, 3.142e200},
		{-0.01, 2, 0},
		{math.Pi, 1e-17, math.Pi},
		{math.Pi, 0, math.Pi},
		{math.Pi, math.Inf(1), 0},
	} {
		if got := Round(c.v, c.step); math.Float64bits(got) != math.Float64bits(c.want) {
			t.Errorf("Round(%v, %v) = %v, want %v", c.v, c.step, got, c.want)
		}
	}
}
