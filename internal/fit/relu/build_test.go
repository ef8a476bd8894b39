//go:build integration

package relu_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/builder"
	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/surrogate"
)

func build(t *testing.T, model models.Model, form spec.Form, tolerance float64) (*surrogate.Surrogate, error) {
	text := fmt.Sprintf("package: p\nmodel: {manual: true}\nform: %s\ntolerance: %g\n", form, tolerance)
	if model.Outputs > 1 {
		text += "method: interpolate\nmax_runs: 3000\n" // regression takes minutes on these
	}
	text += fmt.Sprintf("outputs: [{name: y, count: %d}]\ninputs:\n", model.Outputs)
	for i, d := range model.Inputs {
		text += fmt.Sprintf("- {name: x%d, uniform: [%v, %v]}\n", i, d.Lo, d.Hi)
	}
	s, err := spec.Parse(filepath.Join(t.TempDir(), spec.File), []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return builder.Build(context.Background(), s, builder.Options{Func: model.Run})
}

// A network meets 1e-2 on every model, and 1e-4 wherever the polynomial does.
func TestBuiltNetworksMeetTolerances(t *testing.T) {
	for _, model := range models.Standard {
		for _, tolerance := range []float64{1e-2, 1e-4} {
			t.Run(fmt.Sprint(model.Name, " ", tolerance), func(t *testing.T) {
				s, err := build(t, model, spec.ReLU, tolerance)
				if _, missed := errors.AsType[*builder.MissedError](err); missed && tolerance < 1e-2 {
					if _, err := build(t, model, spec.Polynomial, tolerance); err != nil {
						t.Skipf("the polynomial fails too: %v", err)
					}
				}
				if err != nil {
					t.Fatal(err)
				}
				points := model.Points(500, 99)
				want, err := model.Values(points)
				got := make([]float64, len(points)*model.Outputs)
				if err := errors.Join(err, s.Evaluator().EvalBatch(got, slices.Concat(points...))); err != nil {
					t.Fatal(err)
				}
				relative := models.RelativeError(want, slices.Collect(slices.Chunk(got, model.Outputs)))
				t.Logf("%d runs, a %s, error %.2g", s.Build.Runs(), s.Summary().Description, relative)
				if !s.Build.Met || relative > tolerance {
					t.Errorf("the error is %g; met: %v", relative, s.Build.Met)
				}
			})
		}
	}
}
