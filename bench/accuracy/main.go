// Accuracy prints the true error of built surrogates against the number of
// model runs, with holdout: 0.
//
//	go run ./bench/accuracy --models rod,wing --method interpolate --runs 250,500
//
// An error is the geometric mean over the seeds. A time is that of a whole
// build, the model's runs included.
package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/bench/models"
)

func main() {
	names := pflag.StringSlice("models", harness.Names(models.Standard), "the models to build")
	method := pflag.String("method", "auto", "the method to build them with")
	budgets := pflag.IntSlice("runs", []int{100, 250, 500, 1000}, "the budgets")
	seeds := pflag.Int("seeds", 1, "builds for each model and budget")
	pflag.Parse()

	fmt.Print("| Model |")
	for _, budget := range *budgets {
		fmt.Printf(" %d runs |", budget)
	}
	fmt.Printf("\n|---|%s\n", strings.Repeat("---|", len(*budgets)))
	for _, m := range harness.Select(*names) {
		truth := harness.NewTruth(m)
		fmt.Printf("| %s |", m.Name)
		for _, budget := range *budgets {
			var errors []float64
			var elapsed time.Duration
			for seed := range *seeds {
				start := time.Now()
				s := harness.Must(harness.Build(m, "holdout: 0", "method: "+*method, fmt.Sprint("max_runs: ", budget), fmt.Sprint("seed: ", seed)))
				elapsed += time.Since(start)
				errors = append(errors, truth.Error(s))
			}
			fmt.Printf(" %.2e (%.1f s) |", stat.GeometricMean(errors, nil), elapsed.Seconds()/float64(*seeds))
		}
		fmt.Println()
	}
}
