package builder

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/opgen/opgen/builder/fit"
	"github.com/opgen/opgen/builder/runner"
	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/surrogate"
)

// An explorer spends a build's budget on runs of its model.
type explorer struct {
	*build
	runner   *runner.Runner
	imported []run
	failures [][]float64 // where the method's own points failed
	survey   [][]float64
	drawn    int // holdout points so far, those that failed included
	progress Progress
}

// search returns the best surrogate that the methods' stages reach.
func (e *explorer) search(ctx context.Context, stages []stage) (*surrogate.Surrogate, error) {
	e.survey = randomPoints(e.space.problem.Distributions, e.spec.Seed, surveyStream, e.surveySize())
	best, err := e.race(ctx, stages)
	if err != nil {
		return nil, err
	}
	if failed := len(e.record.Failed); failed > 0 {
		fmt.Fprintf(e.Log, "%d of %d runs failed; the surrogate and its error rest on the others.\n", failed, e.spent())
	}
	return e.finish(best)
}

// race returns the first method's draft or, if that falls short and a second
// may take over, the better of the two.
func (e *explorer) race(ctx context.Context, stages []stage) (*draft, error) {
	tolerance, relieved := e.spec.Tolerance, len(stages) > 1
	first, err := e.explore(ctx, stages[0], func() bool {
		return relieved && len(e.fitted) >= regressionRuns && e.worthRestarting(stages[0])
	})
	if err != nil {
		return nil, err
	}
	short := tolerance > 0 && !first.meets(tolerance) || tolerance == 0 && len(e.fitted) >= regressionRuns
	if !relieved || !short || !e.worthRestarting(stages[0]) {
		return first, nil
	}
	fmt.Fprintf(e.Log, "Method %s takes over after %d runs.\n", stages[1].name, len(e.fitted))
	second, err := e.explore(ctx, stages[1], func() bool { return false })
	if err != nil {
		return nil, err
	}
	if err := e.judge(first); err != nil { // the holdout may have grown
		return nil, err
	}
	if first.worstBound() < second.worstBound() {
		return first, nil
	}
	return second, nil
}

// explore feeds a method until it meets the tolerance, can go no further, or has had enough.
func (e *explorer) explore(ctx context.Context, s stage, enough func() bool) (*draft, error) {
	// Batches are stored under a hash of all that the method has seen.
	state := sha256.New()
	fmt.Fprintln(state, e.fingerprints.Problem, s.name)
	accept := func(runs []run) error {
		fmt.Fprintln(state, identify(runs), len(e.failures))
		if len(runs) == 0 {
			return nil
		}
		e.fitted = append(e.fitted, runs...)
		if err := e.space.accept(s.method, runs); err != nil {
			return err
		}
		e.progress.Estimate = slices.Max(e.step(s.method))
		e.report()
		return ctx.Err()
	}
	first := len(e.fitted)
	if err := accept(e.imported); err != nil {
		return nil, err
	}
	for checked := 0; ; {
		// Judging costs a fit, and each look is another chance of a lucky holdout.
		if n := len(e.fitted) - first; e.promising(s) && n > 0 && n >= checked+checked/12 {
			checked = n
			if d, err := e.review(ctx, s); err != nil || d.meets(e.spec.Tolerance) {
				return d, err
			}
		}
		room := e.remaining()
		if room <= 0 || enough() {
			break
		}
		xs, err := e.runner.Batch(fmt.Sprintf("%.16x", state.Sum(nil)), func() [][]float64 { return e.propose(s) })
		if err != nil {
			return nil, err
		}
		if len(xs) == 0 {
			break
		}
		runs, failures, err := e.run(ctx, xs[:min(len(xs), room)])
		if err != nil {
			return nil, err
		}
		e.failures = append(e.failures, failures...)
		if err := accept(runs); err != nil {
			return nil, err
		}
	}
	return e.review(ctx, s)
}

// promising reports whether the method's estimate is near enough to the
// tolerance to be worth checking. Estimates err both ways.
func (e *explorer) promising(s stage) bool {
	return s.name != spec.APriori && e.spec.Tolerance > 0 && e.progress.Estimate <= e.spec.Tolerance
}

// step records and returns the method's estimates.
func (b *build) step(method fit.Method) []float64 {
	estimates := method.Estimate()
	step := surrogate.Step{Runs: len(b.fitted)}
	for _, estimate := range estimates {
		step.Errors = append(step.Errors, decimal.Digits(estimate, 2))
	}
	b.record.History = append(b.record.History, step)
	return estimates
}

// review judges the method's fit so far, on as many holdout runs as it needs.
func (e *explorer) review(ctx context.Context, s stage) (*draft, error) {
	if err := e.holdOut(ctx, e.holdoutSize(len(e.fitted))); err != nil {
		return nil, err
	}
	d, err := e.newDraft(s.name, s.method, e.survey)
	for err == nil && e.spec.Holdout == nil && d.needsHoldout(e.spec.Tolerance) {
		// Past half the fitted runs, a better fit is the cheaper way to be sure.
		n := min(e.drawn+e.drawn/2, len(e.fitted)/2, e.drawn+e.spec.MaxRuns-e.spent())
		if n <= e.drawn {
			break
		}
		if err = e.holdOut(ctx, n); err == nil {
			err = e.judge(d)
		}
	}
	return d, err
}

func (e *explorer) holdoutSize(runs int) int {
	if e.spec.Holdout != nil {
		return *e.spec.Holdout
	}
	return defaultHoldout(runs, e.spec.MaxRuns)
}

// holdOut extends the holdout to n points.
func (e *explorer) holdOut(ctx context.Context, n int) error {
	if n <= e.drawn {
		return nil
	}
	xs := e.holdoutPoints(n)[e.drawn:]
	e.drawn = n
	runs, _, err := e.run(ctx, xs)
	e.holdout = append(e.holdout, runs...)
	return err
}

func (e *explorer) holdoutPoints(n int) [][]float64 {
	return randomPoints(e.space.problem.Distributions, e.spec.Seed, holdoutStream, n)
}

func (e *explorer) spent() int { return len(e.fitted) + len(e.holdout) + len(e.record.Failed) }

// remaining is how many more runs may be fitted, with the holdout's set aside.
func (e *explorer) remaining() int {
	return e.spec.MaxRuns - e.spent() - max(e.holdoutSize(e.spec.MaxRuns)-e.drawn, 0)
}

// run returns the model's runs at the coordinates, and where it failed, if the
// spec lets failures be skipped.
func (e *explorer) run(ctx context.Context, xs [][]float64) (runs []run, failures [][]float64, err error) {
	results, err := e.runner.Run(ctx, e.space.points(xs))
	if err != nil {
		return nil, nil, err
	}
	for i, result := range results {
		switch {
		case result.Err != nil:
			e.record.Failed, failures = append(e.record.Failed, result.ID), append(failures, xs[i])
		case e.spec.Model.Rounds():
			x, _ := e.space.coordinates(result.In)
			runs = append(runs, run{id: result.ID, x: x, out: result.Out})
		default:
			runs = append(runs, run{id: result.ID, x: xs[i], out: result.Out})
		}
	}
	if len(runs)+len(e.fitted) == 0 {
		return nil, nil, fmt.Errorf("all %d runs failed; the first %w", len(xs), results[0].Err)
	}
	return runs, failures, nil
}

func (e *explorer) readImported() error {
	imported, err := e.runner.Imported()
	if err != nil || len(imported) == 0 {
		return err
	}
	// An export of earlier runs includes their holdout, which must stay unseen.
	reserved := map[string]bool{}
	for _, point := range e.space.points(e.holdoutPoints(len(imported) + e.holdoutSize(e.spec.MaxRuns))) {
		reserved[digest(point)] = true
	}
	var given []run
	for _, r := range imported {
		if !reserved[digest(r.In)] {
			given = append(given, run{id: r.ID, x: r.In, out: r.Out})
		}
	}
	runs, outside := e.space.adopt(given)
	if outside > 0 {
		fmt.Fprintf(e.Log, "%d imported runs lie outside the inputs' ranges and are not used.\n", outside)
	}
	if room := max(e.remaining(), 0); len(runs) > room {
		fmt.Fprintf(e.Log, "Only %d of %d imported runs fit within max_runs; raise it to use them all.\n", room, len(runs))
		runs = runs[:room]
	}
	e.imported = runs
	return nil
}

func (e *explorer) ran(p runner.Progress) {
	e.progress.Runs++
	if p.Reused {
		e.progress.Reused++
	}
	e.report()
}

func (e *explorer) report() {
	if e.Progress != nil {
		e.Progress(e.progress)
	}
}
