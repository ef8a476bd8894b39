package runtime_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/opgen/opgen/internal/program"
	"github.com/opgen/opgen/internal/target/tables"
)

// narrowProducts returns layers of 40 × 40 products in float32, with ReLUs between.
func narrowProducts(d *drawing, layers int, listed bool, weights float64) *program.Program {
	const n = 40
	var b program.Builder
	v := b.Argument("in", n)
	for layer := range layers {
		m := &program.Matrix{Outer: 1, Cols: n, Inner: 1, Rows: make([]program.Row, n), Narrow: true}
		for i := range m.Rows {
			if m.Rows[i].Values = d.numbers(n, weights); listed {
				m.Rows[i].Columns = program.Span(0, n)
			}
		}
		if layer > 0 {
			v = b.Apply(program.Max, v, b.Literal(0, n))
		}
		v, weights = b.Product(m, false, v), 1
	}
	return b.Program(v)
}

func TestNarrowProductsAtAnyScale(t *testing.T) {
	d := &drawing{Rand: rand.New(rand.NewPCG(1, 6))}
	for _, c := range []struct {
		weights   float64
		arguments []float64 // of the points in turn
	}{
		{1, []float64{1}}, {1e-300, []float64{1e300}}, {1e300, []float64{1e-300}}, {1e-300, []float64{1}}, {1e290, []float64{1}},
		{1, []float64{1e-300}}, {1, []float64{1e290}}, {1, []float64{1e-290, 1, 0, 1e290}},
	} {
		var in []float64
		for i := range 35 {
			in = append(in, d.numbers(40, c.arguments[i%len(c.arguments)])...)
		}
		for _, p := range []*program.Program{narrowProducts(d, 1, false, c.weights), narrowProducts(d, 1, true, c.weights), narrowProducts(d, 3, true, c.weights)} {
			onEachSet(t, func(t *testing.T) {
				got, worst := make([]float64, len(in)), 0.0
				must(t, tables.Compile(p).EvalBatch(got, in))
				for i := 0; i < len(in); i += 40 {
					want, err := p.Run(in[i : i+40])
					must(t, err)
					norm := max(slices.Max(want), -slices.Min(want), 1e-305)
					for j := range want {
						worst = max(worst, math.Abs(got[i+j]-want[j])/norm)
					}
				}
				// At an ordinary scale they must show the rounding of float32.
				if !(worst < 1e-5) || c.weights == 1 && c.arguments[0] == 1 && worst < 1e-9 {
					t.Errorf("%v: the error is %v", c, worst)
				}
			})
		}
	}
}
