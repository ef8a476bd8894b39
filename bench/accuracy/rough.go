//go:build unix

package main

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/bench/python"
	"github.com/opgen/opgen/surrogate"
)

// outlier is left out of the mean. Its logarithm is smooth, so a link alone
// gains a factor on it that would hide the other models.
const outlier = "plume"

// roughTable prints opgen's errors beside the peers', whose cells are blank if peers is nil.
func roughTable(s suite, peers *python.Process, method string, runs, seeds int) {
	harness.Table(fmt.Sprintf("%s at %d runs. Errors and the time of Eval are geometric means over seeds 0 to %d. "+
		"The peers are fitted to scrambled Sobol' points, and each is the best of its variants on the test points.", s.title, runs, seeds-1),
		"Model | Kriging | Trees | opgen | Worst seed | Over the best peer | Build, processor s | Eval, ns")
	var ratios []float64
	label := "Geometric mean"
	for _, m := range s.models {
		truth := harness.NewTruth(m)
		t := newTrial(m, truth, method, runs, seeds)
		own := stat.GeometricMean(t.errors, nil)
		var kriging, trees, ratio float64
		if peers != nil {
			kriging, trees = peerErrors(peers, m, truth, runs, seeds)
			ratio = own / min(kriging, trees)
			if m.Name == outlier {
				label += ", without " + outlier
			} else {
				ratios = append(ratios, ratio)
			}
		}
		harness.Row(m.Name, kriging, trees, own, slices.Max(t.errors), ratio, t.processor, evalTime(t.surrogates))
	}
	if ratios != nil {
		harness.Row(label, make([]float64, 4), stat.GeometricMean(ratios, nil), make([]float64, 2))
	}
}

// peerErrors returns the geometric means over the seeds.
func peerErrors(peers *python.Process, m models.Model, truth harness.Truth, runs, seeds int) (kriging, trees float64) {
	errors := map[string][]float64{}
	for seed := range seeds {
		for _, r := range peers.Pose(m, truth, map[string]any{"runs": runs, "seed": seed}) {
			errors[r.Peer] = append(errors[r.Peer], r.Error)
		}
	}
	return stat.GeometricMean(errors["kriging"], nil), stat.GeometricMean(errors["trees"], nil)
}

// evalTime returns the geometric mean of the emitted packages' nanoseconds for one point.
func evalTime(surrogates []*surrogate.Surrogate) float64 {
	var times []float64
	for _, s := range surrogates {
		module := harness.NewModule(s)
		times = append(times, module.Time("", "Eval")...)
		module.Remove()
	}
	return stat.GeometricMean(times, nil)
}
