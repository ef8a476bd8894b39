package program_test

import (
	"slices"
	"testing"

	"github.com/opgen/opgen/internal/program"
	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

func TestTablesKeepValuesAndDerivatives(t *testing.T) {
	each(t, func(t *testing.T, s *surrogate.Surrogate, points [][]float64) {
		p, weights := program.Tabulate(s.Program()), wave(s.NumOutputs(), 1)
		if slices.ContainsFunc(p.Ops, func(op program.Op) bool { return op.Kind == program.Series }) {
			t.Fatal("a polynomial is left")
		}
		for _, point := range points {
			near(t, "the result", run(t, p, point), surrogatetest.Naive(s, point), 1e-13)
		}
		want := run(t, program.Gradient(program.Nest(s.Program()), 0), points[0], weights)
		near(t, "the gradient", run(t, program.Gradient(p, 0), points[0], weights), want, 1e-9)
	})
}

// tensorProducts returns the program of n polynomials, each with all terms up to
// degree 2 in each variable.
func tensorProducts(n, variables int) *program.Program {
	p := &program.Polynomial{Terms: []program.Term{{Coefficients: []float64{1}}}}
	for j := range int32(variables) {
		p.Bases = append(p.Bases, program.Recurrence{{Alpha: 1}, {Alpha: 2, Gamma: -1}})
		for _, t := range p.Terms {
			for degree := range int32(2) {
				ix := append(slices.Clone(t.Index), program.Factor{Coordinate: j, Degree: degree + 1})
				p.Terms = append(p.Terms, program.Term{Index: ix, Coefficients: []float64{1 / float64(len(p.Terms))}})
			}
		}
	}
	var b program.Builder
	y, results := b.Argument("y", variables), make([]program.Value, n)
	for i := range results {
		results[i] = b.Series(p, 1, y)
	}
	return b.Program(b.Concat(results...))
}

// A full tensor product of n terms splits into about √n halves on each side.
func TestScalarPolynomialsMultiplyOutFewHalves(t *testing.T) {
	p, products := tensorProducts(1, 6), 0
	tables := program.Tabulate(p)
	for _, op := range tables.Ops {
		if op.Kind == program.Mul {
			products += op.Size
		}
	}
	if products > 4*27 {
		t.Errorf("%d products", products)
	}
	near(t, "the result", run(t, tables, wave(6, 1)), run(t, p, wave(6, 1)), 1e-13)
}

func TestManyOutputsGiveFewOperations(t *testing.T) {
	s := surrogatetest.Random(1, surrogatetest.Shape{Outputs: 3000, Terms: 8, Links: true, Signs: true})
	p, point := program.Tabulate(s.Program()), surrogatetest.Points(s, 1, 1)
	if len(p.Ops) > 60 {
		t.Errorf("%d operations", len(p.Ops))
	}
	near(t, "the result", run(t, p, point), surrogatetest.Naive(s, point), 1e-13)
}

func TestPolynomialsWithTheSameTermsShareTheirProducts(t *testing.T) {
	p := tensorProducts(50, 3)
	tables := program.Tabulate(p)
	if slices.ContainsFunc(tables.Ops, func(op program.Op) bool { return op.Kind == program.Scatter }) {
		t.Error("they are bilinear forms")
	}
	near(t, "the result", run(t, tables, wave(3, 1)), run(t, p, wave(3, 1)), 1e-13)
}
