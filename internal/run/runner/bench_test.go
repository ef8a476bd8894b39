package runner

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/opgen/opgen/builder/spec"
)

func randomPoints(n, width int) [][]float64 {
	points := make([][]float64, n)
	for i := range points {
		points[i] = make([]float64, width)
		for j := range width {
			points[i][j] = rand.Float64()
		}
	}
	return points
}

// BenchmarkOverhead times a run of a model that does nothing, storing included.
func BenchmarkOverhead(b *testing.B) {
	for name, model := range map[string]string{
		"go":      "go: app/physics.Flow",
		"stream":  solver("-", "") + ", protocol: stream",
		"command": solver("-", ""),
	} {
		b.Run(name, func(b *testing.B) {
			root := b.TempDir()
			write(b, root, "go.mod", "module app\n")
			write(b, root, "well/doc.go", "package well\n")
			write(b, root, "physics/flow.go", "package physics\nfunc Flow(out, in []float64) error { return nil }")
			r := must(Open(b.Context(), parse(filepath.Join(root, "well"), "model: {"+model+"}\nrun: {workers: 1}"), "f", Options{}))
			defer r.Close()
			must(r.Run(b.Context(), randomPoints(1, 2)))
			points := randomPoints(b.N, 2)
			b.ResetTimer()
			must(r.Run(b.Context(), points))
			b.StopTimer()
		})
	}
}

// BenchmarkStore times all that the runner does in a large build.
func BenchmarkStore(b *testing.B) {
	for _, c := range []struct{ runs, inputs, outputs int }{{10_000, 1000, 1}, {1000, 16_641, 16_641}} {
		b.Run(fmt.Sprintf("%dx%dx%d", c.runs, c.inputs, c.outputs), func(b *testing.B) {
			points := randomPoints(c.runs, c.inputs)
			text := fmt.Appendf(nil, "{package: p, model: {manual: true}, inputs: [{name: x, count: %d, uniform: [0, 1]}], outputs: [{name: y, count: %d}]}", c.inputs, c.outputs)
			for b.Loop() {
				s := must(spec.Parse(filepath.Join(b.TempDir(), spec.File), text))
				r := must(Open(b.Context(), s, "f", Options{Func: func(_, _ []float64) error { return nil }}))
				must(r.Run(b.Context(), must(r.Batch("all", func() [][]float64 { return points }))))
				r.Close()
			}
		})
	}
}
