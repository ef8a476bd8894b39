package builder

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/envelope"
	"github.com/opgen/opgen/internal/fit/relu"
	"github.com/opgen/opgen/internal/linalg"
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

// allowances returns how far each output may move from the draft.
func (b *build) allowances(d *draft) []float64 {
	allowances := make([]float64, len(d.estimates))
	for k, estimate := range d.estimates {
		if d.targets[k] > 0 {
			allowances[k] = d.spare(k)
			continue
		}
		if b.record.Folds > 0 { // a row that is left out doubles a wide gap, so this may be ten times the error
			estimate /= 10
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
func (b *build) finish(d *draft) (*surrogate.Surrogate, error) {
	c, err := b.shape(d)
	if err == nil && !b.spec.Given(&b.spec.Precision) && b.spec.Precision == surrogate.Float64 {
		err = b.narrow(c, d)
	}
	if err != nil {
		return nil, err
	}
	b.guardFields(c, b.worstExpected(d))
	everywhere := b.space.predictor(c.Surrogate())
	c.Dependence = b.space.problem.Dependence
	if err := b.confine(c, d); err != nil {
		return nil, err
	}
	if err := b.calibrate(c, d); err != nil {
		return nil, err
	}
	s := c.Surrogate()
	s.Package = b.spec.Package
	b.estimateBeyondRows(s, d)
	return s, b.describe(s, everywhere, d)
}

// worstExpected is the largest error of any output, without regard to the
// holdout, which must not shape an encoder.
func (b *build) worstExpected(d *draft) (worst float64) {
	for k, allowance := range b.allowances(d) {
		worst = max(worst, math.Hypot(d.estimates[k], allowance))
	}
	return worst
}

// shape gives the draft the form and precision that the spec asks for.
func (b *build) shape(d *draft) (*surrogate.Composition, error) {
	wanted := b.allowances(d)
	polynomial := func(allowances []float64) (*surrogate.Composition, error) {
		c := b.compress(d, allowances)
		c.Precision = b.spec.Precision
		return c, nil
	}
	if b.spec.Form != spec.ReLU {
		return b.within(d, wanted, d.extremes, polynomial)
	}
	for k, s := range d.spreads {
		const least, most = 1e-30, 1e30 // which leave float32 room for the weights
		if b.spec.Precision == surrogate.Float32 && !b.space.logarithmic(k) && s.spread > 0 && (s.spread < least || s.spread > most) {
			return nil, b.spec.Errorf(&b.spec.Precision, "output %q varies by %.1g, which a network in float32 cannot hold; use float64, or another unit", b.spec.Outputs[k].Name, s.spread)
		}
	}
	c, err := b.within(d, linalg.Scaled(wanted, 0.5), d.extremes, polynomial)
	if err != nil {
		return nil, err
	}
	return b.within(d, wanted, nil, func(allowances []float64) (_ *surrogate.Composition, err error) {
		network, weighed := *c, *c
		weighed.Dependence = b.space.problem.Dependence
		network.Network, err = relu.Construct(&weighed, linalg.Scaled(allowances, math.Sqrt(0.75)))
		return &network, err
	})
}

// within returns an approximation of the draft that loses no more than is wanted
// on the survey, and is wild at none of the extremes.
//
// An approximation knows its loss only under the spec's distributions and in
// exact arithmetic. So an output that lost too much is made again with less.
func (b *build) within(d *draft, wanted []float64, extremes []run, approximate func(allowances []float64) (*surrogate.Composition, error)) (c *surrogate.Composition, err error) {
	const attempts = 6
	var wild []float64
	peakScales := slices.Clone(d.spreads)
	for k, allowance := range wanted {
		seen := b.space.blocks(k, b.fitted)
		width := d.spreads[k].relative(envelope.Of(seen).Width())
		if b.space.logarithmic(k) {
			width = d.spreads[k].divide(envelope.Of(seen).Width(), scatter(seen))
		} else { // a value near zero is no cause for alarm
			peakScales[k] = scale{spread: d.spreads[k].spread, rounding: d.spreads[k].rounding}
		}
		wild = append(wild, max(wildShare*width, wildErrors*allowance)/2)
	}
	asked := slices.Clone(wanted)
	for attempt, again := 0, true; again && attempt < attempts; attempt++ {
		if c, err = approximate(asked); err != nil {
			return nil, err
		}
		s := b.space.predictor(c.Surrogate())
		losses, err := b.space.measure(s, d.survey, d.spreads)
		if err != nil {
			return nil, err
		}
		peaks, err := b.space.measure(s, extremes, peakScales)
		if err != nil {
			return nil, err
		}
		again = false
		for k, loss := range losses {
			// Rounding in the last place is no reason to start again.
			lost := loss.size(d.shares[k])
			if d.spreads[k].tolerance.Measure == surrogate.Relative && d.shares[k] == 0 && !b.space.logarithmic(k) {
				// Where a value nears zero, the few worst points stand for rarer and far worse ones.
				const usualPeak = 6
				lost = max(lost, slices.Max(loss.errors)/usualPeak)
			}
			if excess := max(lost/(wanted[k]+1e-15), floats.Norm(peaks[k].errors, math.Inf(1))/wild[k]); excess > 1 {
				asked[k], again = asked[k]/(1.15*excess), true
			}
		}
	}
	return c, nil
}
