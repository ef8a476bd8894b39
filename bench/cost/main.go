// Cost prints how many runs a build takes to meet a tolerance, the holdout's
// included, as the mean over the seeds.
//
//	go run ./bench/cost --models rod,wing --tolerances 1e-3
package main

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/bench/models"
)

func main() {
	names := pflag.StringSlice("models", harness.Names(models.Standard), "the models to build")
	tolerances := pflag.Float64Slice("tolerances", []float64{1e-2, 1e-3, 1e-4}, "the tolerances to ask for")
	seeds := pflag.Int("seeds", 10, "builds for each model and tolerance")
	pflag.Parse()

	fmt.Print("| Model |")
	for _, tolerance := range *tolerances {
		fmt.Printf(" %.0e |", tolerance)
	}
	fmt.Printf("\n|---|%s\n", strings.Repeat("---|", len(*tolerances)))
	for _, m := range harness.Select(*names) {
		fmt.Printf("| %s |", m.Name)
		for _, tolerance := range *tolerances {
			runs := 0
			for seed := range *seeds {
				runs += harness.Must(harness.Build(m, fmt.Sprint("tolerance: ", tolerance), fmt.Sprint("seed: ", seed))).Build.Runs()
			}
			fmt.Printf(" %.0f |", float64(runs)/float64(*seeds))
		}
		fmt.Println()
	}
}
