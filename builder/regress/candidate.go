package regress

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A candidate is one way to fit every block: its coordinates, warped or not,
// and a learner for each group of blocks.
type candidate struct {
	axes     *axes
	warping  bool
	learners []*learner
}

// active returns the learners that have something to learn.
func (c *candidate) active() []*learner {
	return slices.DeleteFunc(slices.Clone(c.learners), (*learner).constant)
}

// learn fits the runs. It revises the priors at least so many times, and goes
// on while the error falls fast.
func (c *candidate) learn(runs *runs, sweeps int) {
	for _, l := range c.learners {
		l.respond(runs.values)
		if l.constant() {
			continue
		}
		if l.post == nil || len(runs.points) > manyRuns {
			l.revise(c.axes, runs)
		}
		l.solve(c.axes, runs)
		l.assess(c.axes, runs)
	}
	previous := math.Inf(1)
	for sweep := range 4 * sweeps {
		if sweep >= sweeps && c.logError() > previous-0.2 {
			break
		}
		previous = c.logError()
		next := c.axes
		if c.warping && len(runs.points) <= manyRuns {
			next = c.rewarp(runs)
		}
		for _, l := range c.active() {
			l.revise(c.axes, runs)
			if l.coarse() {
				l.respond(runs.values)
			}
			l.solve(next, runs)
			l.assess(next, runs)
		}
		c.axes = next
	}
}

// logError is the mean over the active learners of the log of their error.
func (c *candidate) logError() (mean float64) {
	active := c.active()
	for _, l := range active {
		mean += math.Log(l.worst()) / float64(2*len(active))
	}
	return mean
}

// score ranks candidates, the least first. It is the log of the error, plus a
// charge for each logarithm or exponential, which costs as much to evaluate as
// 15 terms.
func (c *candidate) score() float64 {
	terms, calls := 1.0, 0.0
	for _, l := range c.active() {
		terms += floats.Sum(l.post.known) * float64(l.z.Cols)
		for _, r := range l.responses {
			if r.link.Kind != "" {
				calls += float64(r.size)
			}
		}
	}
	for _, s := range c.axes.warps {
		if s != 0 {
			calls++
		}
	}
	if calls == 0 {
		return c.logError()
	}
	return c.logError() + 0.1 + math.Log1p(15*calls/terms)/2
}
