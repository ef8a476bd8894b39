package builder

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/builder/model"
	"github.com/opgen/opgen/builder/sample"
	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/builder/table"
	"github.com/opgen/opgen/builder/tabular"
	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/internal/words"
	"github.com/opgen/opgen/surrogate"
)

// minRows is the fewest distinct rows from which a fit and its error mean anything.
const minRows = 5

// fromTable fits the rows of a table of past runs.
func (b *build) fromTable(ctx context.Context) (*surrogate.Surrogate, error) {
	path := b.spec.Resolve(b.spec.Model.Table)
	rows, err := b.readRows(path)
	if err != nil {
		return nil, err
	}
	if len(rows) < minRows {
		return nil, fmt.Errorf("%s: %d usable rows are too few; a fit needs at least %d", path, len(rows), minRows)
	}
	if b.space, err = newSpace(b.spec); err != nil {
		return nil, err
	}
	b.space.takeRanges(rows)
	runs, outside := b.space.adopt(rows)
	if outside > 0 {
		b.note("%d rows of the table lie outside the inputs' ranges and were left out.", outside)
	}
	if len(runs) == 0 {
		return nil, fmt.Errorf("%s: no row lies within the inputs' ranges", path)
	}
	runs = runs[:min(len(runs), b.spec.MaxRuns)]
	b.fitted, b.extremes = runs, sample.Extremes(b.space.problem.Distributions, b.extremesSize(), b.spec.Seed)
	folds := b.folds()
	if folds == nil {
		b.fitted, b.holdout = splitRows(runs, b.spec.Holdout)
	}
	if distinct := len(slices.Compact(identify(b.fitted))); distinct < minRows-1 {
		return nil, fmt.Errorf("%s: only %d distinct rows in the inputs' ranges are left to fit, beside %d held out", path, distinct, len(b.holdout))
	}
	b.record.Folds, b.record.Unseen = len(folds), decimal.Above(unseenByChance(len(runs)), 2)

	d, err := b.fitRows(ctx)
	if err != nil {
		return nil, err
	}
	b.step(d.estimates)
	if err := b.judge(d); err != nil {
		return nil, err
	}
	if err := b.nameOutliers(path, d); err != nil {
		return nil, err
	}
	if folds != nil {
		if err := b.crossValidate(ctx, d, folds); err != nil {
			return nil, err
		}
	}
	return b.finish(d)
}

// fitRows returns the draft of the fitted rows, or gives up as soon as the context is done.
func (b *build) fitRows(ctx context.Context) (*draft, error) {
	var f *tabular.Fit
	points, values, done := coordinatesOf(b.fitted), b.space.fitted(b.fitted), make(chan error, 1)
	go func() { // one step of a large fit can take many seconds
		var err error
		f, err = tabular.New(ctx, b.space.problem, points, values)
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
	return b.newDraft(spec.Method(f.Method), f.Result, f.Estimates, b.fitted[:min(len(b.fitted), b.surveySize())])
}

// folds returns the rows to cross-validate on, or nil if some are to be held out
// instead. A small table cannot spare any, and a grid would lose whole levels.
func (b *build) folds() [][]int {
	if b.spec.Holdout != nil {
		return nil
	}
	return tabular.Folds(b.space.problem.Distributions, coordinatesOf(b.fitted))
}

// crossValidate measures a draft of all the rows by fits that each lack a fold.
//
// The rows that are left out show the error among the rows. Beyond them, in the
// corners and tails, the error is as large as those fits' distance from the draft.
// If one fold alone anchors a steep corner, all of it lies in that fold's distance.
func (b *build) crossValidate(ctx context.Context, d *draft, folds [][]int) error {
	survey, err := predict(d.whole, weighted(tabular.Survey(b.space.problem.Distributions, coordinatesOf(b.fitted), b.surveySize())))
	if err != nil {
		return err
	}
	var tested []run
	for _, fold := range folds {
		part := *b
		part.fitted, part.holdout = tabular.Split(b.fitted, fold)
		without, err := part.fitRows(ctx)
		if err != nil {
			return err
		}
		differences, err := residuals(without.whole, part.holdout)
		if err != nil {
			return err
		}
		d.residuals, tested = append(d.residuals, differences...), append(tested, part.holdout...)
		distances, err := b.space.measure(without.whole, survey, d.scales)
		if err != nil {
			return err
		}
		for k, m := range distances {
			d.floors[k] = math.Hypot(d.floors[k], m.rms()/math.Sqrt(float64(len(folds))))
		}
	}
	d.caution = float64(len(folds)) / 2
	d.misses, err = b.space.misses(d.residuals, tested, d.scales)
	return err
}

// nameOutliers points to rows that the others contradict, such as a mistyped
// number or a row of averages, since one is enough to spoil a fit.
func (b *build) nameOutliers(path string, d *draft) error {
	const most, factor = 3, 12
	rows := slices.Concat(b.fitted, b.holdout)
	errors, err := b.space.measure(d.whole, rows, d.scales)
	if err != nil {
		return err
	}
	for k, m := range errors {
		own, order := m.errors, make([]int, len(rows))
		floats.Argsort(own, order)
		// A model that is merely hard has many large errors, not a few alone.
		others := own[max(len(own)-most-1, 0)]
		for i := len(own) - 1; i >= 0 && own[i] > max(factor*others, 1e-6); i-- {
			fmt.Fprintf(b.Log, "%s:%d: %s misses the fit far more than in other rows; check that this row is a valid run\n",
				path, rows[order[i]].line, words.Printable(b.spec.Outputs[k].Name))
		}
	}
	return nil
}

// readRows returns the table's usable rows. Their x is still the model's inputs.
func (b *build) readRows(path string) ([]run, error) {
	t, err := table.Read(path, slices.Concat(model.Columns(b.spec)))
	if err != nil {
		return nil, err
	}
	// A few gaps are failed runs. Many are a misread, which must not pass for data.
	if len(t.Skipped) > max(len(t.Rows)/4, 1) {
		return nil, fmt.Errorf("%w; %d of %d rows have such gaps, so mend or remove them", t.Skipped[0], len(t.Skipped), len(t.Skipped)+len(t.Rows))
	}
	for _, skipped := range t.Skipped[:min(len(t.Skipped), 10)] {
		fmt.Fprintln(b.Log, skipped)
	}
	if len(t.Skipped) > 0 {
		b.note("%d of the table's %d rows are incomplete or are summaries, and were left out.", len(t.Skipped), len(t.Skipped)+len(t.Rows))
	}
	rows, n := make([]run, len(t.Rows)), b.spec.NumInputs()
	for i, row := range t.Rows {
		rows[i] = run{id: digest(row[:n])[:10], x: row[:n], out: row[n:], weight: 1, line: t.Lines[i]}
	}
	// Sorting by a hash shuffles the rows, the same way whatever their order in the file.
	slices.SortFunc(rows, func(p, q run) int { return cmp.Or(cmp.Compare(p.id, q.id), slices.Compare(p.out, q.out)) })
	return slices.CompactFunc(rows, func(p, q run) bool { return slices.Equal(p.x, q.x) && slices.Equal(p.out, q.out) }), nil
}

func digest(values []float64) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// takeRanges gives each coordinate without a distribution one over its values in the rows.
func (sp *space) takeRanges(rows []run) {
	xs := column(rows, func(r run) []float64 {
		x, _ := sp.coordinates(r.x)
		return x
	})
	for j := range sp.problem.Distributions {
		if d := &sp.problem.Distributions[j]; d.Kind == "" {
			*d = lawOf(tabular.Levels(xs, j))
		}
	}
}

// lawOf returns the uniform law over ascending values, or the log-uniform one
// if they span decades and are far more evenly spread by it.
func lawOf(values []float64) surrogate.Distribution {
	lo, hi := values[0], values[len(values)-1]
	uniform, logUniform := covering(lo, hi), surrogate.Distribution{Kind: surrogate.LogUniform}
	if lo <= 0 || hi < 50*lo {
		return uniform
	}
	logUniform.Lo, logUniform.Hi = min(decimal.Digits(lo*(1-1e-4), 5), lo), max(decimal.Digits(hi*(1+1e-4), 5), hi)
	distance := func(d surrogate.Distribution) (kolmogorov float64) {
		for i, v := range values {
			kolmogorov = max(kolmogorov, math.Abs(d.Probability(v)-float64(i)/float64(len(values)-1)))
		}
		return kolmogorov
	}
	if 2*distance(logUniform) < distance(uniform) {
		return logUniform
	}
	return uniform
}

// covering returns the uniform law over [lo, hi], widened to short decimals
// by at most a thousandth. A constant gets a range that holds no other value.
func covering(lo, hi float64) surrogate.Distribution {
	if lo == hi {
		margin := 1e-9 * cmp.Or(math.Abs(lo), 1)
		return surrogate.Distribution{Kind: surrogate.Uniform, Lo: lo - margin, Hi: hi + margin}
	}
	step := decimal.Decade(hi-lo) / 1000
	down := func(v float64) float64 {
		rounded := decimal.Within(v, step)
		if rounded > v {
			rounded = decimal.Within(v-step, step)
		}
		return min(rounded, v)
	}
	return surrogate.Distribution{Kind: surrogate.Uniform, Lo: down(lo), Hi: 0 - down(-hi)}
}

// adopt turns runs at points that opgen did not choose into runs at
// coordinates, and counts those that it leaves out as out of range.
func (sp *space) adopt(given []run) (runs []run, outside int) {
	for _, r := range given {
		if x, encoded := sp.coordinates(r.x); encoded && sp.admit(x) {
			r.x = x
			runs = append(runs, r)
		}
	}
	return runs, len(given) - len(runs)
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
