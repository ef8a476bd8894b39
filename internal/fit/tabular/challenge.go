package tabular

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/fit"
	"github.com/opgen/opgen/internal/fit/compress"
	"github.com/opgen/opgen/internal/fit/dataset"
	"github.com/opgen/opgen/internal/fit/front"
	"github.com/opgen/opgen/internal/fit/kernel"
	"github.com/opgen/opgen/surrogate"
)

// challengers are the cores that may replace a block's polynomial.
var challengers = []struct {
	name string
	fit  dataset.Fitter
}{
	{"front", front.New},
	{"kernel", kernel.New},
}

const (
	unchallenged = 1e-5 // an error at which a polynomial is not challenged
	leastGain    = 1.05 // by which a challenger's error must be less

	// A core that costs ten times as much must also have this share more of correct digits.
	digitsPerDecade = 0.05
)

// challenge gives each block of a polynomial fit to another core that is clearly better.
func (t *table) challenge(ctx context.Context, f *Fit) error {
	var grid *levelTest
	for k, width := range t.Blocks {
		work := func(b fit.Block, estimate float64) float64 {
			return float64(max(compress.Block(b, f.Coordinates, estimate/10).Work(f.Coordinates, width), 1))
		}
		for _, challenger := range challengers {
			standing := f.Estimates[k]
			if f.methods[k] == names[spline] {
				standing = handicap(spline, standing)
			}
			if standing <= unchallenged {
				break
			}
			goal := min(standing, 1) / leastGain
			c := challenger.fit(ctx, t.Set, k, goal)
			if c == nil || !(c.Estimate < goal) {
				continue
			}
			if decades := math.Log10(work(c.Block, c.Estimate) / work(f.Blocks[k], f.Estimates[k])); c.Estimate > math.Pow(standing, 1+digitsPerDecade*decades) {
				continue
			}
			if grid == nil {
				var err error
				if grid, err = t.newLevelTest(ctx); err != nil {
					return err
				}
			}
			if grid.passes(ctx, k, challenger.fit) {
				f.replace(k, challenger.name, c)
			}
		}
	}
	return ctx.Err()
}

// replace gives block k to another fit.
func (f *Fit) replace(k int, method string, c *dataset.Fit) {
	f.Blocks[k], f.Estimates[k], f.methods[k] = c.Block, c.Estimate, method
	others := f.Deviations
	f.Deviations = func(points [][]float64) [][]float64 {
		all := others(points)
		all[k] = c.Deviations(points)
		return all
	}
}

// A levelTest compares fits between the levels of a grid, where a row that is left
// out alone shows nothing. It leaves out some levels, and has no rows for other tables.
type levelTest struct {
	kept           *table
	points, values [][]float64 // of the rows left out
	errors         []float64   // the least there so far, by block
}

func (t *table) newLevelTest(ctx context.Context) (*levelTest, error) {
	test, folds := new(levelTest), levelFolds(t.Points)
	if folds == nil {
		return test, nil
	}
	var points, values [][]float64
	fold := slices.MaxFunc(folds, func(a, b []int) int { return len(a) - len(b) })
	points, test.points = Split(t.Points, fold)
	values, test.values = Split(t.Values, fold)
	test.kept = newTable(t.Problem, points, values)
	f, err := test.kept.polynomials(ctx)
	if err != nil {
		return nil, err
	}
	for k, b := range f.Blocks {
		test.errors = append(test.errors, t.miss(k, b, f.Coordinates, test.points, test.values))
	}
	return test, nil
}

// passes reports whether a fitter does better on block k than those before it.
func (test *levelTest) passes(ctx context.Context, k int, fitter dataset.Fitter) bool {
	if test.kept == nil {
		return true
	}
	c := fitter(ctx, test.kept.Set, k, math.Inf(1))
	if c == nil {
		return false
	}
	own := test.kept.miss(k, c.Block, test.kept.Coordinates, test.points, test.values)
	if !(own < test.errors[k]) {
		return false
	}
	test.errors[k] = own
	return true
}

// miss returns the norm of all the errors that a fit of block k makes at some rows.
func (t *table) miss(k int, b fit.Block, coordinates []surrogate.Coordinate, points, values [][]float64) (norm float64) {
	for i, predicted := range b.Evaluate(coordinates, t.Blocks[k], points) {
		norm = math.Hypot(norm, floats.Distance(predicted, t.Outputs[k].Of(values[i]), 2))
	}
	return norm
}
