package contest

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/internal/fit"
	"github.com/opgen/opgen/internal/fit/cores"
	"github.com/opgen/opgen/internal/fit/dataset"
)

// A block is the contest for one output.
type block struct {
	number     int
	entries    []*entry
	leader     *entry  // nil while the polynomial leads
	polynomial float64 // its estimate
	history    []fit.Progress
	unemulated *fit.Obstacle
}

// An entry is a kind of core in a contest.
type entry struct {
	cores.Kind
	fit      *dataset.Fit // nil if it has none
	standing cores.Standing
	next     int // the runs at which to fit it again
	losses   int // the fits in a row that were far behind

	// advantage is the logarithm of how much better than the polynomial its fits have
	// predicted new runs. The last batch counts for half.
	advantage float64
}

const (
	firstTrial = 30 // runs

	// An error falls fast if doubling the runs divides it by this. At a kink it
	// is divided by 2 or 3, and at a jump by less.
	fast = 8

	farBehind = 3 // times the least error
)

func (b *block) contested() bool {
	return slices.ContainsFunc(b.entries, func(e *entry) bool { return e.fit != nil })
}

func (b *block) decided() bool { return b.leader != nil && b.polynomial > farBehind*b.estimate() }

func (b *block) estimate() float64 {
	if b.leader != nil {
		return b.leader.fit.Estimate
	}
	return b.polynomial
}

// fall is the factor by which the error fell as the runs last doubled, or 1 if that is unknown.
func (b *block) fall(runs int) float64 {
	for _, past := range slices.Backward(b.history) {
		if 2*past.Runs <= runs {
			return past.Error / b.estimate()
		}
	}
	return 1
}

// due returns the entries to fit to so many runs.
func (b *block) due(runs int, noise float64) (due []*entry) {
	const nearNoise = 1.2
	open := runs >= firstTrial && (b.leader != nil || b.fall(runs) < fast) && b.estimate() > nearNoise*noise
	for _, e := range b.entries {
		if e == b.leader || open && runs >= e.next && b.estimate() > e.Floor {
			due = append(due, e)
		}
	}
	return due
}

// forecast tests the fits on runs that they have not seen.
func (b *block) forecast(set *dataset.Set, polynomials *fit.Result, points, values [][]float64) {
	const fullWeight = 8 // runs
	k := b.number
	out, shares := set.Outputs[k], slices.Repeat([]float64{1}, len(points))
	if b.leader != nil {
		shares = set.Shares(squares(b.leader.fit.Deviations(points), out.Scale), math.Pow(b.estimate(), 2))
	}
	miss := func(f fit.Block) float64 {
		var norms []float64
		for i, predicted := range f.Evaluate(polynomials.Coordinates, len(out.Mean), points) {
			norms = append(norms, floats.Distance(predicted, out.Of(values[i]), 2))
		}
		return math.Sqrt(stat.Mean(squares(norms, out.Scale), shares)) + 1e-14
	}
	own, weight := miss(polynomials.Blocks[k]), min(float64(len(points))/fullWeight, 1)/2
	for _, e := range b.entries {
		if e.fit != nil {
			e.advantage += weight * (math.Log(own/miss(e.fit.Block)) - e.advantage)
		}
	}
}

// squares replaces each value by its square in the given unit.
func squares(values []float64, unit float64) []float64 {
	floats.Scale(1/unit, values)
	floats.Mul(values, values)
	return values
}

// compete fits the entries that are due, and chooses the leader.
func (b *block) compete(ctx context.Context, set *dataset.Set, polynomials *fit.Result, due []*entry) {
	k, runs := b.number, len(set.Points)
	for _, e := range due {
		goal := b.polynomial
		if b.leader != nil && b.leader != e && b.leader.fit != nil {
			goal = b.estimate()
		}
		if e.fit = e.Fit(ctx, set, k, goal); e.fit != nil {
			e.standing = cores.Of(e.fit.Block, set.Coordinates, set.Blocks[k], e.fit.Estimate)
		}
	}
	b.choose(set.Problem, polynomials)

	// An entry that is far behind waits: the longer, the more often that has
	// happened, and the better the leader is getting on.
	const patience, longest = 1.12, 2
	for _, e := range due {
		if e.losses++; e.fit != nil && e.fit.Estimate < farBehind*b.estimate() && (e == b.leader || e.advantage > -math.Log(farBehind)/2) {
			e.losses = 0
		} else {
			e.next = int(float64(runs) * min(max(math.Pow(patience, float64(e.losses)), b.fall(runs)/2), longest))
		}
	}
}

func (b *block) choose(p fit.Problem, polynomials *fit.Result) {
	b.leader, b.unemulated = nil, nil
	proved := slices.DeleteFunc(slices.Clone(b.entries), func(e *entry) bool { return e.fit == nil || !(e.advantage > 0) })
	if len(proved) == 0 {
		return
	}
	best := cores.Of(polynomials.Blocks[b.number], polynomials.Coordinates, p.Blocks[b.number], b.polynomial)
	for _, e := range proved {
		if !e.standing.Beats(best) {
			continue
		}
		if o, found := cores.Unemulated(p, b.number, e.fit); !found {
			b.leader, best = e, e.standing
		} else if b.unemulated == nil && farBehind*e.fit.Estimate < best.Error {
			b.unemulated = &o
		}
	}
}
