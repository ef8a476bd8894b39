package surrogate_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/surrogate"
)

// kernelSum has one centre, at (0.3, −0.7), and lengths of 1/2 and 1/50.
func kernelSum(radial surrogate.Radial) (*surrogate.Surrogate, *surrogate.KernelStage) {
	law := surrogate.Distribution{Kind: surrogate.Uniform, Lo: -1, Hi: 1}
	s := &surrogate.Surrogate{Package: "kernel", Inputs: []surrogate.Input{{Label: surrogate.Label{Name: "x"}, Count: 2, Laws: []surrogate.Distribution{law, law}}}}
	k := &surrogate.KernelStage{
		From: surrogate.Spans{{Count: 2}}, Radial: radial,
		Scales: surrogate.Vector{2, 50}, Centres: []surrogate.Vector{{0.6, -35}}, Weights: []surrogate.Vector{{1}},
	}
	s.Add(&surrogate.RangeGuard{From: k.From})
	s.Outputs = []surrogate.Output{{Label: surrogate.Label{Name: "y"}, From: surrogate.Spans{s.Add(k)}}}
	return s, k
}

func TestAKernelHasItsDerivativesAtACentre(t *testing.T) {
	curvatures := map[surrogate.Radial]float64{surrogate.Matern32: -1, surrogate.Matern52: -1.0 / 3, surrogate.Matern92: -1.0 / 7, surrogate.Gaussian: -2}
	for radial, curvature := range curvatures {
		s, _ := kernelSum(radial)
		e, centre := s.Evaluator(), []float64{0.3, -0.7}
		gradient, hessian := make([]float64, 2), make([]float64, 4)
		if err := e.Jacobian(gradient, centre); err != nil || !(floats.Norm(gradient, 2) < 1e-10) {
			t.Errorf("%s: gradient %v, %v", radial, gradient, err)
		}
		if err := e.Hessian(hessian, []float64{1}, centre); err != nil || !floats.EqualApprox(hessian, []float64{4 * curvature, 0, 0, 2500 * curvature}, 1e-4) {
			t.Errorf("%s: Hessian %v, %v", radial, hessian, err)
		}
	}
}

func TestAnInvalidKernelIsRefused(t *testing.T) {
	if s, _ := kernelSum(surrogate.Gaussian); s.Validate() != nil {
		t.Fatal(s.Validate())
	}
	for name, spoil := range map[string]func(*surrogate.KernelStage){
		"radial":       func(k *surrogate.KernelStage) { k.Radial = "cubic" },
		"few scales":   func(k *surrogate.KernelStage) { k.Scales = k.Scales[:1] },
		"short centre": func(k *surrogate.KernelStage) { k.Centres[0] = k.Centres[0][:1] },
		"no centres":   func(k *surrogate.KernelStage) { k.Centres, k.Weights = nil, nil },
		"more weights": func(k *surrogate.KernelStage) { k.Weights = append(k.Weights, k.Weights[0]) },
		"infinite":     func(k *surrogate.KernelStage) { k.Weights[0][0] = math.Inf(1) },
	} {
		s, k := kernelSum(surrogate.Gaussian)
		if spoil(k); s.Validate() == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}
