package surrogate_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/runtime"
	"github.com/opgen/opgen/surrogate"
)

func TestLoweringIsRepeatableAndLeavesTheSurrogateAlone(t *testing.T) {
	digest := func(v any) string {
		text, err := json.Marshal(v)
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprintf("%x", sha256.Sum256(text))
	}
	for seed := range uint64(30) {
		s := surrogatetest.Random(seed, surrogatetest.AnyShape(seed))
		before, first := digest(s), digest(s.Evaluator())
		if digest(s.Evaluator()) != first || digest(s) != before {
			t.Errorf("seed %d", seed)
		}
	}
}

// A full tensor product of n terms splits into about √n halves on each side.
func TestScalarPolynomialsMultiplyOutFewHalves(t *testing.T) {
	s := surrogatetest.RandomComposition(1, surrogatetest.Shape{Inputs: 6})
	out := &s.Outputs[0]
	out.Terms = nil
	for i := range 729 {
		var ix surrogate.Index
		for c, rest := int32(0), int32(i); rest > 0; c, rest = c+1, rest/3 {
			if rest%3 > 0 {
				ix = append(ix, surrogate.Factor{Coordinate: c, Degree: rest % 3})
			}
		}
		out.Terms = append(out.Terms, surrogate.Term{Index: ix, Coefficients: []float64{1}})
	}
	steps := surrogate.Lower[float64](s).Steps
	products, rows := len(steps[0].(*runtime.Products[float64]).Pairs)/2, len(steps[1].(*runtime.Bilinear[float64]).Partners)
	if products+rows > 4*27 {
		t.Errorf("%d products and %d rows", products, rows)
	}
}
