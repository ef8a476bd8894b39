package builder

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/surrogate"
)

// predict returns the surrogate's own runs at the given coordinates.
func predict(s *surrogate.Surrogate, xs [][]float64) ([]run, error) {
	evaluator := s.Evaluator()
	runs := make([]run, len(xs))
	for i, x := range xs {
		runs[i] = run{x: x, out: make([]float64, s.NumOutputs())}
		if err := evaluator.Eval(runs[i].out, s.Point(x)); err != nil {
			return nil, fmt.Errorf("the surrogate refuses one of its own points: %w", err)
		}
	}
	return runs, nil
}

// residuals returns (surrogate − run) for each run.
func residuals(s *surrogate.Surrogate, runs []run) ([][]float64, error) {
	predictions, err := predict(s, coordinatesOf(runs))
	if err != nil {
		return nil, err
	}
	differences := make([][]float64, len(runs))
	for i, p := range predictions {
		differences[i] = floats.SubTo(p.out, p.out, runs[i].out)
	}
	return differences, nil
}

func coordinatesOf(runs []run) [][]float64 {
	xs := make([][]float64, len(runs))
	for i, r := range runs {
		xs[i] = r.x
	}
	return xs
}

// norms returns, for each output, its norm in each of the flattened vectors.
func (sp *space) norms(vectors [][]float64) [][]float64 {
	norms := make([][]float64, len(sp.charts))
	for _, v := range vectors {
		for k, part := range sp.split(v) {
			norms[k] = append(norms[k], floats.Norm(sp.charts[k].isometric.Analyse(part), 2))
		}
	}
	return norms
}

// A scale is what an output's errors are measured against.
type scale struct {
	spread float64 // root mean square of (output − its mean); 0 for a constant
	dust   float64 // a norm that is only the rounding of the mean
}

// relative divides a norm by the spread. A constant has no relative error, so
// it has either none or, if it turns out to vary after all, all of it.
func (s scale) relative(norm float64) float64 {
	switch {
	case s.spread > 0:
		return norm / s.spread
	case norm <= s.dust:
		return 0
	}
	return 1
}

// scales returns each output's scale over the runs.
func (sp *space) scales(runs []run) []scale {
	mean := meanOf(runs)
	deviations := make([][]float64, len(runs))
	for i, r := range runs {
		deviations[i] = floats.SubTo(make([]float64, len(mean)), r.out, mean)
	}
	levels := sp.norms([][]float64{mean})
	scales := make([]scale, len(levels))
	for k, norms := range sp.norms(deviations) {
		scales[k].dust = 1e-14 * levels[k][0]
		if spread := rms(norms); spread > scales[k].dust {
			scales[k].spread = spread
		}
	}
	return scales
}

// meanOf is exact for a constant, since it sums the deviations from the first run.
func meanOf(runs []run) []float64 {
	mean := slices.Clone(runs[0].out)
	for j, first := range runs[0].out {
		var sum float64
		for _, r := range runs {
			sum += r.out[j] - first
		}
		mean[j] += sum / float64(len(runs))
	}
	return mean
}

// relativeErrors returns, for each output, the surrogate's relative error at each run.
func (sp *space) relativeErrors(s *surrogate.Surrogate, runs []run, scales []scale) ([][]float64, error) {
	differences, err := residuals(s, runs)
	if err != nil {
		return nil, err
	}
	errors := sp.norms(differences)
	for k, norms := range errors {
		for i, norm := range norms {
			if errors[k][i] = scales[k].relative(norm); math.IsNaN(norm) || math.IsInf(norm, 0) {
				return nil, fmt.Errorf("output %q overflows; rescale it in the model", s.Outputs[k].Name)
			}
		}
	}
	return errors, nil
}
