package main

import (
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/bench/python"
	"github.com/opgen/opgen/surrogate"
)

// mostRuns is where the peer's script gives up.
const mostRuns = 2500

// savings compares the runs that Tasmanian needs for opgen's errors with opgen's own.
func savings(peers *python.Process, list []models.Model) {
	harness.Table("opgen's error, and the runs that Tasmanian's best strategy needs for it, over opgen's. "+
		"A strategy ends at 2,500 runs, so > marks a lower bound.", "Model | 100 runs | Saving | 250 runs | Saving | 500 runs | Saving | Geometric mean")
	var means []float64
	for _, m := range list {
		truth, question := harness.NewTruth(m), map[string]any{"deviation": 0.0}
		if d := m.Inputs[0]; d.Kind != surrogate.Uniform {
			question["deviation"] = d.B * d.Map().Scale
		}
		steps, cells := peers.Pose(m, truth, question), []any{m.Name}
		var ratios []float64
		for _, runs := range []int{100, 250, 500} {
			reached := truth.Error(harness.Must(harness.Build(m, "holdout: 0", fmt.Sprint("max_runs: ", runs))))
			needed, mark := mostRuns, "> "
			for _, step := range steps {
				if step.Error <= reached && step.Runs <= needed {
					needed, mark = step.Runs, ""
				}
			}
			ratio := float64(needed) / float64(runs)
			ratios, cells = append(ratios, ratio), append(cells, fmt.Sprintf("%.1e", reached), fmt.Sprintf("%s%.1f", mark, ratio))
		}
		means = append(means, stat.GeometricMean(ratios, nil))
		harness.Row(append(cells, fmt.Sprintf("%.1f", means[len(means)-1]))...)
	}
	harness.Row("All", make([]float64, 6), fmt.Sprintf("%.1f", stat.GeometricMean(means, nil)))
}
