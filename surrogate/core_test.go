package surrogate_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	. "github.com/opgen/opgen/surrogate"
)

// line is the leaf a + b·y_j.
func line(a, b float64, j int32) Node {
	return Node{Terms: []Term{{Coefficients: []float64{a}}, {Index: Index{{Coordinate: j, Degree: 1}}, Coefficients: []float64{b / math.Sqrt(3)}}}}
}

func number(a float64) Node { return Node{Terms: []Term{{Coefficients: []float64{a}}}} }

func combine(rule Rule, parts ...Node) Node { return Node{Rule: rule, Parts: parts} }

func tree(root Node) Tree { return Tree{Maps: []Map{Affine(-1, 1), Affine(-1, 1)}, Root: root} }

// onSquare returns a surrogate of the inputs a and b in [−1, 1].
func onSquare(t *testing.T, outputs ...Expansion) *Surrogate {
	t.Helper()
	c, law := Composition{Outputs: outputs}, Distribution{Kind: Uniform, Lo: -1, Hi: 1}
	for _, name := range []string{"a", "b"} {
		c.Inputs = append(c.Inputs, Encoding{Label: Label{Name: name}, Coordinates: []Coordinate{NewCoordinate(law, law.Map(), 1)}})
	}
	for k := range outputs {
		outputs[k].Name = string(rune('u' + k))
	}
	text, err := c.Surrogate().Lock()
	if err != nil {
		t.Fatal(err)
	}
	s, err := ParseLock(LockFile, text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestCoresMixWithPolynomials(t *testing.T) {
	layer := func(bias float64, weights ...float64) Layer {
		return Layer{Bias: Vector{bias}, Matrix: Matrix{Cols: len(weights), Rows: []Row{{Values: weights}}}}
	}
	network := Node{Network: &Network{Activation: Tanh, Layers: []Layer{layer(0.1, 2, -1), layer(0.5, 3)}}}
	linked, wide := combine(Smaller, line(0, 1, 0), number(0.25)), line(0, 1, 1)
	linked.Link, wide.Decoder = Link{Kind: Exponential, Sign: 1, Lo: -9, Hi: 9}, Decoder{Offset: Vector{1, 2}, Modes: []Vector{{3, 4}}}
	s := onSquare(t,
		Expansion{Core: tree(combine(Larger, line(0, 1, 0), line(0, 1, 1), Node{}))},
		Expansion{Polynomial: Polynomial{Terms: line(1, 2, 0).Terms}},
		Expansion{Count: 3, Sign: 1, Core: Cores{tree(combine(Sum, network, linked)), tree(combine(Product, wide, line(0, 1, 0)))}},
		Expansion{Count: 2, Core: tree(combine(Blend, line(0, 3, 0), wide, number(7)))},
	)
	for _, x := range [][]float64{{0.3, -0.7}, {-0.6, 0.2}, {-1, -1}, {0, 0}} {
		a, b, got := x[0], x[1], make([]float64, 7)
		w := 1 / (1 + math.Exp(-3*a))
		want := []float64{
			max(a, b, 0), 1 + 2*a,
			max(0.5+3*math.Tanh(0.1+2*a-b)+math.Exp(min(a, 0.25)), 0), max((1+3*b)*a, 0), max((2+4*b)*a, 0),
			w*(1+3*b) + (1-w)*7, w*(2+4*b) + (1-w)*7,
		}
		if err := s.Evaluator().Eval(got, x); err != nil || !floats.EqualApprox(got, want, 1e-14) {
			t.Errorf("at %v: got %v, %v; want %v", x, got, err, want)
		}
	}
}

func TestSteepBlend(t *testing.T) {
	const steepness = 1e9
	e := onSquare(t, Expansion{Core: tree(combine(Blend, line(0, steepness, 0), line(0, 1, 1), number(1e12)))}).Evaluator()
	for _, c := range []struct {
		a    float64
		want []float64 // the value, the gradient and the Hessian
	}{
		{1, []float64{0.5, 0, 1, 0, 0, 0, 0}},
		{1e-7, []float64{0.5, 0, 1, 0, 0, 0, 0}},
		{-1e-7, []float64{1e12, 0, 0, 0, 0, 0, 0}},
		{0, []float64{(1e12 + 0.5) / 2, steepness / 4 * (0.5 - 1e12), 0.5, 0, steepness / 4, steepness / 4, 0}},
	} {
		x, got := []float64{c.a, 0.5}, make([]float64, 7)
		if e.Eval(got[:1], x) != nil || e.Jacobian(got[1:3], x) != nil || e.Hessian(got[3:], []float64{1}, x) != nil || !floats.EqualApprox(got, c.want, 1e-15) {
			t.Errorf("at %v: got %v, want %v", x, got, c.want)
		}
	}
}
