// Largefield measures a surrogate of the torus from one 129 × 129 field to
// another: the memory to build it, the time to compile it, and its speed
// beside the solver's.
//
//	go run ./bench/largefield
package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/builder"
	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/space/pde"
)

const text = `
package: largefield
model: {builtin: torus, source: "100 * (sin(2*pi*x)*cos(2*pi*y) + cos(4*pi*x)/2)"}
inputs: [{name: a, field: {basis: fourier, grid: [129, 129], modes: 400, mean: 1, radius: 0.15, decay: 5}}]
outputs: [{name: u, field: {basis: fourier, grid: [129, 129], norm: 0}}]
tolerance: 1e-3
`

func main() {
	dir := harness.Must(os.MkdirTemp("", "opgen-largefield"))
	defer os.RemoveAll(dir)
	s := harness.Must(spec.Parse(filepath.Join(dir, spec.File), []byte(text)))

	start := time.Now()
	built := harness.Must(builder.Build(context.Background(), s, builder.Options{}))
	module := harness.NewModule(built)
	defer module.Remove()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory) // Sys never shrinks
	fmt.Printf("build    %.0f s, %d MB, %d runs, error %.2g\n", time.Since(start).Seconds(), memory.Sys>>20, built.Build.Runs(), built.Outputs[0].Accuracy.Error)

	// The module's folder is new, so only the standard library is cached.
	start = time.Now()
	module.Run("go", "build", "./timed")
	fmt.Printf("compile  %.1f s\n", time.Since(start).Seconds())

	solve, u := harness.Must(pde.New(s)), make([]float64, s.NumOutputs())
	var solver float64
	for _, sample := range built.Samples {
		a, least := built.Point(sample.X), math.Inf(1)
		for range 10 {
			start := time.Now()
			harness.Check(solve(u, a))
			least = min(least, float64(time.Since(start)))
		}
		solver += least / float64(len(built.Samples))
	}
	surrogate := module.Time("", "Eval")[0]
	fmt.Printf("solver   %.1f ms\nEval     %.0f µs, %.0f times as fast\n", solver/1e6, surrogate/1e3, solver/surrogate)
}
