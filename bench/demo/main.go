// Demo builds a surrogate of a diffusion solver, compiles it, and prints its
// error and its speed beside the solver's.
package main

import (
	"fmt"
	"math"
	"time"

	"github.com/opgen/opgen/bench/harness"
)

func main() {
	torus := harness.Select([]string{"torus"})[0]
	fmt.Printf("Building a surrogate of diffusion on the torus: %d inputs, %d outputs, tolerance 1e-3.\n", len(torus.Inputs), torus.Outputs)
	start := time.Now()
	s := harness.Must(harness.Build(torus, "tolerance: 1e-3"))
	accuracy := s.Outputs[0].Accuracy
	fmt.Printf("Built in %.1f s from %d solver runs: %d terms, %d coefficients.\n",
		time.Since(start).Seconds(), s.Build.Runs(), s.NumTerms(), s.NumCoefficients())
	fmt.Printf("Error %.1e, measured on %d holdout runs (bound %.1e, worst %.1e).\n\n",
		accuracy.Error, len(s.Build.Holdout), accuracy.Bound, accuracy.Worst)

	solver := math.Inf(1)
	points := torus.Points(20, 1)
	for range 10 {
		start := time.Now()
		harness.Must(torus.Values(points))
		solver = min(solver, float64(time.Since(start))/float64(len(points)))
	}
	module := harness.NewModule(s)
	defer module.Remove()
	times := module.Time("", "Eval", "64")
	fmt.Printf("%-22s%8.1f µs a point\n", "Solver", solver/1e3)
	for i, name := range []string{"Generated Eval", "Generated EvalBatch"} {
		fmt.Printf("%-22s%8.1f µs a point, %.0f times as fast\n", name, times[i]/1e3, solver/times[i])
	}
}
