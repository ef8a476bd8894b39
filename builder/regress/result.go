package regress

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/builder/fit"
	"github.com/opgen/opgen/builder/regress/dense"
	"github.com/opgen/opgen/surrogate"
)

func (m *method) Estimate() []float64 {
	estimate := make([]float64, len(m.Blocks))
	for _, l := range m.candidates[0].learners {
		for i, b := range l.blocks {
			estimate[b.number] = l.accuracy[i].estimate()
		}
	}
	return estimate
}

func (m *method) Fit() fit.Result {
	leader := m.candidates[0]
	result := fit.Result{Blocks: make([]fit.Block, len(m.Blocks))}
	notes := make([]string, len(m.Blocks))
	var used []term
	for _, l := range leader.learners {
		var sharp dense.Matrix
		if !l.constant() {
			sharp, used = l.sharpen(leader.axes, &m.runs), append(used, l.terms...)
		}
		for i, r := range l.responses {
			acc, c := l.accuracy[i], sharp
			if r.scale == 0 {
				result.Blocks[r.number].Terms = []surrogate.Term{{Coefficients: slices.Clone(r.mean)}}
				continue
			}
			if acc.gain < -0.1 {
				c = l.coefficients
			}
			result.Blocks[r.number] = r.approximation(l.terms, l.part(c, i), acc.floor)
			notes[r.number] = m.note(r.number, acc, l)
		}
	}
	result.Notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
	for j, degree := range degrees(used, len(m.Distributions)) {
		c := leader.axes.coordinate(j, degree)
		c.Basis = c.Basis.Truncate(degree)
		result.Coordinates = append(result.Coordinates, c)
	}
	return result
}

// progress is each block's estimate after so many runs.
type progress struct {
	runs      int
	estimates []float64
}

// note says what limits a block's error, if more runs will do little about it.
func (m *method) note(number int, acc accuracy, l *learner) string {
	n, now := len(m.runs.points), acc.estimate()
	subject := "The output"
	if len(m.Blocks) > 1 {
		subject = fmt.Sprintf("Output number %d", number+1)
	}
	if n < 64 || acc.squared < 1e4*acc.floor+1e-26 {
		return ""
	}
	if !l.post.byRuns() && floats.Sum(l.post.known) > 0.9*float64(len(l.terms)) {
		return fmt.Sprintf("%s uses all the %d terms that regression allows for this many runs, so more runs will not help.", subject, len(l.terms))
	}
	if acc.noise > 0.5 {
		return fmt.Sprintf("%s seems noisy, or too rough for these runs to resolve, by about %.1g of its spread. "+
			"The fit smooths over that, and its error against the model stays near this level.", subject, now)
	}
	for _, past := range slices.Backward(m.history) {
		if then := past.estimates[number]; n >= 200 && 4*past.runs <= n {
			if now < then/4 {
				break
			}
			return fmt.Sprintf("%s is approximated slowly: its estimated error went from %.2g at %d runs to %.2g at %d. "+
				"Kinks, jumps, noise or many inputs of equal weight have this effect.", subject, then, past.runs, now, n)
		}
	}
	return ""
}
