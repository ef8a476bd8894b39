package tables

import (
	"math"
	"slices"
	"testing"

	"github.com/opgen/opgen/internal/program"
	"github.com/opgen/opgen/runtime"
)

// Products of the variables would overflow a float32, though each variable fits.
func TestNarrowProductsOfLargeFactors(t *testing.T) {
	const variables, rank, rows = 6, 32, 40
	polynomial := &program.Polynomial{Bases: slices.Repeat([]program.Recurrence{{{Alpha: 1}}}, variables), Narrow: true}
	for set := range 1 << variables {
		var term program.Term
		for j := range int32(variables) {
			if set>>j&1 == 1 {
				term.Index = append(term.Index, program.Factor{Coordinate: j, Degree: 1})
			}
		}
		for k := range rank {
			term.Coefficients = append(term.Coefficients, 2+math.Sin(float64(set*k)))
		}
		polynomial.Terms = append(polynomial.Terms, term)
	}
	slices.SortFunc(polynomial.Terms, func(a, b program.Term) int { return a.Index.Compare(b.Index) })
	var b program.Builder
	p := b.Program(b.Series(polynomial, rank, b.Argument("y", variables)))
	machine := Compile(p)
	if !slices.ContainsFunc(machine.Value.Phases, func(phase runtime.Phase) bool {
		return slices.ContainsFunc(phase.Steps, func(s runtime.Step) bool {
			narrow, ok := s.(*runtime.NarrowSparse)
			return ok && narrow.Pairs != nil
		})
	}) {
		t.Fatal("no products are narrow")
	}
	for _, y := range []float64{0.5, 1e4, 1e9} {
		in, got := slices.Repeat([]float64{y}, rows*variables), make([]float64, rows*rank)
		want, err := p.Run(in[:variables])
		if err != nil || machine.EvalBatch(got, in) != nil {
			t.Fatal("the point is refused")
		}
		for i, v := range got {
			if !(math.Abs(v/want[i%rank]-1) < 1e-5) {
				t.Fatalf("at %v value %d is %v, want %v", y, i, v, want[i%rank])
			}
		}
	}
}
