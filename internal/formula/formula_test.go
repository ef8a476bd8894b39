package formula

import (
	"math"
	"testing"
)

func TestFormulas(t *testing.T) {
	for text, want := range map[string]float64{
		"1": 1, "-.5e1": -5, "010": 10, "1/2": 0.5, "2 - x - y": -3, "-x*(y + 1)": -8,
		"pow(x, y) + max(1,\n abs(-y))": 11, "sin(pi/x) * exp(log(y))": 3,
	} {
		f, err := Parse(text, 2)
		if err != nil || math.Abs(f([]float64{2, 3})-want) > 1e-15 {
			t.Errorf("%s is not %v: %v", text, want, err)
		}
	}
	for _, text := range []string{"", "2x", "1,5", "x//2", "x**2", "x % 2", "sin", "sin(1, 2)", "f(x)", "'a'", "1e999", "x.y", "sin(x...)"} {
		if _, err := Parse(text, 2); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func FuzzFormula(f *testing.F) {
	f.Add("100*(sin(2*pi*x)*cos(2*pi*y) + pow(z, -.5))")
	f.Fuzz(func(_ *testing.T, text string) {
		if formula, err := Parse(text, 3); err == nil {
			formula([]float64{0, 1, -1})
		}
	})
}
