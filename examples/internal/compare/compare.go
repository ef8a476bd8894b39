// Package compare measures an example's surrogate against its model.
package compare

import (
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/internal/lists"
)

const points = 500

// Runs holds the outputs of a model and of its surrogate at the same points.
type Runs struct{ model, surrogate [][]float64 }

// Run evaluates both on inputs that draw fills in, and logs their shortest times.
// The surrogate may refuse one input in a hundred, as being far out in the tails,
// and by chance twice as many of these few.
func Run(t *testing.T, inputs, outputs int, draw func(in []float64), model, surrogate func(out, in []float64) error) (r Runs) {
	t.Helper()
	in, out := make([]float64, inputs), make([]float64, outputs)
	var slow, quick []time.Duration
	call := func(f func(out, in []float64) error, times *[]time.Duration, outs *[][]float64) error {
		start := time.Now()
		err := f(out, in)
		if err == nil {
			*times, *outs = append(*times, time.Since(start)), append(*outs, slices.Clone(out))
		}
		return err
	}
	for i := range points {
		draw(in)
		if err := call(surrogate, &quick, &r.surrogate); err != nil {
			if refused := i + 1 - len(r.surrogate); refused > points/50 {
				t.Fatalf("the surrogate refuses %d of %d inputs; the last: %v", refused, i+1, err)
			}
		} else if err := call(model, &slow, &r.model); err != nil {
			t.Fatal(err)
		}
	}
	t.Logf("the surrogate answers %d of %d inputs, in %v against the model's %v", len(r.model), points, slices.Min(quick), slices.Min(slow))
	return r
}

// Check logs the root mean square error of a quantity, relative to its spread,
// and fails the test if that exceeds the tolerance.
func (r Runs) Check(t *testing.T, name string, tolerance float64, quantity func(out []float64) []float64) {
	t.Helper()
	mean := linalg.Mean(lists.Each(r.model, quantity))
	var miss, spread float64
	for i, out := range r.model {
		miss = math.Hypot(miss, floats.Distance(quantity(out), quantity(r.surrogate[i]), 2))
		spread = math.Hypot(spread, floats.Distance(quantity(out), mean, 2))
	}
	if t.Logf("%s is off by %.2g of its spread", name, miss/spread); !(miss <= tolerance*spread) {
		t.Errorf("that exceeds %v", tolerance)
	}
}
