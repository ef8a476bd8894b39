package builder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/internal/fit/sample"
	"github.com/opgen/opgen/internal/fit/tabular"
	"github.com/opgen/opgen/surrogate"
)

// minRows is the fewest distinct rows from which a fit and its error mean anything.
const minRows = 5

// fromTable fits the rows of a table of past runs.
func (b *build) fromTable(ctx context.Context) (*surrogate.Surrogate, error) {
	rows, t, err := b.readRows()
	if err != nil {
		return nil, err
	}
	path, labels := t.Name, t.Learned
	if len(rows) < minRows {
		return nil, fmt.Errorf("%s: %d usable rows are too few; a fit needs at least %d", path, len(rows), minRows)
	}
	return b.fitTable(ctx, path, rows, labels)
}

// fitTable fits shuffled rows, whose x is still the inputs' values. The path names them in errors.
func (b *build) fitTable(ctx context.Context, path string, rows []run, labels map[string][]string) (*surrogate.Surrogate, error) {
	if err := b.learnSpace(rows); err != nil {
		return nil, err
	}
	runs, err := b.selectRows(rows, labels)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := b.spec.CheckAdmitted(b.space.problem.Joint()); err != nil {
		return nil, err
	}
	if err := b.checkOrder(runs); err != nil {
		return nil, err
	}
	runs = runs[:min(len(runs), b.spec.MaxRuns)]
	b.fitted, b.extremes = runs, sample.Extremes(b.space.problem.Joint(), b.extremesSize(), b.spec.Seed)
	folds := b.folds()
	if folds == nil {
		b.fitted, b.holdout = b.split(runs)
	}
	if distinct := len(slices.Compact(identify(b.fitted))); distinct < minRows-1 {
		return nil, fmt.Errorf("%s: only %d distinct rows in the inputs' ranges are left to fit, beside %d held out", path, distinct, len(b.holdout))
	}
	b.record.Folds, b.record.Unseen = len(folds), decimal.Above(unseenByChance(len(runs)), 2)

	if err := b.auditDerivatives(ctx); err != nil {
		return nil, err
	}
	if _, err := b.chooseCharts(ctx, ifBetter); err != nil {
		return nil, err
	}
	d, err := b.fitRows(ctx)
	if err != nil {
		return nil, err
	}
	if d, err = b.aidDraft(ctx, d); err != nil {
		return nil, err
	}
	b.step(d.estimates)
	if err := b.judge(d); err != nil {
		return nil, err
	}
	if !b.spec.Model.Runnable() {
		if err := b.nameOutliers(path, d); err != nil {
			return nil, err
		}
	}
	if folds != nil {
		refit := func(part *build) (*draft, error) { return part.fitRows(ctx, string(d.method)) }
		if err := b.crossValidate(d, folds, refit); err != nil {
			return nil, err
		}
	}
	return b.finish(d)
}

// selectRows returns the rows that the inputs' law has, as runs at coordinates.
// They complete that law where the spec leaves it open.
func (b *build) selectRows(rows []run, labels map[string][]string) ([]run, error) {
	if given := len(rows); len(b.spec.Dependence.Where) > 0 {
		keeps := surrogate.Joint{Dependence: b.spec.Dependence}.Admits()
		if rows = slices.DeleteFunc(rows, func(r run) bool { return !keeps(r.x) }); len(rows) == 0 {
			return nil, errors.New("no row keeps the constraints under where")
		} else if len(rows) < given {
			b.note(rowsExcluded{given - len(rows), "inputs that break a constraint"})
		}
	}
	b.space.takeRanges(rows)
	runs, outside := b.space.adopt(rows)
	if outside > 0 {
		b.note(rowsOutside{outside})
	}
	if len(runs) == 0 {
		return nil, errors.New("no row lies within the inputs' ranges")
	}
	found, err := b.space.takeLabels(runs, labels)
	if err != nil {
		return nil, err
	}
	for _, d := range found {
		notify(b.Log, d)
	}
	return runs, b.space.checkLevels(runs)
}

// fitRows returns the draft of the fitted rows, or gives up as soon as the context is done.
func (b *build) fitRows(ctx context.Context, won ...string) (*draft, error) {
	if slices.Contains(won, string(aidedMethod)) {
		d, _, err := b.fitWithLevels(ctx)
		return d, err
	}
	var f *tabular.Fit
	runs, done := b.space.observed(b.fitted), make(chan error, 1)
	go func() { // one step of a large fit can take many seconds
		var err error
		f, err = tabular.New(ctx, b.space.problem, runs, won...)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	return b.newDraft(spec.Method(f.Method()), f.Result, f.Estimates, b.fitted[:min(len(b.fitted), b.surveySize())])
}

// estimateBeyondRows raises a core's estimate to the error that it expects wherever a table's
// surrogate answers. Its own is taken between the rows, and a small holdout misses the tails too.
// A fit along directions has counted its tails itself, and more closely.
func (b *build) estimateBeyondRows(s *surrogate.Surrogate, d *draft) {
	if b.choosesPoints() || b.record.Folds > 0 || b.space.hasFields() || !d.HasCore() || slices.ContainsFunc(s.Stages, projects) {
		return
	}
	survey := b.space.predictor(s).answered(weighted(b.tableSurvey(b.surveySize())))
	if len(survey) == 0 {
		return
	}
	for k, deviations := range d.Deviations(coordinatesOf(survey)) {
		if spread := scatter(b.space.blocks(k, b.fitted)); d.Blocks[k].Core != nil && spread > 0 {
			d.estimates[k] = max(d.estimates[k], misses{deviations, weightsOf(survey)}.rms()/spread)
		}
	}
}

// tableSurvey returns n points of the inputs' law, if the rows could be a sample of it.
func (b *build) tableSurvey(n int) (points [][]float64, weights []float64) {
	return tabular.Survey(b.space.problem.Distributions, coordinatesOf(b.fitted[:min(len(b.fitted), b.surveySize())]), n)
}

// nameOutliers points to rows that the others contradict, such as a mistyped
// number or a row of averages, since one is enough to spoil a fit.
func (b *build) nameOutliers(path string, d *draft) error {
	rows := b.fitted
	if b.rows.sharing.groups == nil { // or a fresh field would stand out for being fresh
		rows = slices.Concat(rows, b.holdout)
	}
	misses, err := b.space.measure(d.whole, rows, d.scales)
	if err != nil {
		return err
	}
	for k, m := range misses {
		for _, i := range tabular.Outliers(m.errors) {
			notify(b.Log, outlier{path, rows[i].line, b.spec.Outputs[k].Name})
		}
	}
	return nil
}
