package runtime_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

func uniform(lo, hi float64) surrogate.Coordinate {
	d := surrogate.Distribution{Kind: surrogate.Uniform, Lo: lo, Hi: hi}
	return surrogate.NewCoordinate(d, d.Map(), 1)
}

// line returns the surrogate link(constant + slope·y) in one coordinate.
func line(c surrogate.Coordinate, constant, slope float64, link surrogate.Link) *surrogate.Composition {
	c.Basis = surrogate.Basis{A: []float64{0}, B: []float64{1}}
	return &surrogate.Composition{
		Precision: surrogate.Float64,
		Inputs:    []surrogate.Encoding{{Coordinates: []surrogate.Coordinate{c}}},
		Outputs: []surrogate.Expansion{{Polynomial: surrogate.Polynomial{Link: link, Terms: []surrogate.Term{
			{Coefficients: []float64{constant}},
			{Index: surrogate.Index{{Degree: 1}}, Coefficients: []float64{slope}},
		}}}},
	}
}

// withinUlps checks s against f, in a batch and singly.
func withinUlps(t *testing.T, s *surrogate.Composition, in []float64, ulps float64, f func(float64) float64) {
	onEachSet(t, func(t *testing.T) {
		e, batch, single := s.Surrogate().Evaluator(), make([]float64, len(in)), make([]float64, 1)
		must(t, e.EvalBatch(batch, in))
		for i, x := range in {
			must(t, e.Eval(single, in[i:i+1]))
			want := f(x)
			if ulp := max(0x1p-52*math.Abs(want), 0x1p-1074); !(max(math.Abs(batch[i]-want), math.Abs(single[0]-want)) <= ulps*ulp) {
				t.Fatalf("at %v: got %v and singly %v, want %v", x, batch[i], single[0], want)
			}
		}
	})
}

func TestLogarithm(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, least := range []float64{0x1p-1021, 1e-315} {
		in := []float64{-1, -least, -math.Sqrt2, -math.Sqrt(0.5), -1e308}
		for range 2000 {
			in = append(in, -math.Ldexp(1+r.Float64(), r.IntN(2000)-1000), -0.5-r.Float64())
		}
		c := uniform(-1e308, -least)
		c.Map = surrogate.Map{Log: true, Scale: 1}
		withinUlps(t, line(c, 0, 1, surrogate.Link{}), in, 3, func(x float64) float64 {
			if -x < 0x1p-1022 { // for which math.Log does not provide on amd64
				return math.Log(-x*0x1p100) - 100*math.Ln2
			}
			return math.Log(-x)
		})
	}
}

func TestLinks(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	in := []float64{0, 709, 800, -740, -800, -2000}
	for range 2000 {
		in = append(in, 1500*r.Float64()-750, r.NormFloat64())
	}
	c := uniform(-2000, 2000)
	c.Map = surrogate.Map{Scale: 1}
	for _, link := range []surrogate.Link{
		{Kind: surrogate.Exponential, Sign: -1, Lo: -1e9, Hi: 709},
		{Kind: surrogate.Reciprocal, Sign: -1, Lo: 0.1, Hi: 100},
	} {
		withinUlps(t, line(c, 0, 1, link), in, 3, link.Apply)
	}
}

// Float32 rounds only what varies, whatever its scale and offset.
func TestFloat32KeepsScalesApart(t *testing.T) {
	for _, scale := range []float64{1e-50, 1, 1e50} {
		s := line(uniform(1e9, 1e9+1), 1e6*scale, scale, surrogate.Link{})
		s.Precision = surrogate.Float32
		in := surrogatetest.Points(s.Surrogate(), 1, 64)
		withinUlps(t, s, in, 0x1p52*2e-13, func(x float64) float64 { return scale * (1e6 + 2*(x-1e9-0.5)) })

		s.Network = &surrogate.Network{Bounds: []float64{0}, Layers: []surrogate.Layer{
			{Bias: []float64{-1e9}, Matrix: surrogate.Matrix{Cols: 1, Rows: []surrogate.Row{{Values: []float64{1}}}}},
			{Bias: []float64{1e6 * scale}, Matrix: surrogate.Matrix{Cols: 1, Rows: []surrogate.Row{{Values: []float64{scale}}}}},
		}}
		s.Outputs[0].Modes = []surrogate.Vector{{scale}}
		withinUlps(t, s, in, 0x1p52*2e-13, func(x float64) float64 { return scale * scale * (1e6 + (x - 1e9)) })

		gradient := make([]float64, 1)
		must(t, s.Surrogate().Evaluator().VectorJacobian(gradient, []float64{1 / scale}, in[:1]))
		agree(t, []float64{gradient[0] / scale}, []float64{1}, 1e-6)
	}
}

func TestHighDegrees(t *testing.T) {
	for _, d := range []surrogate.Distribution{
		{Kind: surrogate.Uniform, Lo: -1, Hi: 1},
		{Kind: surrogate.Beta, Lo: 0, Hi: 1, A: 1.5, B: 0.8},
	} {
		s := surrogatetest.RandomComposition(1, surrogatetest.Shape{Inputs: 2})
		s.Inputs[1].Coordinates[0] = surrogate.NewCoordinate(d, d.Map(), 200)
		s.Outputs[0].Terms = []surrogate.Term{{Index: surrogate.Index{{Coordinate: 1, Degree: 200}}, Coefficients: []float64{1}}}
		in, got := surrogatetest.Points(s.Surrogate(), 1, 33), make([]float64, 33)
		onEachSet(t, func(t *testing.T) {
			must(t, s.Surrogate().Evaluator().EvalBatch(got, in))
			agree(t, got, naiveBatch(s.Surrogate(), in), 1e-12, d)
		})
	}
}

func TestGradientInPhysicalUnits(t *testing.T) {
	// x1²·x2 = (1300/3 + 400/√3·p_1 + 200/(3√5)·p_2) · (0.002 + 0.004/√3·p_1)
	s := &surrogate.Composition{
		Inputs:  []surrogate.Encoding{{Count: 2, Coordinates: []surrogate.Coordinate{uniform(10, 30), uniform(-0.002, 0.006)}}},
		Outputs: make([]surrogate.Expansion, 1),
	}
	for i, a := range []float64{1300.0 / 3, 400 / math.Sqrt(3), 200 / (3 * math.Sqrt(5))} {
		for j, b := range []float64{0.002, 0.004 / math.Sqrt(3)} {
			var ix surrogate.Index
			for c, degree := range []int{i, j} {
				if degree > 0 {
					ix = append(ix, surrogate.Factor{Coordinate: int32(c), Degree: int32(degree)})
				}
			}
			s.Outputs[0].Terms = append(s.Outputs[0].Terms, surrogate.Term{Index: ix, Coefficients: []float64{a * b}})
		}
	}
	onEachSet(t, func(t *testing.T) {
		e, got := s.Surrogate().Evaluator(), make([]float64, 3)
		must(t, e.Eval(got[:1], []float64{20, 0.002}))
		must(t, e.Jacobian(got[1:], []float64{20, 0.002}))
		agree(t, []float64{got[0] / 0.8, got[1] / 0.08, got[2] / 400}, []float64{1, 1, 1}, 1e-14)
	})
}
