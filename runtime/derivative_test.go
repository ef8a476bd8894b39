package runtime_test

import (
	"math"
	"slices"
	"testing"

	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

// differences returns the Jacobian of the definition by central differences.
func differences(s *surrogate.Surrogate, in []float64) []float64 {
	const h = 1e-7
	jac := make([]float64, s.NumOutputs()*len(in))
	for j := range in {
		up, down := slices.Clone(in), slices.Clone(in)
		up[j], down[j] = in[j]+h, in[j]-h
		below := surrogatetest.Naive(s, down)
		for i, above := range surrogatetest.Naive(s, up) {
			jac[i*len(in)+j] = (above - below[i]) / (up[j] - down[j])
		}
	}
	return jac
}

func TestDerivativesAgreeWithDifferences(t *testing.T) {
	for seed := range uint64(60) {
		shape := surrogatetest.AnyShape(seed)
		s := surrogatetest.Random(seed, shape)
		in := surrogatetest.Points(s, seed, 1)
		want := differences(s, in)
		weights, product := make([]float64, s.NumOutputs()), make([]float64, len(in))
		for i := range weights {
			weights[i] = math.Sin(float64(i + 1))
			for j := range in {
				product[j] += weights[i] * want[i*len(in)+j]
			}
		}
		onEachSet(t, func(t *testing.T) {
			e := s.Evaluator()
			for range 2 { // the second time on used scratch
				jac, jacIntact := guarded(t, len(want))
				gradient, gradientIntact := guarded(t, len(in))
				must(t, e.Jacobian(jac, in))
				must(t, e.VectorJacobian(gradient, weights, in))
				agree(t, jac, want, 1e-6+rounding(s), seed, shape)
				agree(t, gradient, product, 1e-6+rounding(s), seed, shape)
				jacIntact()
				gradientIntact()
			}
		})
	}
}

func TestStages(t *testing.T) {
	for seed := range uint64(60) {
		s := surrogatetest.Random(seed, surrogatetest.AnyShape(seed))
		in, e := surrogatetest.Points(s, seed, 1), s.Evaluator()
		wantX := surrogatetest.Coordinates(s, in)
		wantZ := surrogatetest.Components(s, wantX)
		x, z := make([]float64, len(wantX)), make([]float64, len(wantZ))
		out, _ := guarded(t, s.NumOutputs())
		must(t, e.Encode(x, in))
		must(t, e.Core(z, x))
		must(t, e.Decode(out, z))
		agree(t, x, wantX, 1e-13, seed)
		agree(t, z, wantZ, rounding(s), seed)
		agree(t, out, surrogatetest.Naive(s, in), rounding(s), seed)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
