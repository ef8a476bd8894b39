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
)

// Regression needs the fewest runs, but its cost is cubic in them and its
// normal equations halve the digits. Past these marks, interpolation wins.
const (
	regressionRuns  = 2000
	regressionFloor = 1e-8
)

// A stage is a method's turn in a build.
type stage struct {
	name     spec.Method
	method   fit.Method
	limit    int  // of fitted runs
	adaptive bool // it may stop at the tolerance
}

// plan returns the methods to try in turn, until one meets the tolerance.
// The choice depends on the spec and the imported runs alone.
func (e *explorer) plan() ([]stage, error) {
	s, problem := e.spec, e.space.problem
	regression := stage{spec.Regress, regress.New(problem), s.MaxRuns, true}
	interpolation := stage{spec.Interpolate, interpolate.New(problem), s.MaxRuns, true}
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
		return []stage{interpolation}, nil
	case s.Method == spec.Regress || scattered:
		return []stage{regression}, nil
	case s.Tolerance == 0 && s.MaxRuns <= 2*regressionRuns:
		return []stage{regression}, nil
	case s.Tolerance < regressionFloor:
		return []stage{interpolation}, nil
	case s.MaxRuns > 2*regressionRuns:
		regression.limit = regressionRuns
	}
	return []stage{regression, interpolation}, nil
}

func (e *explorer) planAPriori() ([]stage, error) {
	s := e.spec
	method := apriori.New(e.space.problem, apriori.Options{Size: s.Size, S: s.Smoothness.S, T: s.Smoothness.T, MeanSquare: s.MeanSquare})
	if short := method.Runs() - e.remaining(); short > 0 {
		return nil, s.Errorf(&s.Size, "size %d takes %d runs beside the holdout; raise max_runs to %d", s.Size, method.Runs(), method.Runs()+e.holdoutSize(spec.MaxRuns))
	}
	return []stage{{spec.APriori, method, s.MaxRuns, false}}, nil
}

// announce states what the build may cost, before it runs the model.
func (e *explorer) announce(first stage) {
	stored, typical := e.runner.Stored()
	cost := fmt.Sprintf("Method %s takes at most %d runs", first.name, e.spec.MaxRuns)
	if typical >= 10*time.Millisecond {
		cost += fmt.Sprintf(" of about %v each", time.Duration(significant(float64(typical), 2)))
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
		fmt.Fprintln(e.Log, "The previous build's runs are not in this store, and will be run again.")
	case !strings.HasPrefix(old.Spec, e.fingerprints.Problem):
		fmt.Fprintln(e.Log, "The change moves the points, so few of the previous build's runs can be reused.")
	case old.Method != string(first.name):
		fmt.Fprintf(e.Log, "The previous build's runs were chosen by method %s, and cannot be reused; set method: %[1]s to build on them.\n", old.Method)
	}
}
