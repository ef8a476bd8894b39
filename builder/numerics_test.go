package builder_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/opgen/opgen/runtime"
)

func TestSmallSlopeOnLargeConstant(t *testing.T) {
	eachMethod(t, func(t *testing.T, method string) {
		s := newProject(t, func(x []float64) float64 { return 0.12345678901234568 + 1e-9*x[0] }).
			build(method, "inputs: [{name: x, uniform: [0, 1]}]")
		near(t, "the rise", eval(t, s, 1)-eval(t, s, 0), 1e-9, 1e-15)
		if s.Build.Runs() > 200 {
			t.Errorf("a straight line took %d runs", s.Build.Runs())
		}
	})
}

func TestConstantOfANormalInput(t *testing.T) {
	eachMethod(t, func(t *testing.T, method string) {
		s := newProject(t, func([]float64) float64 { return 0.1 }).
			build(method, "inputs: [{name: x, normal: {mean: 0, sd: 1}}]", "tolerance: 1e-6")
		near(t, "the value", eval(t, s, 2), 0.1, 1e-16)
		if a := s.Outputs[0].Accuracy; a.Error != 0 || a.Spread != 0 || !s.Build.Met {
			t.Errorf("got %+v", a)
		}
	})
}

func TestRangeEnds(t *testing.T) {
	eachMethod(t, func(t *testing.T, method string) {
		s := newProject(t, func(x []float64) float64 { return math.Exp(x[0]) }).
			build(method, "inputs: [{name: x, uniform: [0.1, 0.3]}]", "tolerance: 1e-6")
		near(t, "exp(0.3)", eval(t, s, math.Nextafter(0.3, 1)), 1.349859, 5e-7)
		for _, x := range []float64{5, math.NaN()} {
			if err := s.Evaluator().Eval(make([]float64, 1), []float64{x}); !errors.Is(err, runtime.ErrOutOfRange) {
				t.Errorf("at %v: %v", x, err)
			}
		}
	})
}

func TestGaussianInputs(t *testing.T) {
	eachMethod(t, func(t *testing.T, method string) {
		p := newProject(t, func(x []float64) float64 { return math.Exp(0.3*x[0] + 0.1*x[1]) })
		const inputs = "inputs: [{name: x, count: 2, normal: {mean: 0, sd: 1}}]"
		p.build(method, inputs, "max_runs: 50")
		s := p.build(method, inputs, "max_runs: 120")
		near(t, "the mean", s.Statistics()[0].Mean[0], 1.0512711, 1e-7)
		if p.repeats() > 1 { // the spot check
			t.Errorf("a larger budget repeated %d runs", p.repeats())
		}
	})
}

func TestPhysicalUnits(t *testing.T) {
	eachMethod(t, func(t *testing.T, method string) {
		s := newProject(t, func(x []float64) float64 { return x[0] * x[0] * x[1] }).
			build(method, "inputs: [{name: a, uniform: [10, 30]}, {name: b, uniform: [-0.002, 0.006]}]")
		near(t, "the value", eval(t, s, 20, 0.002), 0.8, 1e-9)
		gradient := make([]float64, 2)
		if err := s.Evaluator().Jacobian(gradient, []float64{20, 0.002}); err != nil {
			t.Fatal(err)
		}
		near(t, "∂/∂a", gradient[0], 0.08, 1e-9)
		near(t, "∂/∂b", gradient[1], 400, 1e-6)
	})
}

func TestLogNormalMomentsComeBack(t *testing.T) {
	eachMethod(t, func(t *testing.T, method string) {
		s := newProject(t, func(x []float64) float64 { return x[0] }).
			build(method, "inputs: [{name: x, lognormal: {mean: 500, sd: 270}}]", "tolerance: 1e-6")
		statistics := s.Statistics()[0]
		near(t, "the mean", statistics.Mean[0], 500, 0.01)
		near(t, "the deviation", math.Sqrt(statistics.Variance[0]), 270, 0.01)
	})
}

func TestOutputsOfAnyScale(t *testing.T) {
	eachMethod(t, func(t *testing.T, method string) {
		p := newProject(t, nil)
		p.model = func(out, in []float64) error {
			out[0], out[1], out[2] = 0, 1e-13*(in[0]+2*in[1]), 1e9*math.Sin(in[0]*in[1])
			return nil
		}
		s := p.build(method, "inputs: [{name: a, uniform: [0, 1]}, {name: b, uniform: [0, 1]}]",
			"outputs: [{name: zero}, {name: tiny}, {name: huge}]", "tolerance: 1e-5")
		statistics := s.Statistics()
		near(t, "the constant's variance", statistics[0].Variance[0], 0, 0)
		near(t, "the first index", statistics[1].First[0], 0.2, 1e-4)
		near(t, "the second index", statistics[1].First[1], 0.8, 1e-4)
	})
}

func TestManyOutputsOfLowRank(t *testing.T) {
	eachMethod(t, func(t *testing.T, method string) {
		p := newProject(t, nil)
		p.model = func(out, in []float64) error {
			for j := range out {
				out[j] = in[0] + float64(j)/1000*in[1]
			}
			return nil
		}
		s := p.build(method, cube(6), "outputs: [{name: u, count: 1000}]")
		if rank := s.Expansions()[0].Rank(); rank != 2 || s.NumTerms() > 3 {
			t.Errorf("rank %d, with %d terms", rank, s.NumTerms())
		}
	})
}

func TestNoStallAtAFalseZero(t *testing.T) {
	eachMethod(t, func(t *testing.T, method string) {
		s := newProject(t, func(x []float64) float64 { return x[0]*x[1]*x[2] + x[3] }).build(method, cube(10), "tolerance: 1e-6")
		near(t, "a corner", eval(t, s, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0), 2, 1e-4)
	})
}

// noise is a standard normal number that depends on the point alone.
func noise(x []float64) float64 {
	return rand.New(rand.NewPCG(math.Float64bits(x[0]), math.Float64bits(x[len(x)-1]))).NormFloat64()
}

func TestNoStallUnderNoise(t *testing.T) {
	t.Parallel()
	s := newProject(t, func(x []float64) float64 { return math.Sin(x[0])*math.Sin(x[1]) + 1e-3*noise(x) }).
		build(cube(10), "max_runs: 150")
	near(t, "a value", eval(t, s, 0.8, -0.7, 0, 0, 0, 0, 0, 0, 0, 0), math.Sin(0.8)*math.Sin(-0.7), 5e-3)
}
