package builder

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/builder/compress"
	"github.com/opgen/opgen/builder/fit"
	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/surrogate"
)

// A draft is a method's fit before it is compressed, and what is known of its error.
type draft struct {
	fit.Result
	method    spec.Method
	estimates []float64 // the method's own, by output

	whole  *surrogate.Surrogate // the fit, as good as uncompressed
	survey []run                // whole's values over the input distribution; they cost no model runs
	scales []scale
	errors [][]float64 // whole's, by output and holdout run
}

// newDraft takes the method's fit so far. The points stand for the input distribution.
func (b *build) newDraft(name spec.Method, method fit.Method, points [][]float64) (d *draft, err error) {
	d = &draft{Result: method.Fit(), method: name, estimates: method.Estimate()}
	negligible := make([]float64, len(d.Blocks))
	for k, estimate := range d.estimates {
		negligible[k] = 0.003 * min(estimate, 1)
	}
	d.whole = b.compress(d, negligible)
	if d.survey, err = predict(d.whole, points); err != nil {
		return nil, err
	}
	return d, b.judge(d)
}

// surveySize is enough points to measure a spread within a few percent, or
// fewer where points are large.
func (b *build) surveySize() int {
	return min(max(1_500_000/(b.spec.NumInputs()+b.spec.NumOutputs()), 200), 4000)
}

// judge measures the draft on the present holdout.
func (b *build) judge(d *draft) (err error) {
	if b.spec.Model.Table != "" {
		d.scales = b.space.scales(slices.Concat(b.fitted, b.holdout))
	} else if d.scales, err = b.modelScales(d); err != nil {
		return err
	}
	d.errors, err = b.space.relativeErrors(d.whole, b.holdout, d.scales)
	return err
}

// modelScales takes the model's spread from the survey, which is far larger
// than the holdout, wherever the fit is close enough to stand in for the model.
func (b *build) modelScales(d *draft) ([]scale, error) {
	scales := b.space.scales(d.survey)
	if len(b.holdout) < 2 {
		return scales, nil
	}
	errors, err := b.space.relativeErrors(d.whole, b.holdout, scales)
	if err != nil {
		return nil, err
	}
	for k, observed := range b.space.scales(b.holdout) {
		if rms(errors[k]) > 0.2 {
			scales[k] = observed
		}
	}
	return scales, nil
}

// compress returns the draft as a surrogate, each output moved by at most its allowance.
func (b *build) compress(d *draft, allowances []float64) *surrogate.Surrogate {
	blocks := make([]fit.Block, len(d.Blocks))
	for k, block := range d.Blocks {
		if d.method == spec.APriori { // the paper's construction keeps every coefficient
			blocks[k] = compress.Round(block, allowances[k]/10)
		} else {
			blocks[k] = compress.Block(block, d.Coordinates, allowances[k])
		}
	}
	return b.space.assemble(d.Coordinates, blocks, scaled(allowances, 0.25))
}

// bound is an upper confidence bound on the error of an output before
// compression or, without a holdout, a cautious multiple of the estimate.
func (d *draft) bound(k int) float64 {
	if len(d.errors[k]) == 0 {
		return 2 * d.estimates[k]
	}
	return upperBound(d.errors[k], d.estimates[k])
}

// worstBound is the largest bound of any output.
func (d *draft) worstBound() (bound float64) {
	for k := range d.errors {
		bound = max(bound, d.bound(k))
	}
	return bound
}

// meets reports whether every output leaves room for its compression.
func (d *draft) meets(tolerance float64) bool {
	for k := range d.estimates {
		if combine(d.bound(k), d.spare(k, tolerance)) > tolerance {
			return false
		}
	}
	return true
}

// needsHoldout reports whether the tolerance seems met, and only the doubt
// that heavy tails leave about a small holdout stands in the way.
func (d *draft) needsHoldout(tolerance float64) bool {
	doubt := false
	for _, errors := range d.errors {
		if len(errors) == 0 || rms(errors) > tolerance/2 {
			return false
		}
		doubt = doubt || heavyTailed(errors)
	}
	return doubt && !d.meets(tolerance)
}

func scaled(v []float64, factor float64) []float64 {
	return floats.ScaleTo(make([]float64, len(v)), factor, v)
}
