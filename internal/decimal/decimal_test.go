package decimal

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestKnownValues(t *testing.T) {
	for i, c := range [][2]float64{
		{Digits(-1234.5, 2), -1200}, {Digits(0.1+0.2, 15), 0.3},
		{Above(1.231e-7, 3), 1.24e-7}, {Above(1e-4, 3), 1e-4}, {Above(9.991, 3), 10}, {Above(0, 3), 0},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}

func TestShortest(t *testing.T) {
	for v, want := range map[float64][2]int{0: {1, 0}, 1200: {2, 3}, -0.0125: {3, -2}, 1e-300: {1, -300}, math.Pi: {16, 0}} {
		if digits, exponent := Shortest(v); [2]int{digits, exponent} != want {
			t.Errorf("Shortest(%v) = %d, %d, want %v", v, digits, exponent, want)
		}
	}
}

func TestAboveNeverFlatters(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		v := math.Nextafter(Digits(math.Exp(80*random.NormFloat64()), 1+random.IntN(5)), math.Inf(1))
		if got := Above(v, 3); got < v || got > 1.0101*v || got != Digits(got, 3) {
			t.Fatalf("%v gives %v", v, got)
		}
	}
}

func TestWithin(t *testing.T) {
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
		if got := Within(c.v, c.step); math.Float64bits(got) != math.Float64bits(c.want) {
			t.Errorf("Within(%v, %v) = %v, want %v", c.v, c.step, got, c.want)
		}
	}
}

func TestDigitsAgreeWithText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		digits, v := 1+random.IntN(10), random.NormFloat64()*math.Pow10(random.IntN(50)-30)
		tie, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits, 64), 64) // one time in ten
		for _, v := range []float64{v, tie, math.Nextafter(math.Pow10(random.IntN(40)-25), v), 0, math.Inf(1)} {
			want, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits-1, 64), 64)
			if got := Digits(v, digits); got != want {
				t.Fatalf("%v to %d digits is %v, want %v", v, digits, got, want)
			}
		}
	}
}
