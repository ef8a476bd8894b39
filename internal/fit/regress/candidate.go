package regress

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/surrogate"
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

// wide reports whether a learner has many components, which tell it more in a sweep, and cost more.
func (c *candidate) wide() bool {
	return slices.ContainsFunc(c.learners, func(l *learner) bool { return l.z.Cols > narrow })
}

// learn fits the runs. It revises the priors a few times, and goes on while the
// error falls fast. With many runs it revises them less, and leaves the warps.
func (c *candidate) learn(runs *runs) {
	sweeps, most, few := 4, 12, len(runs.points) <= manyRuns
	switch {
	case len(runs.points) > 8*manyRuns:
		sweeps, most = 0, 0
	case !few:
		sweeps, most = 1, 1
	case c.wide():
		sweeps = 3
	}
	for _, l := range c.learners {
		l.respond(runs.values)
		if l.constant() {
			clear(l.accuracy)
			continue
		}
		if l.post == nil || !few {
			l.revise(c.axes, runs, false)
		}
		l.solve(c.axes, runs)
	}
	for sweep, previous := 0, math.Inf(1); sweep < most; sweep++ {
		now := c.mean(func(l *learner) float64 { return l.post.misses.Energy() })
		if sweep >= sweeps && !(now < previous-0.2) {
			break
		}
		previous = now
		if few && c.warping {
			c.rewarp(runs)
		}
		for _, l := range c.active() {
			l.revise(c.axes, runs, few && sweep%sweeps == 0)
			if l.coarse() {
				l.respond(runs.values)
			}
			l.solve(c.axes, runs)
		}
	}
	for _, l := range c.active() {
		l.assess(c.axes, runs)
	}
}

// mean is the mean over the active learners of the log of a squared error's root.
func (c *candidate) mean(squared func(*learner) float64) (mean float64) {
	active := c.active()
	for _, l := range active {
		mean += math.Log(squared(l)) / float64(2*len(active))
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
		return c.mean((*learner).worst)
	}
	return c.mean((*learner).worst) + 0.1 + math.Log1p(15*calls/terms)/2
}

// links lists the links in use, which are fewer than were asked for where values change sign.
func (c *candidate) links() (kinds []surrogate.LinkKind) {
	for _, l := range c.learners {
		for _, r := range l.responses {
			kinds = append(kinds, r.link.Kind)
		}
	}
	return kinds
}

// adopt takes over those of a rival's learners whose links suit their blocks better.
func (c *candidate) adopt(rival *candidate, runs *runs) {
	for g, l := range rival.learners {
		if own := c.learners[g]; c.warping && l.kind != own.kind && 4*l.worst() < own.worst() {
			trial := l.clone()
			trial.solve(c.axes, runs)
			trial.assess(c.axes, runs)
			if trial.worst() < own.worst() {
				c.learners[g] = trial
			}
		}
	}
}

// race lets every candidate learn the runs, and returns those that are still
// worth their time, the best first. The lead that is forgiven shrinks as the
// runs grow, until only the leader is left.
func race(candidates []*candidate, runs *runs) []*candidate {
	var group sync.WaitGroup
	for _, c := range candidates {
		// An oscillation looks like noise at first, and a learner that takes it for
		// that chooses runs that never show more. So one rival declines to.
		for _, l := range c.learners {
			l.bold = !c.warping && len(candidates) > 1
		}
		group.Go(func() { c.learn(runs) })
	}
	group.Wait()
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(a.score(), b.score()) })
	n, leader, kept := float64(len(runs.points)), candidates[0], candidates[:1:1]
	finish := 450.0
	if leader.wide() {
		finish = 250 // as each costs more
	}
	for _, c := range candidates[1:] {
		leader.adopt(c, runs)
		same := func(other *candidate) bool {
			return other.warping == c.warping && slices.Equal(other.axes.laws, c.axes.laws) && slices.Equal(other.links(), c.links())
		}
		if (n < 64 || c.score() < leader.score()+1.6*math.Log(finish/n)) && !slices.ContainsFunc(kept, same) {
			kept = append(kept, c)
		}
	}
	return kept
}
