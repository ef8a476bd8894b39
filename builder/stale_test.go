package builder_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/opgen/opgen/builder"
	"github.com/opgen/opgen/builder/spec"
)

func parseIn(t *testing.T, dir, text string) *spec.Spec {
	t.Helper()
	s, err := spec.Parse(filepath.Join(dir, spec.File), []byte("package: p\noutputs: [{name: y}]\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestBuildUsesNoRunOfAnotherFunc(t *testing.T) {
	for name, change := range map[string]func(x []float64) float64{
		"everywhere":  func([]float64) float64 { return 1e-4 },
		"at one side": func(x []float64) float64 { return max(-0.8-x[1], 0) },
	} {
		build := func(dir string, change func([]float64) float64) string {
			s := parseIn(t, dir, "model: {manual: true}\nmax_runs: 50\n"+cube(3))
			built, err := builder.Build(t.Context(), s, builder.Options{Func: func(out, in []float64) error {
				out[0] = math.Exp(in[0]+in[1]*in[2]) + change(in)
				return nil
			}})
			if err != nil {
				t.Fatal(err)
			}
			return lock(t, built)
		}
		dir := t.TempDir()
		build(dir, func([]float64) float64 { return 0 })
		if build(dir, change) != build(t.TempDir(), change) {
			t.Errorf("after a change %s, the result is not that of a first build", name)
		}
	}
}

func TestANoisyModelResumes(t *testing.T) {
	s := parseIn(t, t.TempDir(), "model: {manual: true}\nmax_runs: 50\nrun: {workers: 1}\n"+cube(2))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var (
		runs     atomic.Int32
		progress builder.Progress
		random   = rand.New(rand.NewPCG(1, 2))
	)
	options := builder.Options{Progress: func(p builder.Progress) { progress = p }, Func: func(out, in []float64) error {
		if out[0] = math.Sin(in[0]+in[1]) + 1e-4*random.NormFloat64(); runs.Add(1) == 18 {
			interrupt()
		}
		return nil
	}}
	if _, err := builder.Build(ctx, s, options); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if _, err := builder.Build(t.Context(), s, options); err != nil || progress.Reused < 17 {
		t.Errorf("%d runs were reused: %v", progress.Reused, err)
	}
}
