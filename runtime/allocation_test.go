//go:build !race

package runtime_test

import (
	"errors"
	"testing"

	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/internal/target/tables"
)

// Not even a caller's arrays move to the heap. The race detector makes pools forget.
func TestNoAllocation(t *testing.T) {
	for i, layers := range []int{0, 3, 3} {
		s := surrogatetest.Random(1, surrogatetest.Shape{Outputs: 2, Maps: true, Links: true, Fields: true, Layers: layers, Float32: i == 2})
		points, nIn, nOut := surrogatetest.Points(s, 1, 35), s.NumInputs(), s.NumOutputs()
		onEachSet(t, func(t *testing.T) {
			p := tables.Compile(s.Program())
			h := make([]float64, nIn*nIn)
			batch, jac := make([]float64, 35*nOut), make([]float64, nOut*nIn)
			grid := s.Outputs[2].Field.Interpolator()
			place := []float64{0.1, 0.2, 0.3}
			allocations := testing.AllocsPerRun(20, func() {
				var in, out, gradient [512]float64
				copy(in[:], points)
				_, err := grid.At(batch[:s.Outputs[2].Count], place...)
				must(t, errors.Join(err,
					p.Eval(out[:nOut], in[:nIn]), p.EvalBatch(batch, points),
					p.Jacobian(jac, in[:nIn]), p.VectorJacobian(gradient[:nIn], out[:nOut], in[:nIn]),
					p.Hessian(h, out[:nOut], in[:nIn]),
				))
			})
			if allocations > 0 {
				t.Errorf("%v allocations a call", allocations)
			}
		})
	}
}
