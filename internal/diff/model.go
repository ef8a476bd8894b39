package diff

import (
	"fmt"
	"math"
	"slices"

	"github.com/opgen/opgen/internal/words"
	"github.com/opgen/opgen/surrogate"
)

// compareModels names the changes to a model that its fingerprint does not show.
func (d *Diff) compareModels(old, next *surrogate.Surrogate) {
	a, b := &old.Build, &next.Build
	if a.Solver != "" && b.Solver != "" {
		d.add(Change{Spec, "", "solver's binary", fmt.Sprintf("%.12s", a.Solver), fmt.Sprintf("%.12s", b.Solver), false})
	}
	if a.Model == b.Model && a.Spec == b.Spec {
		d.add(changedResult(old, next))
	}
}

// changedResult finds a run that both surrogates keep, with different values.
func changedResult(old, next *surrogate.Surrogate) Change {
	if !slices.EqualFunc(old.Outputs, next.Outputs, func(a, b surrogate.Output) bool { return slices.Equal(a.Accuracy.Probes, b.Accuracy.Probes) }) {
		return Change{}
	}
	for _, before := range old.Samples {
		i := slices.IndexFunc(next.Samples, func(s surrogate.Sample) bool { return slices.Equal(s.X, before.X) })
		if i < 0 {
			continue
		}
		j := 0
		for k, out := range next.Outputs {
			for range out.Accuracy.Probes {
				// A sample is rounded, by less than its surrogate's gap.
				if x, y := before.Values[j], next.Samples[i].Values[j]; math.Abs(x-y) > old.Outputs[k].Accuracy.Gap+out.Accuracy.Gap {
					return Change{Spec, out.Name, "model's result at the same point", words.Number(x, -1), words.Number(y, -1), false}
				}
				j++
			}
		}
	}
	return Change{}
}
