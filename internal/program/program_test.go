package program_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/opgen/opgen/internal/program"
	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

// each runs a test on random surrogates, with some points in their ranges.
func each(t *testing.T, test func(t *testing.T, s *surrogate.Surrogate, points [][]float64)) {
	for seed := range uint64(60) {
		shape := surrogatetest.AnyShape(seed)
		shape.Size = min(shape.Size, 6)
		shape.Rank = min(shape.Rank, shape.Size)
		s := surrogatetest.Random(seed, shape)
		t.Run("", func(t *testing.T) {
			test(t, s, slices.Collect(slices.Chunk(surrogatetest.Points(s, seed, 8), s.NumInputs())))
		})
	}
}

func run(t *testing.T, p *program.Program, arguments ...[]float64) []float64 {
	t.Helper()
	result, err := p.Run(arguments...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func near(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d values, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance*(1+math.Abs(want[i]))) {
			t.Fatalf("%s[%d] is %v, want %v", what, i, got[i], want[i])
		}
	}
}

func TestPassesKeepValuesWithinTheBound(t *testing.T) {
	each(t, func(t *testing.T, s *surrogate.Surrogate, points [][]float64) {
		p := s.Program()
		nested := program.Nest(p)
		unrolled, bounds := program.Unroll(nested), program.Analyse(nested, points).Bounds
		encode, core, decode := s.Parts()
		for _, point := range points {
			want := surrogatetest.Naive(s, point)
			near(t, "the program", run(t, p, point), want, 1e-13)
			near(t, "its parts", run(t, decode, run(t, core, run(t, encode, point))), want, 1e-13)
			for i, got := range run(t, unrolled, point) {
				bound := bounds[i].At(want[i])
				if !(math.Abs(got-want[i]) <= 2*bound && bound < 1e-2) {
					t.Fatalf("unrolled, value %d is %v, want %v ± %v", i, got, want[i], bound)
				}
			}
		}
	})
}

func TestUnrolledProgramsAreScalar(t *testing.T) {
	each(t, func(t *testing.T, s *surrogate.Surrogate, _ [][]float64) {
		p := program.Unroll(program.Nest(s.Program()))
		for v, op := range p.Ops[1:] {
			load := op.Kind == program.Gather && op.Args[0] == 0
			if program.Value(v+1) != p.Result && (op.Size != 1 || !op.Kind.Elementwise() && op.Kind != program.Constant && !load) {
				t.Fatalf("%+v", op)
			}
		}
	})
}

// wave returns n numbers of mixed sign.
func wave(n int, frequency float64) (v []float64) {
	for i := range n {
		v = append(v, math.Cos(frequency*float64(i+1)))
	}
	return v
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func TestDerivativesAgreeWithDifferences(t *testing.T) {
	each(t, func(t *testing.T, s *surrogate.Surrogate, points [][]float64) {
		const step = 1e-7
		in, weights, direction := points[0], wave(s.NumOutputs(), 1), wave(s.NumInputs(), 2)
		along := func(p *program.Program, rest ...[]float64) []float64 {
			at := func(by float64) []float64 {
				moved := slices.Clone(in)
				for j := range moved {
					moved[j] += by * direction[j]
				}
				return run(t, p, append([][]float64{moved}, rest...)...)
			}
			slopes, below := at(step), at(-step)
			for i := range slopes {
				slopes[i] = (slopes[i] - below[i]) / (2 * step)
			}
			return slopes
		}
		nested := program.Nest(s.Program())
		for _, p := range []*program.Program{nested, program.Unroll(nested)} {
			gradient, slopes := program.Gradient(p, 0), along(p)
			near(t, "the tangent", run(t, program.Tangent(p), in, direction), slopes, 1e-5)
			near(t, "the gradient", []float64{dot(run(t, program.Unroll(gradient), in, weights), direction)}, []float64{dot(slopes, weights)}, 1e-5)
			near(t, "the second derivative", run(t, program.Unroll(program.Gradient(gradient, 0)), in, weights, direction), along(gradient, weights), 1e-5)
		}
		if s.NumOutputs() < 20 {
			var got []float64
			for row := range slices.Chunk(run(t, program.Jacobian(nested), in), len(in)) {
				got = append(got, dot(row, direction))
			}
			near(t, "the Jacobian", got, along(nested), 1e-5)
		}
	})
}

func TestDerivativesKeepTheChecks(t *testing.T) {
	p := program.Unroll(program.Gradient(program.Nest(surrogatetest.Random(1, surrogatetest.Shape{}).Program()), 0))
	_, err := p.Run([]float64{math.NaN(), 1, 1}, []float64{1})
	if failure, ok := errors.AsType[*program.Failure](err); !ok || failure.Input != 0 {
		t.Errorf("got %v", err)
	}
}

func TestElementaryFunctions(t *testing.T) {
	apply := func(kind program.Kind, x float64) float64 {
		var b program.Builder
		return run(t, b.Program(b.Apply(kind, b.Argument("x", 1))), []float64{x})[0]
	}
	for x := -700.0; x < 700; x += 0.37 {
		near(t, "exp", []float64{apply(program.Exp, x) / math.Exp(x), apply(program.Log, math.Exp(x))}, []float64{1, x}, 0x1p-51)
	}
}

func TestReciprocalIsBoundedByItsValue(t *testing.T) {
	// Intervals cannot tell that 0.05 + x − x² stays far from its clamp.
	var b program.Builder
	x := b.Check(b.Argument("x", 1), []program.Range{{Max: 1}})
	z := b.Add(b.Literal(0.05, 1), b.Sub(x, b.Mul(x, x)))
	p := b.Program(b.Apply(program.Div, b.Literal(1, 1), b.Apply(program.Max, z, b.Literal(1e-12, 1))))
	if bound := program.Analyse(p, [][]float64{{0.5}}).Bounds[0].At(20); !(20*0x1p-53 < bound && bound < 1e-12) {
		t.Errorf("the bound at 20 is %v", bound)
	}
}

// Powers of degree 12 would cancel too much, and a recurrence takes three more
// operations a degree.
func TestHighDegreesTakeTwoOperationsEach(t *testing.T) {
	c := surrogatetest.RandomComposition(1, surrogatetest.Shape{Inputs: 1, Terms: 13})
	c.Outputs[0].Accuracy.Error = 1e-11
	s := c.Surrogate()
	p := program.Unroll(program.Nest(s.Program()))
	if p.Cost() > 2*13+8 {
		t.Errorf("it costs %d", p.Cost())
	}
	for _, x := range surrogatetest.Points(s, 1, 50) {
		near(t, "the value", run(t, p, []float64{x}), surrogatetest.Naive(s, []float64{x}), 1e-14)
	}
}

// In powers, one product of 40 shifted factors would be 2⁴⁰ terms.
func TestLongProductsAreNotMultipliedOut(t *testing.T) {
	const n = 40
	term := program.Term{Coefficients: []float64{1}}
	for j := range int32(n) {
		term.Index = append(term.Index, program.Factor{Coordinate: j, Degree: 1})
	}
	var b program.Builder
	polynomial := &program.Polynomial{Bases: slices.Repeat([]program.Recurrence{{{Alpha: 1, Beta: 0.1}}}, n), Terms: []program.Term{term}}
	p := program.Unroll(program.Nest(b.Program(b.Series(polynomial, 1, b.Argument("y", n)))))
	near(t, "the product", run(t, p, slices.Repeat([]float64{1}, n)), []float64{math.Pow(1.1, n)}, 1e-14)
	if p.Cost() > 4*n {
		t.Errorf("it costs %d", p.Cost())
	}
}
