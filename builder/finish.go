package builder

import (
	"math"
	"slices"

	"github.com/opgen/opgen/builder/relu"
	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/surrogate"
)

// Without a tolerance, a surrogate is not made more exact than this. In
// floating point the rest is rounding, and in a network its cost would be out
// of all proportion.
const (
	float64Floor = 3e-14
	float32Floor = 3e-8
	networkFloor = 1e-5
)

// spare is the part of a tolerance that output k trades for a smaller evaluator.
// It follows the method's estimate alone, so the holdout does not steer it.
func (d *draft) spare(k int, tolerance float64) float64 {
	least := 0.2
	// A long decoder is most of the time of a call, and worth a few more runs to shorten.
	if d.whole.Outputs[k].Size() > 200 {
		least = 0.4
	}
	return min(max(tolerance-3*d.estimates[k], least*tolerance), 0.6*tolerance)
}

// allowances returns how far each output may move from the draft.
func (b *build) allowances(d *draft) []float64 {
	allowances := make([]float64, len(d.estimates))
	for k, estimate := range d.estimates {
		if b.spec.Tolerance > 0 {
			allowances[k] = d.spare(k, b.spec.Tolerance)
			continue
		}
		if len(b.holdout) > 0 {
			estimate = min(estimate, rms(d.errors[k]))
		}
		allowances[k] = max(0.1*min(estimate, 1), float64Floor) // combine(e, e/10) is 1.05 e
		if b.spec.Precision == surrogate.Float32 {
			allowances[k] = max(allowances[k], float32Floor)
		}
		if b.spec.Form == spec.ReLU {
			allowances[k] = max(2*allowances[k], networkFloor)
		}
	}
	return allowances
}

// finish returns the draft as it will be emitted, with its record.
//
// Compression knows its loss only under the spec's distributions and in exact
// arithmetic. So the loss is measured on the survey, and an output that lost
// too much is compressed again with less.
func (b *build) finish(d *draft) (result *surrogate.Surrogate, err error) {
	const attempts = 4
	wanted := b.allowances(d)
	asked := slices.Clone(wanted)
	for attempt, again := 0, true; again && attempt < attempts; attempt++ {
		if result, err = b.shape(d, asked); err != nil {
			return nil, err
		}
		losses, err := b.space.relativeErrors(result, d.survey, d.scales)
		if err != nil {
			return nil, err
		}
		if err := b.describe(result, d, losses); err != nil {
			return nil, err
		}
		again = false
		for k, out := range result.Outputs {
			// A survey's own scatter is no reason to start again.
			excess := rms(losses[k]) / (1.15*wanted[k] + 1e-15)
			if b.spec.Tolerance > 0 && out.Accuracy.Bound > b.spec.Tolerance && d.meets(b.spec.Tolerance) {
				excess = max(excess, 1.5)
			}
			if excess > 1 {
				asked[k], again = asked[k]/(1.2*excess), true
			}
		}
	}
	return result, nil
}

// shape gives the draft the form and precision that the spec asks for.
func (b *build) shape(d *draft, allowances []float64) (s *surrogate.Surrogate, err error) {
	if b.spec.Form != spec.ReLU {
		s = b.compress(d, allowances)
		s.Precision = b.spec.Precision
		return s, nil
	}
	s = b.compress(d, scaled(allowances, 0.5))
	s.Precision = b.spec.Precision
	s.Network, err = relu.Construct(s, scaled(allowances, math.Sqrt(0.75)))
	return s, err
}
