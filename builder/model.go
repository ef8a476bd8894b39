package builder

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/internal/run/runner"
	"github.com/opgen/opgen/surrogate"
)

// fromModel fits a surrogate to runs at points that the methods choose.
func (b *build) fromModel(ctx context.Context) (result *surrogate.Surrogate, err error) {
	e := &explorer{build: b}
	if b.space, err = newSpace(b.spec); err != nil {
		return nil, err
	}
	e.runner, err = runner.Open(ctx, b.spec, b.record.Model, runner.Options{Func: b.Func, Log: b.Log, Progress: e.ran})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, e.runner.Close()) }()
	if err := e.runner.Verify(ctx, !b.TrustFiles); err != nil {
		return nil, err
	}
	if b.Func == nil {
		b.record.Solver = e.runner.Solver()
	}
	e.pool = e.newPool()
	if err := e.readImported(); err != nil {
		return nil, err
	}
	stages, err := e.plan()
	if err != nil {
		return nil, err
	}
	e.announce(stages[0].name)
	if result, err = e.search(ctx, stages); err != nil {
		return nil, err
	}
	if err := e.runner.Verify(ctx, false); err != nil { // a file may have been edited meanwhile
		return nil, err
	}
	return result, e.runner.Built(surrogateID(result))
}

// announce states what the build may cost, before it runs the model.
func (e *explorer) announce(first spec.Method) {
	stored, typical := e.runner.Stored()
	cost := fmt.Sprintf("Method %s takes at most %d runs", first, e.spec.MaxRuns)
	if typical >= 10*time.Millisecond {
		cost += fmt.Sprintf(" of about %v each", time.Duration(decimal.Digits(float64(typical), 2)))
	}
	if stored > 0 {
		cost += fmt.Sprintf("; the store holds %d of this model", stored)
	}
	fmt.Fprintln(e.Log, cost+".")

	if workers := e.spec.Run.Workers; workers > 16 && e.spec.Batch < workers {
		fmt.Fprintf(e.Log, "Most of the %d workers will wait for narrow batches; batch: %d would keep them busy.\n", workers, 4*workers)
	}

	if e.Previous == nil {
		return
	}
	switch old := e.Previous.Build; {
	case old.Model != e.record.Model:
		fmt.Fprintln(e.Log, "The old model's runs will not be used. If its results are unchanged, stop now and run: opgen runs adopt")
	case stored == 0:
		fmt.Fprintln(e.Log, "The store has no run of this model and solver, so none can be reused.")
	case !strings.HasPrefix(old.Spec, e.fingerprints.Problem):
		fmt.Fprintln(e.Log, "The change moves the points, so few of the previous build's runs can be reused.")
	case old.Method != string(first) && (e.spec.Method != spec.Auto || len(old.Fitted) < regressionRuns):
		fmt.Fprintf(e.Log, "The previous build's runs were chosen by method %s, and cannot be reused; set method: %[1]s to build on them.\n", old.Method)
	}
}
