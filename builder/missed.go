package builder

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/internal/words"
	"github.com/opgen/opgen/surrogate"
)

// acceptable reports whether a surrogate does what its spec asks. Without a
// holdout a tolerance is never met, but an estimate within it is no failure.
func acceptable(s *surrogate.Surrogate) bool {
	return !slices.ContainsFunc(s.Outputs, func(out surrogate.Output) bool { return missed(&s.Build, out.Accuracy) })
}

func missed(b *surrogate.Build, a surrogate.Accuracy) bool {
	return b.Tolerance > 0 && max(a.Bound, a.Error) > b.Tolerance
}

// A MissedError says that a build did not reach its tolerance.
type MissedError struct {
	Best *surrogate.Surrogate // what it reached
	spec *spec.Spec
}

func (e *MissedError) Error() string {
	b := &e.Best.Build
	var text strings.Builder
	fmt.Fprintf(&text, "tolerance %g was not met with %d runs:\n", b.Tolerance, b.Runs())
	var needed float64
	for k, out := range e.Best.Outputs {
		a := out.Accuracy
		if !missed(b, a) {
			continue
		}
		if b.Measured() {
			fmt.Fprintf(&text, "  %s: error %.2g on runs that were not fitted, and up to %.2g at 95%% confidence\n", words.Printable(out.Name), a.Error, a.Bound)
		} else {
			fmt.Fprintf(&text, "  %s: estimated error %.2g\n", words.Printable(out.Name), a.Error)
		}
		needed = max(needed, runsNeeded(b, k, max(a.Bound, a.Error)))
	}
	for _, note := range b.Notes {
		fmt.Fprintln(&text, note)
	}
	text.WriteString(e.advice(needed))
	return text.String()
}

func (e *MissedError) advice(needed float64) string {
	const relax = "raise tolerance, or remove it to accept what was reached."
	const farthest = 20 // times the runs so far, beyond which no trend can be trusted
	s, b := e.spec, &e.Best.Build
	switch {
	case s.Precision == surrogate.Float32 && b.Tolerance < 1e-6:
		return "That is about what float32 can hold. Use precision: float64, or " + relax
	case !s.Model.Runnable():
		return "Add rows to the table, or " + relax
	case s.Method == spec.APriori:
		return "Raise size, or " + relax
	case b.Runs()+len(b.Failed) < s.MaxRuns*4/5:
		return "The build stopped early, as the method found nothing more to gain from runs.\nCheck the model for noise, jumps and narrow peaks, or " + relax
	case needed > max(farthest*float64(b.Runs()), 10_000):
		return "The error falls very slowly, as it does when a model is noisy or has jumps or kinks.\nNo practical budget would do: narrow the ranges, or " + relax
	}
	advice := fmt.Sprintf("It would take about %.0f runs. Raise max_runs; ", decimal.Digits(needed, 2))
	return advice + "the runs so far are stored and will be reused."
}

// runsNeeded extrapolates an output's error to the tolerance, at the algebraic
// rate at which its estimate fell over the last three quarters of the runs.
func runsNeeded(b *surrogate.Build, output int, reached float64) float64 {
	var logRuns, logErrors []float64
	for _, step := range slices.Backward(b.History) {
		if 4*step.Runs < len(b.Fitted) && len(logRuns) >= 3 {
			break
		}
		if step.Errors[output] > 0 {
			logRuns = append(logRuns, math.Log(float64(step.Runs)))
			logErrors = append(logErrors, math.Log(step.Errors[output]))
		}
	}
	rate := 1.0 // while there is too little history to tell
	if len(logRuns) >= 3 {
		_, slope := stat.LinearRegression(logRuns, logErrors, nil, false)
		rate = max(-slope, 0.01)
	}
	return float64(b.Runs()) * math.Pow(1.2*reached/b.Tolerance, 1/rate)
}
