package ridge

import (
	"math"
	"slices"

	"github.com/opgen/opgen/internal/fit"
	"github.com/opgen/opgen/internal/fit/dataset"
	"github.com/opgen/opgen/internal/fit/regress"
	"github.com/opgen/opgen/internal/fit/rotated"
	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/internal/lists"
)

// ranges are those that the axes get in turn, in deviations. A regression learns
// sooner on a short one, but what lies beyond it must be rare beside the error.
var ranges = []float64{6.5, 9, 16}

// A layout is the variables of a profile.
type layout struct {
	mixed      []int         // the coordinates that the directions combine
	directions linalg.Matrix // a row for each, and a column for each of those, mapped
	whole      bool          // those are variables too, as all others are
	level      int           // of the ranges
}

// A profile is a regression on some projections.
type profile struct {
	layout
	frame      *rotated.Frame
	regression *rotated.Regression
	fit        *dataset.Fit // nil if it was interrupted
	noisy      bool         // most of its error looks like noise
}

// A history is the last profile, and the runs at which to try again what has not improved on one.
type history struct {
	profile             *profile
	nextAxes, nextWhole int
}

func (t task) newProfile(l layout) *profile {
	kept := slices.DeleteFunc(slices.Clone(t.set.Varying), func(j int) bool { return !l.whole && slices.Contains(l.mixed, j) })
	options := []regress.Option{regress.Until(t.ctx)}
	if t.set.Table {
		t.survey, options = rotated.Survey{Points: t.set.Points}, append(options, regress.Table())
	} else if t.survey.Points == nil {
		t.survey = rotated.NewSurvey(t.set)
	}
	p := &profile{layout: l, frame: rotated.Projection(t.set, t.survey, l.mixed, l.directions, kept, ranges[l.level])}
	p.directions, p.regression = p.frame.Directions(), p.frame.Regression(t.set, t.block, options...)
	p.learn(t.set)
	return p
}

func (p *profile) learn(set *dataset.Set) {
	var obstacles []fit.Obstacle
	p.fit, obstacles = p.regression.Fit(set)
	p.noisy = len(obstacles) > 0 && obstacles[0].Kind == fit.Noisy
}

func (p *profile) error() float64 {
	if p.fit == nil {
		return math.Inf(1)
	}
	return p.fit.Estimate
}

// follow returns the profile in the span of some directions, along the axes that are nearest
// to the last one's. It goes on with that if the span has hardly moved.
func (t task) follow(last *profile, mixed []int, directions linalg.Matrix) *profile {
	const negligible, unlike = 0.05, 0.3 // changes of the weights: beside the error, and in all
	if last == nil || last.fit == nil || !slices.Equal(last.mixed, mixed) || last.directions.Rows != directions.Rows {
		return t.newProfile(layout{mixed: mixed, directions: directions})
	}
	l := last.layout
	l.directions = linalg.Mul(linalg.Mul(last.directions, linalg.Inverse(directions)), directions)
	switch moved := math.Sqrt(l.directions.Clone().Add(-1, last.directions).Energy() / last.directions.Energy()); {
	case moved < negligible*max(last.error(), exact):
		last.learn(t.set)
		return last
	case !(moved < unlike):
		l.directions = directions
	}
	return t.newProfile(l)
}

// profile regresses on the projections of the ordered coordinates at some places, and on the other coordinates.
// The remainder is that of the gradients, or 0.
func (t task) profile(h *history, w linalg.Matrix, places []int, remainder float64) *dataset.Fit {
	const (
		rough, nearNoise     = 0.2, 1.2 // errors: too large to show the axes, and beside the noise
		nearRemainder, ahead = 2, 3     // times the remainder, and less than the goal
		gain                 = 1.1
		axesWait, wholeWait  = 1.3, 2 // times the runs, after a loss
		rare                 = 2      // times less than the error
	)
	p := t.follow(h.profile, lists.Pick(t.scaling.ordered, places), t.mapped(w).T().Pick(places).T())
	wins := func(l layout) bool {
		other := t.newProfile(l)
		if gain*other.error() < p.error() {
			p = other
		}
		return p == other
	}
	open := func(next int) bool {
		return p.fit != nil && t.set.Len() >= next && p.error() > max(nearNoise*t.set.Noise, exact)
	}
	if l := p.layout; open(h.nextAxes) && w.Rows > 1 && p.error() < rough && !p.noisy {
		if axes, found := expand(p.regression.Profile, p.frame.Correlation()).sparser(p.error(), t.random()); found {
			if l.directions = linalg.Mul(axes, l.directions); !wins(l) {
				h.nextAxes = int(axesWait * float64(t.set.Len()))
			}
		}
	}
	// What looks like noise may be a remainder in the coordinates that were combined. To try them costs
	// as much as the rival fit does, so this one must be ahead.
	stalled := p.noisy || p.error() < nearRemainder*remainder
	if l := p.layout; open(h.nextWhole) && stalled && !l.whole && ahead*p.error() < t.goal {
		if l.whole = true; !wins(l) {
			h.nextWhole = wholeWait * t.set.Len()
		}
	}
	for l := p.layout; l.level+1 < len(ranges) && p.error() < rare*p.frame.Loss(ranges[l.level]); {
		if l.level++; !wins(l) {
			break
		}
	}
	if p == h.profile { // whose regression has measured its own optimism
		t.optimism = 0
	}
	if h.profile = p; t.set.Table && p.fit != nil {
		p.fit.Estimate = max(p.fit.Estimate, p.regression.RimError(t.set, p.fit, regress.Until(t.ctx), regress.Table()))
	}
	return p.fit
}
