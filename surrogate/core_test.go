package surrogate_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/program"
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

func TestStructure(t *testing.T) {
	linked := line(1, 1, 1)
	linked.Link = Link{Kind: Exponential, Sign: -1, Lo: -9, Hi: 9}
	kink := combine(Larger, line(0, 1, 0), line(1, 1, 1))
	for want, core := range map[string]Core{
		"a sum of a polynomial and (minus the exponential of a polynomial)":  tree(combine(Sum, line(0, 1, 0), linked)),
		"the larger of 2 parts (each minus the exponential of a polynomial)": tree(combine(Larger, linked, linked)),
		"the larger of 2 polynomials":                                        tree(kink),
		"the smallest of 2 polynomials and a constant":                       tree(combine(Smaller, line(0, 1, 0), number(1), line(1, 1, 1))),
		"a blend of 2 constants":                                             tree(combine(Blend, line(0, 50, 0), number(1), number(2))),
		"a jump between (the larger of 2 polynomials) and a constant":        tree(combine(Blend, line(0, 1e7, 0), kink, number(2))),
		"a vector of 2 parts (each the larger of 2 polynomials)":             Cores{tree(kink), tree(kink)},
		"minus the exponential of a polynomial of 2 terms":                   tree(linked),
	} {
		cores, _ := core.(Cores)
		s := onSquare(t, Expansion{Count: len(cores), Core: core}, Expansion{Polynomial: Polynomial{Terms: linked.Terms}})
		if all := s.Summary().Structures; all[0].String() != want || all[1] != nil {
			t.Errorf("got %q, want %q and nil", all, want)
		}
	}

	s := onSquare(t, Expansion{Core: tree(combine(Blend, line(0, 1e7, 1), combine(Smaller, line(0, 1, 0), number(0.5)), linked))})
	root := s.Summary().Structures[0]
	if !slices.Equal(root.Inputs, []int{0, 1}) || !slices.Equal(root.Parts[0].Inputs, []int{1}) || root.Parts[1].Parts[1].Inputs != nil {
		t.Errorf("wrong inputs in %+v", root)
	}
	governor := s.Governor(root)
	for x, want := range map[[2]float64]*Structure{{0.4, 0.1}: root.Parts[1].Parts[0], {0.6, 0.1}: root.Parts[1].Parts[1], {0.6, -0.1}: root.Parts[2]} {
		if got := governor(x[:]); got != want {
			t.Errorf("at %v %v governs, want %v", x, got, want)
		}
	}
}

func TestADescriptionKeepsTheLink(t *testing.T) {
	for rule, want := range map[Rule]string{
		Smaller: "piecewise function, the exponential of the smaller of 2 polynomials",
		Sum:     "composite function, the exponential of a sum of 2 polynomials",
	} {
		root := combine(rule, line(0, 1, 0), line(1, 1, 1))
		root.Link = Link{Kind: Exponential, Sign: 1, Lo: -9, Hi: 9}
		if got := onSquare(t, Expansion{Core: tree(root)}).Summary(); got.Description != want || got.Descriptions[0] != want {
			t.Errorf("got %q, want %q", got.Description, want)
		}
	}
}

// A chain that reads each stage twice has 2¹⁰⁰ paths.
func TestSharedPartsAreDescribedOnce(t *testing.T) {
	s := onSquare(t, Expansion{Core: tree(line(0, 1, 0))})
	for range 100 {
		last := s.Outputs[0].From
		s.Outputs[0].From = Spans{s.Add(&CombineStage{Rule: Larger, Parts: []Spans{last, last}})}
	}
	root := s.Summary().Structures[0]
	if len(root.String()) > 200 || s.Governor(root)([]float64{0, 0}).Noun != "polynomial" {
		t.Errorf("got %v", root)
	}
}

func TestStatisticsOfTrees(t *testing.T) {
	all := onSquare(t,
		Expansion{Core: tree(combine(Larger, line(0, 1, 0), line(0, 1, 1)))},
		Expansion{Core: tree(combine(Blend, line(-0.5e9, 1e9, 0), line(1, 1, 1), number(0)))},
	).Statistics()
	for k, want := range [][]float64{ // the mean, the variance, and the first and total indices
		{1.0 / 3, 2.0 / 9, 0.4, 0.4, 0.6, 0.6},
		{1.0 / 4, 13.0 / 48, 9.0 / 13, 1.0 / 13, 12.0 / 13, 4.0 / 13},
	} {
		st := all[k]
		if got := slices.Concat(st.Mean, st.Variance, st.First, st.Total); !floats.EqualApprox(got, want, 2e-4) || !st.Rough {
			t.Errorf("output %d: got %v, want %v", k, got, want)
		}
	}
}

func TestTreesTakeNoIdleLogarithm(t *testing.T) {
	maps := []Map{Warp(-1, 1, 2), Warp(-1, 1, -3)}
	s := onSquare(t, Expansion{Count: 2, Core: Cores{Tree{maps, line(0, 1, 1)}, Tree{maps, combine(Larger, line(0, 2, 1), number(0.3))}}})
	logarithms := 0
	for _, op := range s.Program().Ops {
		if op.Kind == program.Log {
			logarithms += op.Size
		}
	}
	if logarithms != 1 {
		t.Errorf("%d logarithms, want 1", logarithms)
	}
}

func TestLocksOfTreesAreChecked(t *testing.T) {
	network := Node{Network: &Network{Activation: Tanh, Layers: []Layer{{Bias: Vector{0}, Matrix: Matrix{Cols: 2, Rows: []Row{{Values: Vector{1, 2}}}}}}}}
	wide := Node{Terms: []Term{{Coefficients: []float64{1, 2, 3}}}}
	good := lockOf(t, onSquare(t, Expansion{Count: 3, Core: tree(combine(Larger, network, wide))}))
	for _, c := range [][3]string{
		{`"larger"`, `"median"`, `unknown to this opgen: the rule "median"; upgrade opgen`},
		{`"tanh"`, `"swish"`, `unknown to this opgen: the activation "swish"; upgrade opgen`},
		{`"smooth_network"`, `"deep"`, `unknown to this opgen: a stage of the kind "deep"; upgrade opgen`},
		{`"larger"`, `"blend"`, "a blend needs three parts"},
		{`"s3[0:1]",`, `"s4[0:2]",`, "one size, or one value"},
		{`"s3[0:1]",`, `"s5[0:1]",`, "nothing before it gives"},
	} {
		if _, err := ParseLock(LockFile, Reseal(bytes.Replace(good, []byte(c[0]), []byte(c[1]), 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %s", c[1], err, c[2])
		}
	}
}
