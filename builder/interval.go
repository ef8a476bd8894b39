package builder

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/fit/interval"
	"github.com/opgen/opgen/surrogate"
)

// A forecast is what a fit expects of its error at a point.
type forecast struct {
	deviations [][]float64 // by output, at several points
	column     int         // of this point among those
	estimates  []float64
}

func (d *draft) forecasts(runs []run) (all []forecast) {
	if len(runs) == 0 {
		return nil
	}
	deviations := d.Deviations(coordinatesOf(runs))
	for i := range runs {
		all = append(all, forecast{deviations, i, d.estimates})
	}
	return all
}

// A finding is what one point shows of the error of a composition.
type finding struct {
	run
	forecast
	place int       // among the points of a calibration
	peaks []float64 // the composition's largest value, by output

	// These are composition − fit, and fit − model if that is known. They are relative for an output in logarithms.
	loss, residual []float64
}

// A calibration gathers findings on a draft and its composition.
type calibration struct {
	*build
	draft   *draft
	emitted predictor
	points  [][]float64
}

// calibrate gives each output of the composition its margin.
func (b *build) calibrate(composition *surrogate.Composition, d *draft) error {
	const values, fewest = 10_000_000, 64 // a finding holds several copies of the outputs
	s := composition.Surrogate()
	most := min(b.surveySize(), interval.Points(len(composition.Outputs)), max(values/s.NumOutputs(), fewest))
	c := &calibration{build: b, draft: d, emitted: b.space.predictor(s)}
	typical, forecasts := c.typicalPoints(most)
	survey, surveyErr := c.find(weighted(coordinatesOf(typical), weightsOf(typical)), forecasts, nil)
	fitted, fittedErr := c.find(b.fitted[max(len(b.fitted)-most, 0):], nil, nil)
	tested, testedErr := c.find(d.tested[:min(len(d.tested), b.surveySize())], d.folded, d.residuals)
	checks, checksErr := c.find(b.checks, nil, nil)
	if err := cmp.Or(surveyErr, fittedErr, testedErr, checksErr); err != nil || len(survey) == 0 {
		return err // an output without a margin goes by its stated error
	}
	c.forecast(survey, fitted, tested, checks)
	margins, err := interval.Margins(s, c.points, len(survey), func(k int) interval.Evidence {
		e := c.sizes(k, survey)
		e.Survey, e.Fitted, e.Tested, e.Checks = c.evidence(k, survey), c.evidence(k, fitted), c.evidence(k, tested), c.evidence(k, checks)
		return e
	})
	for k, margin := range margins {
		composition.Outputs[k].Margin = margin
	}
	return err
}

// typicalPoints returns up to n points like those that the package will be asked
// at. A table's fitted rows are not such, since a fit is surest there. If the rows
// leave much of the ranges empty, those that tested it serve, with their folds' forecasts.
func (c *calibration) typicalPoints(n int) (runs []run, forecasts []forecast) {
	d := c.draft
	if runs = d.survey; !c.choosesPoints() {
		if spread := weighted(c.tableSurvey(n)); len(spread) > 0 {
			runs = spread
		} else if len(d.tested) > 0 {
			runs, forecasts = d.tested, d.folded
		}
	}
	return runs[:min(len(runs), n)], forecasts
}

// find returns the findings at the runs that lie in the domain. Unless they are
// given, the residuals are the draft's, and the forecasts are left open.
func (c *calibration) find(runs []run, forecasts []forecast, residuals [][]float64) (all []finding, err error) {
	fits, err := predict(c.draft.whole, runs)
	if err != nil {
		return nil, err
	}
	out := make([]float64, c.emitted.outputs)
	for i, r := range runs {
		f, point := finding{run: r, place: len(c.points)}, c.emitted.point(r.x)
		if c.emitted.Eval(out, point) != nil {
			continue
		}
		if forecasts != nil {
			f.forecast = forecasts[i]
		}
		if residuals != nil {
			f.residual = slices.Clone(residuals[i])
		} else if r.out != nil {
			f.residual = floats.SubTo(make([]float64, len(r.out)), fits[i].out, r.out)
		}
		f.loss = floats.SubTo(fits[i].out, out, fits[i].out)
		for k, values := range c.space.split(out) {
			f.peaks = append(f.peaks, floats.Norm(values, math.Inf(1)))
			c.relate(k, f.loss, values)
			c.relate(k, f.residual, values)
		}
		all, c.points = append(all, f), append(c.points, point)
	}
	return all, nil
}

// relate divides output k's errors, if any, by its values, if it was fitted by its logarithms.
func (c *calibration) relate(k int, errors, values []float64) {
	if errors != nil && c.space.logarithmic(k) {
		for j, value := range values {
			c.space.part(k, errors)[j] /= cmp.Or(math.Abs(value), 1)
		}
	}
}

// forecast gives the findings that lack one the draft's forecast. It asks for all at
// once, since a call may cost much for any number of points.
func (c *calibration) forecast(findings ...[]finding) {
	var open []*finding
	var runs []run
	for _, some := range findings {
		for i, f := range some {
			if f.deviations == nil {
				open, runs = append(open, &some[i]), append(runs, f.run)
			}
		}
	}
	for i, forecast := range c.draft.forecasts(runs) {
		open[i].forecast = forecast
	}
}

// sizes returns output k's estimate and rounding, as errors of one value:
// relative ones, if it was fitted by its logarithms.
func (c *calibration) sizes(k int, survey []finding) interval.Evidence {
	const rounding = 8 * 0x1p-52 // of a sum of several terms, in any order
	sp, d := c.space, c.draft
	e := interval.Evidence{Relative: sp.logarithmic(k), Estimate: d.estimates[k] / sp.charts[k].ones}
	if e.Relative {
		runs := d.survey[:min(len(d.survey), len(survey))]
		e.Estimate, e.Rounding = e.Estimate*distances(sp.blocks(k, runs), weightsOf(runs)).rms(), rounding
		return e
	}
	e.Estimate *= d.spreads[k].spread
	for _, f := range survey {
		e.Rounding = max(e.Rounding, rounding*f.peaks[k])
	}
	return e
}

// evidence returns what the findings show of output k. It takes over their errors.
func (c *calibration) evidence(k int, findings []finding) []interval.Point {
	points := make([]interval.Point, len(findings))
	for i, f := range findings {
		gain := foldGain(c.draft.estimates[k], f.estimates[k])
		points[i] = interval.Point{Place: f.place, Weight: f.weight, Deviation: gain * f.deviations[k][f.column], Loss: c.space.part(k, f.loss)}
		if f.residual != nil {
			points[i].Residual = c.space.part(k, f.residual)
			floats.Scale(gain, points[i].Residual)
		}
	}
	return points
}
