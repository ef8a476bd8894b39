package runtime_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/runtime"
	"github.com/opgen/opgen/surrogate"
)

func rangeError(t *testing.T, err error) *runtime.RangeError {
	t.Helper()
	var r *runtime.RangeError
	if !errors.Is(err, runtime.ErrOutOfRange) || !errors.As(err, &r) {
		t.Fatalf("got %v, want a range error", err)
	}
	return r
}

func TestEveryValueIsChecked(t *testing.T) {
	const points = 45
	for _, narrow := range []bool{false, true} {
		// The last inputs are in no term.
		s := surrogatetest.Random(1, surrogatetest.Shape{Inputs: 19, Terms: 12, Maps: true, Float32: narrow})
		coordinates, in, out := s.Laws(), surrogatetest.Points(s, 1, points), make([]float64, points)
		onEachSet(t, func(t *testing.T) {
			e, n := s.Evaluator(), len(coordinates)
			for i, good := range in {
				row, d := i/n, coordinates[i%n]
				in[i] = []float64{d.Lo - 1e-12, d.Hi + 1e-12, math.NaN(), math.Inf(-1)}[(i+row)%4]
				r := rangeError(t, e.EvalBatch(out, in))
				if r.Row != row || r.Input != i%n || r.Lo != d.Lo || r.Hi != d.Hi || math.Float64bits(r.Value) != math.Float64bits(in[i]) {
					t.Fatalf("value %d: got %+v", i, *r)
				}
				point := in[row*n:][:n]
				rangeError(t, e.Eval(out[:1], point))
				rangeError(t, e.Jacobian(make([]float64, n), point))

				// One ulp outside is rounding.
				in[i] = []float64{math.Nextafter(d.Lo, -9), math.Nextafter(d.Hi, 9)}[row%2]
				must(t, e.EvalBatch(out, in))
				must(t, e.Eval(out[:1], point))
				in[i] = good
			}
		})
	}
}

func TestRangeErrorNamesTheInput(t *testing.T) {
	c := surrogatetest.RandomComposition(1, surrogatetest.Shape{Inputs: 6})
	c.Inputs[3].Coordinates[1] = uniform(0.5, 2)
	s := c.Surrogate()
	in := surrogatetest.Points(s, 1, 3)
	in[2*6+4] = 5
	const want = "row 2: input x4[1] = 5 is out of range [0.5, 2]"
	if got := rangeError(t, s.Evaluator().EvalBatch(make([]float64, 3), in)).Error(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFieldsAreClampedWithinTheirAllowance(t *testing.T) {
	c := surrogatetest.RandomComposition(1, surrogatetest.Shape{Inputs: 7})
	c.Inputs = []surrogate.Encoding{surrogatetest.FourierInput("a", 9, 3, 7)}
	s := c.Surrogate()
	onEachSet(t, func(t *testing.T) {
		e, out := s.Evaluator(), make([]float64, 2)
		field := func(x float64) []float64 { return s.Point([]float64{0, x, 0, 0, 0, 0, 0}) }
		// A mode's norm is 1/4, and the allowance 1e-3.
		must(t, e.EvalBatch(out, slices.Concat(field(1), field(1.003))))
		agree(t, out[1:], out[:1], 1e-14)
		r := rangeError(t, e.EvalBatch(out, slices.Concat(field(1), field(1.005))))
		if !r.Field || r.Row != 1 || r.Name != "a" || math.Abs(r.Value-0.005/4) > 1e-14 {
			t.Errorf("got %+v", *r)
		}
		for _, spike := range []float64{2, math.NaN(), math.Inf(1)} {
			in := field(0)
			in[80] = spike
			rangeError(t, e.Eval(out[:1], in))
		}
	})
}

func TestWrongLengths(t *testing.T) {
	e := surrogatetest.Random(1, surrogatetest.Shape{Inputs: 2, Size: 3}).Evaluator()
	v := func(n int) []float64 { return slices.Repeat([]float64{1.1}, n) }
	for i, err := range []error{
		e.Eval(v(3), v(1)), e.Eval(v(3), v(3)), e.Eval(v(4), v(2)), e.Eval(nil, nil),
		e.EvalBatch(v(3), v(3)), e.EvalBatch(v(3), v(4)), e.EvalBatch(v(7), v(4)), e.EvalBatch(v(3), nil),
		e.Jacobian(v(5), v(2)), e.Jacobian(v(6), v(3)),
		e.VectorJacobian(v(2), v(2), v(2)), e.VectorJacobian(v(3), v(3), v(2)),
		e.Hessian(v(3), v(3), v(2)), e.Hessian(v(4), v(2), v(2)), e.Hessian(v(4), v(3), v(1)),
		e.Encode(v(3), v(2)), e.Core(v(2), v(2)), e.Decode(v(3), v(2)),
	} {
		if err == nil || errors.Is(err, runtime.ErrOutOfRange) {
			t.Errorf("call %d: got %v", i, err)
		}
	}
}
