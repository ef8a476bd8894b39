package emit

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

// jump returns y = max(a + b, ½) where a > 0.3 b + 0.1, and otherwise a − b.
func jump() *surrogate.Surrogate {
	plane := func(constant, a, b float64) surrogate.Node {
		return surrogate.Node{Terms: []surrogate.Term{
			{Coefficients: []float64{constant}},
			{Index: surrogate.Index{{Coordinate: 0, Degree: 1}}, Coefficients: []float64{a / math.Sqrt(3)}},
			{Index: surrogate.Index{{Coordinate: 1, Degree: 1}}, Coefficients: []float64{b / math.Sqrt(3)}},
		}}
	}
	kink := surrogate.Node{Rule: surrogate.Larger, Parts: []surrogate.Node{plane(0, 1, 1), {Terms: plane(0.5, 0, 0).Terms[:1]}}}
	return surrogatetest.Named("jump", &surrogate.Composition{
		Inputs: []surrogate.Encoding{scalar("a", uniform(-1, 1)), scalar("b\n+build", uniform(-1, 1))},
		Outputs: []surrogate.Expansion{{Label: surrogate.Label{Name: "y"}, Core: surrogate.Tree{
			Maps: slices.Repeat([]surrogate.Map{surrogate.Affine(-1, 1)}, 2),
			Root: surrogate.Node{Rule: surrogate.Blend, Parts: []surrogate.Node{plane(-1e8, 1e9, -3e8), kink, plane(0, 1, -1)}},
		}}},
	})
}

func TestCommentDrawsTheStructure(t *testing.T) {
	const want = `
// Output y is a jump between (the larger of a polynomial and a constant) and a
// polynomial.
//
//	a jump between
//	├─ boundary g: a polynomial of 3 terms in a, "b\n+build"
//	├─ where g > 0: the larger of
//	│  ├─ [1] a polynomial of 3 terms in a, "b\n+build"
//	│  └─ [2] a constant
//	└─ where g < 0: [3] a polynomial of 3 terms in a, "b\n+build"
`
	if doc := string(mustEmit(t, jump())["opgen_doc.go"]); !strings.Contains(doc, want) || !strings.Contains(doc, "but inside a jump") {
		t.Errorf("the package comment is\n%s", doc)
	}
}

func TestRoundingAtAJump(t *testing.T) {
	s := jump()
	y, evaluator := newGenerator(s).Outputs[0], s.Evaluator()
	if y.BesideJumps.At(2) > 1e-13 || y.Rounding.At(2) > 1e-4 {
		t.Errorf("the bounds %v and %v are too wide to be of use", y.BesideJumps, y.Rounding)
	}
	var inside float64
	for b := -1.0; b < 1; b += 0.01 {
		for _, g := range []float64{-1e6, -65, -3, 0, 0.5, 30, 65, 1e6} {
			x, got := []float64{0.3*b + 0.1 + g/1e9, b}, []float64{0}
			if err := evaluator.Eval(got, x); err != nil {
				t.Fatal(err)
			}
			gap, bound := math.Abs(got[0]-surrogatetest.Naive(s, x)[0]), y.BesideJumps
			if math.Abs(g) < 64 {
				inside, bound = max(inside, gap), y.Rounding
			}
			if !(gap <= bound.At(got[0])) {
				t.Fatalf("at g = %v the gap is %v, beyond %v", g, gap, bound)
			}
		}
	}
	if inside <= y.BesideJumps.At(2) {
		t.Error("no point needed the wider bound")
	}
}

func TestDenseONNXRefusesASmoothNetwork(t *testing.T) {
	c := surrogatetest.RandomComposition(1, surrogatetest.Shape{Layers: 3})
	c.Network.Activation = surrogate.Tanh
	if _, err := ONNXDense(c.Surrogate()); err == nil || !strings.Contains(err.Error(), "only a ReLU network") {
		t.Errorf("got %v", err)
	}
}
