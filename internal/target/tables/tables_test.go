package tables_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/internal/target/tables"
	"github.com/opgen/opgen/runtime"
	"github.com/opgen/opgen/surrogate"
)

// outline names a program's steps, with a bar between phases.
func outline(p *runtime.Program) string {
	var phases []string
	for _, phase := range p.Phases {
		var names []string
		for _, step := range phase.Steps {
			if e, ok := step.(*runtime.Elementwise); ok {
				names = append(names, reflect.TypeOf(e.Function).Name())
			} else {
				names = append(names, reflect.TypeOf(step).Elem().Name())
			}
		}
		phases = append(phases, strings.Join(names, " "))
	}
	return strings.Join(phases, " | ")
}

func fieldToField() *surrogate.Surrogate {
	c := surrogatetest.RandomComposition(1, surrogatetest.Shape{Inputs: 20, Terms: 100, Rank: 10, Size: 20})
	field, out := surrogatetest.FourierInput("a", 17, 5, 20), &c.Outputs[0]
	c.Inputs, out.Count, out.Field, out.Synthesis = []surrogate.Encoding{field}, field.Count, field.Field, field.Encoder.Synthesis
	return c.Surrogate()
}

// Package runtime tests the results, on each instruction set. These tests are of the schedule.
func TestPatternsFuse(t *testing.T) {
	random := func(shape surrogatetest.Shape) *surrogate.Surrogate { return surrogatetest.Random(1, shape) }
	for want, s := range map[string]*surrogate.Surrogate{
		"Expand Products Bilinear Move":                   random(surrogatetest.Shape{Inputs: 8, Terms: 1000, Maps: true}),
		"Expand Products Sparse | Dense":                  random(surrogatetest.Shape{Inputs: 8, Terms: 500, Rank: 40, Size: 200}),
		"Expand NarrowSparse | NarrowDense":               random(surrogatetest.Shape{Inputs: 8, Terms: 500, Rank: 40, Size: 200, Float32: true}),
		"Expand Move Sparse Sparse Sparse Move":           random(surrogatetest.Shape{Inputs: 8, Terms: 100, Layers: 3}),
		"Expand Move Subtract Multiply NarrowLayers Move": random(surrogatetest.Shape{Inputs: 8, Terms: 100, Layers: 3, Float32: true}),
		"Subtract Dense Dense Sparse Maximum Minimum Move Sparse Dense Dense Squares Root Expand | Expand Products Sparse | Dense Sparse Dense Dense": fieldToField(),
	} {
		if got := outline(tables.Compile(s.Program()).Value); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestJacobianTakesTheCheapestWay(t *testing.T) {
	for want, s := range map[string]*surrogate.Surrogate{
		"false false": surrogatetest.Random(1, surrogatetest.Shape{Inputs: 20, Terms: 200, Size: 5}),
		"true false":  surrogatetest.Random(1, surrogatetest.Shape{Inputs: 5, Terms: 200, Size: 20}),
		"false true":  fieldToField(),
	} {
		if m := tables.Compile(s.Program()); fmt.Sprint(m.Tangent != nil, m.Halves != nil) != want {
			t.Errorf("by columns and by halves are not %s", want)
		}
	}
}

func TestDeepNetworksReuseTheirSlots(t *testing.T) {
	slots := func(layers int) int {
		return tables.Compile(surrogatetest.Random(1, surrogatetest.Shape{Terms: 100, Layers: layers}).Program()).Value.BlockSlots
	}
	if shallow, deep := slots(4), slots(40); deep > 2*shallow {
		t.Errorf("%d slots for 4 layers, and %d for 40", shallow, deep)
	}
}

func TestCompilingIsRepeatableAndLeavesTheSurrogateAlone(t *testing.T) {
	for seed := range uint64(30) {
		draw := func() *surrogate.Surrogate { return surrogatetest.Random(seed, surrogatetest.AnyShape(seed)) }
		s := draw()
		if !reflect.DeepEqual(tables.Compile(s.Program()), tables.Compile(s.Program())) || !reflect.DeepEqual(s, draw()) {
			t.Errorf("seed %d", seed)
		}
	}
}
