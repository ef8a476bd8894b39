// Accuracy prints the error of fitting methods against the number of model runs.
//
//	go run ./bench/accuracy --models rod,wing --methods regress --runs 250,500
//
// Each figure is a geometric mean over the seeds. The error is measured on random
// points, before pruning; the estimate is the method's own; the time is that of
// fitting alone.
package main

import (
	"fmt"
	"log"
	"maps"
	"slices"
	"time"

	"github.com/spf13/pflag"
	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/builder/fit"
	"github.com/opgen/opgen/builder/interpolate"
	"github.com/opgen/opgen/builder/regress"
)

var methods = map[string]func(fit.Problem) fit.Method{
	"regress":     func(p fit.Problem) fit.Method { return regress.New(p) },
	"interpolate": interpolate.New,
}

func main() {
	log.SetFlags(0)
	known := map[string]models.Model{}
	var all []string
	for _, m := range slices.Concat(models.Standard, models.Extra) {
		known[m.Name], all = m, append(all, m.Name)
	}
	modelNames := pflag.StringSlice("models", all, "the models to fit")
	methodNames := pflag.StringSlice("methods", slices.Sorted(maps.Keys(methods)), "the methods to fit them with")
	budgets := pflag.IntSlice("runs", []int{100, 250, 500}, "the numbers of runs")
	seeds := pflag.Uint64("seeds", 1, "the number of seeds")
	points := pflag.Int("points", 1000, "the number of test points")
	pflag.Parse()

	fmt.Printf("%-10s %-12s %6s %9s %9s %8s\n", "model", "method", "runs", "error", "estimate", "seconds")
	for _, name := range *modelNames {
		model, ok := known[name]
		if !ok {
			log.Fatalf("no model %q among %v", name, all)
		}
		test := model.Points(*points, 0x7e57)
		truth, err := model.Values(test)
		if err != nil {
			log.Fatal(err)
		}
		for _, method := range *methodNames {
			if methods[method] == nil {
				log.Fatalf("no method %q", method)
			}
			for _, budget := range *budgets {
				var runs int
				var errors, estimates, seconds []float64
				for seed := range *seeds {
					m := methods[method](fit.Problem{Distributions: model.Inputs, Blocks: []int{model.Outputs}, Seed: seed})
					result, used, elapsed, err := spend(m, model, budget)
					if err != nil {
						log.Fatal(err)
					}
					fitted := result.Blocks[0].Evaluate(result.Coordinates, model.Outputs, test)
					runs, errors = max(runs, used), append(errors, models.RelativeError(truth, fitted))
					estimates, seconds = append(estimates, m.Estimate()[0]), append(seconds, elapsed.Seconds())
				}
				fmt.Printf("%-10s %-12s %6d %9.2e %9.2e %8.2f\n", name, method, runs,
					stat.GeometricMean(errors, nil), stat.GeometricMean(estimates, nil), stat.GeometricMean(seconds, nil))
			}
		}
	}
}

// spend gives a method the runs that it asks for, up to the budget.
func spend(method fit.Method, model models.Model, budget int) (_ fit.Result, runs int, fitting time.Duration, _ error) {
	start := time.Now()
	var running time.Duration
	for runs < budget {
		batch := method.Propose(1)
		if len(batch) == 0 {
			break
		}
		batch = batch[:min(len(batch), budget-runs)]
		before := time.Now()
		values, err := model.Values(batch)
		running += time.Since(before)
		if err == nil {
			err = method.Accept(batch, values)
		}
		if err != nil {
			return fit.Result{}, 0, 0, err
		}
		runs += len(batch)
	}
	result := method.Fit()
	return result, runs, time.Since(start) - running, nil
}
