package relu_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/fit/relu"
	"github.com/opgen/opgen/internal/surrogatetest"
)

func TestExtremeOutputsAreEmulated(t *testing.T) {
	for _, factor := range []float64{1e200, 1e-200} {
		s := surrogatetest.RandomComposition(1, surrogatetest.Shape{Terms: 8, Outputs: 2})
		for _, term := range s.Outputs[1].Terms {
			floats.Scale(factor, term.Coefficients)
		}
		point := surrogatetest.Points(s.Surrogate(), 1, 1)
		want := surrogatetest.Naive(s.Surrogate(), point)[1]
		var err error
		if s.Network, err = relu.Construct(s, []float64{1e-4, 1e-4}); err != nil {
			t.Errorf("at %v: %v", factor, err)
			continue
		}
		gap, bound := math.Abs(surrogatetest.Naive(s.Surrogate(), point)[1]-want), s.Network.Bounds[1]
		if !(gap <= bound && bound < 0.01*factor) || s.Network.Errors[1] == 0 {
			t.Errorf("at %v the gap is %v, its bound %v and the error %v", factor, gap, bound, s.Network.Errors[1])
		}
	}
}
