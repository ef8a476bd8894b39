// Package tabular fits the rows of a table, to which no run can be added.
//
// Regression learns its prior from the rows, which takes some tens of them, and
// its polynomials are freest at the ends of a range, where a table seldom has
// rows to spare. So plainer fits compete with it for each block: a polynomial of
// low degree and, in a small table, a cubic spline and kriging.
package tabular

import (
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/builder/fit"
	"github.com/opgen/opgen/builder/regress"
	"github.com/opgen/opgen/surrogate"
)

// A Fit approximates a table.
type Fit struct {
	fit.Result
	Estimates []float64 // of each block's error, relative to its spread
	noisy     []bool    // the blocks whose error is mostly noise, as far as kriging can tell
	Method    string    // the names of the kinds of fit that it uses
}

// The fits that compete.
const (
	polynomial = iota
	spline
	kriging
	regression
	kinds
)

var names = [kinds]string{"least squares", "spline", "kriging", "regress"}

// handicap returns the error by which a kind of fit is compared. With few
// rows to spare, a low degree may fit by chance. And once a spline resolves a
// curve, it is many times better than its error at rows left out.
func handicap(kind int, err float64) float64 {
	const chance, resolved, most = 30, 0.03, 8
	switch kind {
	case polynomial:
		return err * chance
	case spline:
		return err / min(max(resolved/err, 1.5), most)
	}
	return err
}

const (
	exact      = 1e-12 // an error that is only rounding
	smallTable = 300   // rows
)

// New fits the rows: at points[i] the model gave values[i], the blocks in order.
func New(ctx context.Context, p fit.Problem, points, values [][]float64) (*Fit, error) {
	t := newTable(p, points, values)
	fits, err := t.compete(ctx)
	if err != nil || fits[regression] == nil {
		return fits[polynomial], err
	}
	errors, err := t.errors(ctx, fits)
	if err != nil {
		return nil, err
	}
	if fits[kriging] != nil {
		t.examine(fits, &errors)
	}
	// Blocks share their coordinates, so a regression with warps takes all or none.
	if slices.ContainsFunc(fits[regression].Coordinates, func(c surrogate.Coordinate) bool { return c.Map != c.Distribution.Map() }) {
		if t.choose(errors[regression:], regression).logError < t.choose(errors[:regression], 0).logError {
			return fits[regression], nil
		}
		errors[regression] = nil
	}
	return t.combine(fits, t.choose(errors[:], 0).winners), nil
}

// compete returns the fits that suit the table, and nil for the others. An
// exact polynomial has no competitor.
func (t *table) compete(ctx context.Context) (fits [kinds]*Fit, err error) {
	if fits[polynomial] = t.each(polynomial, newLowDegrees(t).fit); slices.Max(fits[polynomial].Estimates) <= exact {
		return fits, nil
	}
	if d := len(t.varying); len(t.points) <= smallTable && 0 < d && d <= maxProjected {
		if grid := newGrid(t); grid != nil {
			fits[spline] = t.each(spline, grid.fit)
		}
		if t.affordsKriging() {
			fits[kriging] = t.each(kriging, t.krige)
		}
	}
	method := regress.New(t.Problem, regress.Table(), regress.Until(ctx))
	if err := method.Accept(t.points, t.values); err != nil {
		return fits, err
	}
	fits[regression] = &Fit{Result: method.Fit(), Estimates: method.Estimate(), Method: names[regression]}
	return fits, nil
}

// A blockFit is a fit of one block in the coordinates' own maps.
type blockFit struct {
	surrogate.Polynomial
	estimate  float64
	deviation func(x []float64) float64
	noisy     bool
}

// each fits the blocks one by one. A constant has its mean.
func (t *table) each(kind int, method func(block) blockFit) *Fit {
	f := &Fit{Method: names[kind], Result: fit.Result{Coordinates: t.coordinates}}
	var parts []blockFit
	for _, b := range t.blocks {
		part := blockFit{surrogate.Polynomial{Terms: []surrogate.Term{{Coefficients: b.mean}}}, 0, func([]float64) float64 { return 0 }, false}
		if b.scale > 0 {
			part = method(b)
		}
		f.noisy = append(f.noisy, part.noisy)
		parts, f.Blocks, f.Estimates = append(parts, part), append(f.Blocks, fit.Block{Polynomial: part.Polynomial}), append(f.Estimates, part.estimate)
	}
	f.Deviations = func(points [][]float64) [][]float64 {
		all := make([][]float64, len(parts))
		for k, part := range parts {
			for _, x := range points {
				all[k] = append(all[k], part.deviation(x))
			}
		}
		return all
	}
	return f
}

// errors returns the errors by which the fits are compared, by kind and block.
// These are their own estimates, which leave out one row at a time. But a row of
// a grid is foretold by its neighbours even if the fit is wrong between them all,
// so there the fits are made again without whole levels.
func (t *table) errors(ctx context.Context, fits [kinds]*Fit) (errors [kinds][]float64, err error) {
	for kind, f := range fits {
		if f != nil {
			errors[kind] = slices.Clone(f.Estimates)
		}
	}
	if levels := levelFolds(t.points); levels != nil && len(t.points) <= smallTable {
		crossed, err := t.crossValidate(ctx, levels)
		if err != nil {
			return errors, err
		}
		for kind := range errors {
			for k, own := range errors[kind] {
				if crossed[kind] != nil && (kind != polynomial || own > exact) {
					errors[kind][k] = crossed[kind][k]
				}
			}
		}
	}
	return errors, nil
}

// crossValidate returns each kind's errors on the rows of each fold in turn,
// when it is fitted to the others.
func (t *table) crossValidate(ctx context.Context, folds [][]int) (errors [kinds][]float64, err error) {
	tested := float64(len(slices.Concat(folds...)))
	for _, fold := range folds {
		points, testPoints := Split(t.points, fold)
		values, testValues := Split(t.values, fold)
		fits, err := newTable(t.Problem, points, values).compete(ctx)
		if err != nil {
			return errors, err
		}
		for kind, f := range fits {
			if fits[regression] == nil {
				f = fits[polynomial]
			}
			if f == nil {
				continue
			}
			if errors[kind] == nil {
				errors[kind] = make([]float64, len(t.blocks))
			}
			for k, b := range t.blocks {
				for i, predicted := range f.Blocks[k].Evaluate(f.Coordinates, len(b.mean), testPoints) {
					if miss := floats.Distance(predicted, b.of(testValues[i]), 2); b.scale > 0 {
						errors[kind][k] = math.Hypot(errors[kind][k], miss/b.scale/math.Sqrt(tested))
					}
				}
			}
		}
	}
	return errors, nil
}

// examine raises the errors by what the fits do away from the rows, where no
// row that is left out can show it.
func (t *table) examine(fits [kinds]*Fit, errors *[kinds][]float64) {
	for k := range errors[spline] {
		if fits[kriging].noisy[k] { // a spline would follow the noise
			errors[spline][k] = math.Inf(1)
		}
	}
	points, weights := Survey(t.Distributions, t.points, 1000)
	if points == nil {
		return
	}
	rms := func(k int, norms []float64) float64 {
		for i, norm := range norms {
			norms[i] = norm / t.blocks[k].scale * math.Sqrt(weights[i]/float64(len(weights)))
		}
		return floats.Norm(norms, 2)
	}
	fromKriging := func(k, kind int) float64 {
		own, distances := fits[kind].Blocks[k].Evaluate(fits[kind].Coordinates, t.Blocks[k], points), make([]float64, len(points))
		for i, kriged := range fits[kriging].Blocks[k].Evaluate(t.coordinates, t.Blocks[k], points) {
			distances[i] = floats.Distance(own[i], kriged, 2)
		}
		return rms(k, distances)
	}
	regressed, kriged := fits[regression].Deviations(points), fits[kriging].Deviations(points)
	for k, b := range t.blocks {
		if b.scale == 0 {
			continue
		}
		errors[regression][k] = max(errors[regression][k], rms(k, regressed[k]))
		errors[kriging][k] = max(errors[kriging][k], rms(k, kriged[k]))
		// With nearly as many terms as rows, a regression can swing between the rows and
		// still predict each of them. It then leaves the other fits by more than they err.
		if 2*len(fits[regression].Blocks[k].Terms) >= len(t.points) {
			limit := 2 * errors[kriging][k]
			if fits[spline] != nil && !fits[kriging].noisy[k] {
				limit = max(fromKriging(k, spline), min(errors[kriging][k], errors[spline][k])/2)
			}
			if fromKriging(k, regression) > limit {
				errors[regression][k] = math.Inf(1)
			}
		}
	}
}

// A choice gives each block to a kind of fit.
type choice struct {
	winners  []int
	logError float64 // summed over the blocks
}

// choose picks among the kinds from first on, given their errors.
func (t *table) choose(errors [][]float64, first int) (c choice) {
	for k := range t.blocks {
		winner, least := first, math.Inf(1)
		for i, own := range errors {
			if own != nil && max(handicap(first+i, own[k]), exact) < least {
				winner, least = first+i, max(handicap(first+i, own[k]), exact)
			}
		}
		c.winners, c.logError = append(c.winners, winner), c.logError+math.Log(least)
	}
	return c
}

// combine takes each block from its winner.
func (t *table) combine(fits [kinds]*Fit, winners []int) *Fit {
	f := &Fit{Result: fit.Result{Coordinates: t.coordinates}}
	for k, kind := range winners {
		f.Blocks, f.Estimates = append(f.Blocks, fits[kind].Blocks[k]), append(f.Estimates, fits[kind].Estimates[k])
	}
	var used []string
	for _, kind := range slices.Compact(slices.Sorted(slices.Values(winners))) {
		used = append(used, names[kind])
	}
	f.Method = strings.Join(used, " and ")
	// What holds regression back concerns the model, unless another fit got past it.
	f.Obstacles = slices.DeleteFunc(fits[regression].Obstacles, func(o fit.Obstacle) bool { return f.Estimates[o.Block] < o.Now.Error/2 })
	if slices.ContainsFunc(winners, func(kind int) bool { return fits[kind].Deviations == nil }) {
		return f
	}
	f.Deviations = func(points [][]float64) (deviations [][]float64) {
		var all [kinds][][]float64
		for k, kind := range winners {
			if all[kind] == nil {
				all[kind] = fits[kind].Deviations(points)
			}
			deviations = append(deviations, all[kind][k])
		}
		return deviations
	}
	return f
}
