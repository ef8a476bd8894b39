package runtime_test

import (
	"slices"
	"testing"

	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

func TestSignClampsValuesAndDerivatives(t *testing.T) {
	for _, sign := range []float64{1, -1} {
		s := line(uniform(-1, 1), 0, 1, surrogate.Link{})
		s.Outputs[0].Sign = sign
		e, got := s.Surrogate().Evaluator(), make([]float64, 6)
		for i, x := range []float64{sign / 2, -sign / 2} {
			must(t, e.Eval(got[3*i:][:1], []float64{x}))
			must(t, e.Jacobian(got[3*i+1:][:1], []float64{x}))
			must(t, e.VectorJacobian(got[3*i+2:][:1], []float64{3}, []float64{x}))
		}
		agree(t, got, []float64{sign / 2, 1, 3, 0, 0, 0}, 1e-15, sign)
	}
}

// The property tests cover the clamp only if it acts in their surrogates.
func TestRandomSurrogatesAreClamped(t *testing.T) {
	clamped := 0
	for seed := range uint64(60) {
		s := surrogatetest.RandomComposition(seed, surrogatetest.AnyShape(seed))
		in := surrogatetest.Points(s.Surrogate(), seed, 1)
		with := surrogatetest.Naive(s.Surrogate(), in)
		for i := range s.Outputs {
			s.Outputs[i].Sign = 0
		}
		if !slices.Equal(with, surrogatetest.Naive(s.Surrogate(), in)) {
			clamped++
		}
	}
	if clamped < 12 {
		t.Errorf("the clamp acts in %d of 60", clamped)
	}
}
