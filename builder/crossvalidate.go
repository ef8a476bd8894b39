package builder

import (
	"cmp"
	"math"
	"slices"

	"github.com/opgen/opgen/internal/fit/tabular"
)

// folds returns the rows to cross-validate on, or nil if some are to be held out
// instead. A small table cannot spare any, and a grid would lose whole levels.
func (b *build) folds() [][]int {
	if b.spec.Holdout != nil {
		return nil
	}
	if b.space.hasFields() { // no design: the mean of a field of two values has levels too
		return tabular.Folds(nil, b.rows.sharing.points(b.fitted))
	}
	return tabular.Folds(b.answeredLaws(), coordinatesOf(b.fitted))
}

// crossValidate measures a draft of all the rows by fits that each lack a fold.
//
// The rows that are left out show the error among the rows. Beyond them, in the
// corners and tails, the error is as large as those fits' distance from the draft.
// If one fold alone anchors a steep corner, all of it lies in that fold's distance.
func (b *build) crossValidate(d *draft, folds [][]int, refit func(part *build) (*draft, error)) error {
	survey, err := predict(d.whole, weighted(b.tableSurvey(b.surveySize())))
	if err != nil {
		return err
	}
	// Cores that lost with all the rows are not tried again with fewer.
	space := *b.space
	space.problem.Cores = d.HasCore()
	for _, fold := range folds {
		part := *b
		part.space = &space
		part.fitted, part.holdout = b.rows.sharing.apart(tabular.Split(b.fitted, fold))
		without, err := refit(&part)
		if err != nil {
			return err
		}
		differences, err := residuals(without.whole, part.holdout)
		if err != nil {
			return err
		}
		d.residuals, d.tested = append(d.residuals, differences...), append(d.tested, part.holdout...)
		d.folded = append(d.folded, without.forecasts(part.holdout)...)
		distances, err := b.space.measure(without.whole, survey, d.scales)
		if err != nil {
			return err
		}
		for k, m := range distances {
			d.floors[k] = math.Hypot(d.floors[k], m.rms()/math.Sqrt(float64(len(folds))))
		}
	}
	d.caution = float64(len(folds)) / 2
	if len(survey) > 0 && !b.space.hasFields() {
		d.survey = survey // so few rows would not show what compression loses between them
	}
	d.misses, err = b.space.misses(d.residuals, d.tested, d.scales)
	return err
}

// foldGain is the factor from the error of a fit without a fold to that of the fit
// to all rows, given their estimates. It follows those only in part, as they are rough.
func foldGain(all, without float64) float64 {
	const least, most, trust = 0.05, 2, 0.7
	if all == without {
		return 1
	}
	return math.Pow(min(max(all/without, least), most), trust)
}

// splitRows holds out the first of the shuffled rows. Rows at one point stay
// on one side, or the fit would have seen its test. Unless they are many, the
// rows at the ends of the ranges are fitted, or the surrogate would extrapolate.
func splitRows(rows []run, holdout *int) (fitted, held []run) {
	ends := map[string]int{}
	if coordinates := len(rows[0].x); 20*coordinates <= len(rows) {
		for j := range coordinates {
			along := func(p, q run) int { return cmp.Compare(p.x[j], q.x[j]) }
			ends[slices.MinFunc(rows, along).id], ends[slices.MaxFunc(rows, along).id] = 1, 1
		}
	}
	slices.SortStableFunc(rows, func(p, q run) int { return ends[p.id] - ends[q.id] })

	n := min(max(len(rows)/7, min(len(rows)/4, 30)), 2000)
	if holdout != nil {
		n = min(*holdout, len(rows))
	}
	for n > 0 && n < len(rows) && rows[n].id == rows[n-1].id {
		n++
	}
	return rows[n:], rows[:n]
}
