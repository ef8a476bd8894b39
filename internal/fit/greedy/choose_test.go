package greedy_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/opgen/opgen/internal/fit/greedy"
	"github.com/opgen/opgen/internal/linalg"
)

func TestFewTermsOfManyAreFoundUnderNoise(t *testing.T) {
	const n, noise = 150, 0.01
	random, points, z := rand.New(rand.NewPCG(1, 1)), linalg.New(n, 6).Slices(), linalg.New(n, 4)
	for i, x := range points {
		for j := range x {
			x[j] = 2*random.Float64() - 1
		}
		for k := range z.Cols {
			z.Row(i)[k] = x[1] + float64(k)*x[1]*x[4] + math.Pow(x[2], 4) + noise*random.NormFloat64()
		}
	}
	choice := greedy.Choose(greedy.NewTable(points), z, 20)
	for _, want := range [][]byte{{0, 1, 0, 0, 0, 0}, {0, 1, 0, 0, 1, 0}, {0, 0, 4, 0, 0, 0}} {
		if !slices.Contains(choice.Terms[:min(choice.Best, 8)], string(want)) {
			t.Errorf("the degrees %v are not among the first of %q", want, choice.Terms)
		}
	}
	if ratio := choice.Error / (noise * math.Sqrt(float64(z.Cols))); !(0.85 < ratio && ratio < 1.15) {
		t.Errorf("the error is %.2g times the noise", ratio)
	}
}
