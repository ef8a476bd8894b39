package builder

import (
	"fmt"
	"strings"
	"time"

	"github.com/opgen/opgen/builder/apriori"
	"github.com/opgen/opgen/builder/fit"
	"github.com/opgen/opgen/builder/interpolate"
	"github.com/opgen/opgen/builder/regress"
	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/decimal"
)

// Regression needs the fewest runs, but its cost is cubic in them, and after
// regressionRuns it gains little. Interpolation goes on gaining, but starts
// afresh and needs catchUp times as many runs to draw level.
const (
	regressionRuns = 2000
	catchUp        = 3
)

// A stage is a method's turn in a build.
type stage struct {
	name   spec.Method
	method fit.Method
}

// plan returns the method to start with, and the one that may take over.
// The choice depends on the spec and the imported runs alone.
func (e *explorer) plan() ([]stage, error) {
	s, problem := e.spec, e.space.problem
	if len(e.imported) > 0 && (s.Method == spec.Interpolate || s.Method == spec.APriori) {
		fmt.Fprintf(e.Log, "Method %s chooses its own points, so the %d imported runs are not used.\n", s.Method, len(e.imported))
		e.imported = nil
	}
	// Interpolation needs every one of its own nodes, exactly and without noise.
	scattered := len(e.imported) > 0 || s.OnFailure == spec.Skip || s.Noise > 0 || s.Model.Rounds()

	switch {
	case s.Method == spec.APriori:
		return e.planAPriori()
	case s.Method == spec.Interpolate:
		return []stage{{spec.Interpolate, interpolate.New(problem)}}, nil
	case s.Method == spec.Regress || scattered:
		return []stage{{spec.Regress, regress.New(problem)}}, nil
	}
	return []stage{{spec.Regress, regress.New(problem)}, {spec.Interpolate, interpolate.New(problem)}}, nil
}

// worthRestarting reports whether interpolation could overtake a regression.
// It cannot if that has noted noise or roughness, which interpolation magnifies.
func (e *explorer) worthRestarting(s stage) bool {
	return e.remaining() >= catchUp*len(e.fitted) && len(s.method.Fit().Notes) == 0
}

func (e *explorer) planAPriori() ([]stage, error) {
	s := e.spec
	method := apriori.New(e.space.problem, apriori.Options{Size: s.Size, S: s.Smoothness.S, T: s.Smoothness.T, MeanSquare: s.MeanSquare})
	if short := method.Runs() - e.remaining(); short > 0 {
		return nil, s.Errorf(&s.Size, "size %d takes %d runs beside the holdout; raise max_runs to %d", s.Size, method.Runs(), method.Runs()+e.holdoutSize(spec.MaxRuns))
	}
	return []stage{{spec.APriori, method}}, nil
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
