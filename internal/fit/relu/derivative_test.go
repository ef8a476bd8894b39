package relu_test

import (
	"math"
	"testing"

	"github.com/opgen/opgen/internal/fit/relu"
	"github.com/opgen/opgen/internal/program"
	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

// At round points and at the ends of the ranges many neurons are at their kinks.
// The slopes must still be near those of the polynomial.
func TestDerivativesAtRoundPoints(t *testing.T) {
	for seed, lo := range []float64{-1, 0, 1, 1e6} {
		for _, precision := range []surrogate.Precision{surrogate.Float64, surrogate.Float32} {
			c := surrogatetest.RandomComposition(uint64(seed), surrogatetest.Shape{Inputs: 2, Terms: 5, Outputs: 2})
			for j := range c.Inputs {
				d := surrogate.Distribution{Kind: surrogate.Uniform, Lo: lo, Hi: lo + 2}
				if lo == 1 && j == 0 {
					d.Kind = surrogate.LogUniform
				}
				c.Inputs[j].Coordinates[0] = surrogate.NewCoordinate(d, d.Map(), 0)
			}
			exact := c.Surrogate().Evaluator()
			var err error
			if c.Network, err = relu.Construct(c, []float64{1e-4, 1e-4}); err != nil {
				t.Fatal(err)
			}
			c.Precision = precision
			s := c.Surrogate()
			tables, unrolled := s.Evaluator(), program.Jacobian(program.Unroll(program.Nest(s.Program())))
			for i := range 81 {
				in, want, got := []float64{lo + float64(i/9)/4, lo + float64(i%9)/4}, make([]float64, 4), make([]float64, 4)
				also, err := unrolled.Run(in)
				if err != nil || exact.Jacobian(want, in) != nil || tables.Jacobian(got, in) != nil {
					t.Fatal(in, "is refused")
				}
				for k := range want {
					if !(max(math.Abs(got[k]-want[k]), math.Abs(also[k]-want[k])) < 0.1*(1+math.Abs(want[k]))) {
						t.Fatalf("in %s at %v the slopes are %v and %v, want about %v", precision, in, got, also, want)
					}
				}
			}
		}
	}
}
