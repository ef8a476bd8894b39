package vector

import (
	"bytes"
	"maps"
	"slices"
	"testing"

	"github.com/opgen/opgen/internal/program"
	"github.com/opgen/opgen/internal/surrogatetest"
)

func TestRefitChangesNothing(t *testing.T) {
	p := randomProgram(1, 4, 2, 200)
	refitted := *p
	refitted.Ops = slices.Clone(p.Ops)
	for v, op := range p.Ops {
		if op.Kind == program.Constant && op.Name != "" {
			refitted.Ops[v].Numbers = []float64{float64(v % 2)}
		}
	}
	if !maps.EqualFunc(Files(p, "p", ""), Files(&refitted, "p", ""), bytes.Equal) {
		t.Error("the files depend on fitted numbers")
	}
}

func TestHundredTermsAreShort(t *testing.T) {
	for inputs, most := range map[int]int{10: 600, 100: 1000} {
		s := surrogatetest.Random(1, surrogatetest.Shape{Inputs: inputs, Terms: 100, Maps: true, Links: true})
		lines := 0
		for _, text := range Files(program.Unroll(program.Nest(s.Program())), "p", "") {
			lines += bytes.Count(text, []byte("\n"))
		}
		if t.Logf("%d inputs: %d lines", inputs, lines); lines > most {
			t.Errorf("that is more than %d", most)
		}
	}
}
