// Trust checks opgen's promise about its error: it builds many surrogates with
// a tolerance, and compares each verdict with the true error on fresh points.
//
//	go run ./bench/trust --seeds 7
//
// The arguments are more lines of opgen.yaml, such as 'method: interpolate'.
package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/builder"
	"github.com/opgen/opgen/surrogate"
)

// An outcome describes a build.
type outcome struct {
	met    bool    // as the build called it
	excess float64 // the true error over the tolerance
	spent  float64 // the fitted runs over the fewest that would have done
}

func main() {
	smooth := slices.Concat(models.Smooth, models.Unseen)
	names := pflag.StringSlice("models", harness.Names(smooth), "the models to build")
	tolerances := pflag.Float64Slice("tolerances", []float64{1e-1, 3e-2, 1e-2, 3e-3, 1e-3}, "the tolerances to ask for")
	seeds := pflag.Int("seeds", 7, "builds for each model and tolerance")
	budget := pflag.Int("max-runs", 300, "the budget of a build")
	jobs := pflag.Int("jobs", 2, "models at a time")
	pflag.Parse()

	fmt.Println("| Model | Builds | Called met | Truly met | Within a factor of 2 | Median runs over need |")
	fmt.Println("|---|---|---|---|---|---|")
	var all []outcome
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(*jobs)
	for _, m := range harness.Select(*names) {
		group.Go(func() error {
			var own []outcome
			for seed := range *seeds {
				own = append(own, trial(m, *tolerances, *budget, append([]string{fmt.Sprint("seed: ", seed)}, pflag.Args()...))...)
			}
			mu.Lock()
			defer mu.Unlock()
			all = append(all, own...)
			printRow(m.Name, own)
			return nil
		})
	}
	harness.Check(group.Wait())
	printRow("all", all)
}

// trial builds a model at each tolerance, from the loosest until one is missed.
func trial(m models.Model, tolerances []float64, budget int, settings []string) (outcomes []outcome) {
	truth := harness.NewTruth(m)
	build := func(more ...string) (*surrogate.Surrogate, error) {
		return harness.Build(m, slices.Concat(settings, more)...)
	}
	// errorAt is the true error of a fit to that many runs.
	known := map[int]float64{}
	errorAt := func(runs int) float64 {
		if _, ok := known[runs]; !ok {
			known[runs] = truth.Error(harness.Must(build("holdout: 0", fmt.Sprint("max_runs: ", runs))))
		}
		return known[runs]
	}
	for _, tolerance := range tolerances {
		s, err := build(fmt.Sprint("tolerance: ", tolerance), fmt.Sprint("max_runs: ", budget))
		if _, missed := errors.AsType[*builder.MissedError](err); missed {
			return append(outcomes, outcome{})
		}
		harness.Check(err)
		// The need is the lowest rung, on a ladder of 20% steps, from which all up to this build's suffice.
		need := len(s.Build.Fitted)
		for rung := math.Ceil(math.Log(float64(need))/math.Log(1.2)) - 1; rung >= 6; rung-- {
			runs := int(math.Pow(1.2, rung))
			if errorAt(runs) > tolerance {
				break
			}
			need = runs
		}
		outcomes = append(outcomes, outcome{true, truth.Error(s) / tolerance, float64(len(s.Build.Fitted)) / float64(need)})
	}
	return outcomes
}

func printRow(name string, builds []outcome) {
	outcomes := slices.DeleteFunc(slices.Clone(builds), func(o outcome) bool { return !o.met })
	var met, near int
	spent := []float64{}
	for _, o := range outcomes {
		if o.excess <= 1 {
			met++
		}
		if o.excess <= 2 {
			near++
		}
		spent = append(spent, o.spent)
	}
	median := "none"
	if slices.Sort(spent); len(spent) > 0 {
		median = fmt.Sprintf("%.2f", spent[len(spent)/2])
	}
	fmt.Printf("| %s | %d | %d | %d | %d | %s |\n", name, len(builds), len(outcomes), met, near, median)
}
