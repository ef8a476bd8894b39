package runner

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/opgen/opgen/internal/run/model"
	"github.com/opgen/opgen/internal/run/store"
)

type noisyModel func(a, b float64, random *rand.Rand) float64

// judge compares 100 random runs of one model with another, as Verify does.
func judge(seed uint64, before, now noisyModel) (changed bool, runs int) {
	s, random := parse(".", "model: {manual: true}"), rand.New(rand.NewPCG(seed, 0))
	var sample []*store.Run
	for range 100 {
		a, b := random.Float64(), random.Float64()
		sample = append(sample, &store.Run{In: []float64{a, b}, Out: []float64{before(a, b, random)}})
	}
	c := newComparison(s, sample, choose(s, sample, verifiedRuns))
	var change *mismatch
	for again := c.repeats; len(again) > 0; again, change = c.next() {
		for _, p := range again {
			p.add(model.Result{Out: []float64{now(p.stored.In[0], p.stored.In[1], random)}})
			runs++
		}
	}
	return change != nil, runs
}

func TestNoiseIsToldFromAChange(t *testing.T) {
	const seeds = 300
	noisy := func(size func(a, b float64) float64) noisyModel {
		return func(a, b float64, random *rand.Rand) float64 { return a + 2*b + size(a, b)*random.NormFloat64() }
	}
	where := func(by float64, in func(a, b float64) bool) func(a, b float64) float64 {
		return func(a, b float64) float64 {
			if in(a, b) {
				return by
			}
			return 0
		}
	}
	var (
		everywhere = func(_, _ float64) bool { return true }
		edge       = func(a, _ float64) bool { return a < 0.1 }
		exact      = noisy(where(0, everywhere))
		even       = noisy(where(1e-4, everywhere))
		growing    = noisy(func(a, _ float64) float64 { return 1e-5 * math.Exp(5*a) })
		patchy     = noisy(where(1e-2, func(a, _ float64) bool { return a > 0.7 }))
		rounded    = func(a, b float64, random *rand.Rand) float64 {
			return math.Round((a+2*b)*1e4+0.3*random.NormFloat64()) / 1e4
		}
	)
	for name, c := range map[string]struct {
		model       noisyModel
		change      func(a, b float64) float64
		least, most float64 // share of verdicts that it has changed
		runs        int     // on average, at most
	}{
		"exact":                  {exact, nil, 0, 0, 10},
		"even noise":             {even, nil, 0, 0.01, 24},
		"growing noise":          {growing, nil, 0, 0.02, 24},
		"noise in a part":        {patchy, nil, 0, 0.02, 24},
		"rounded noise":          {rounded, nil, 0, 0.03, 24},
		"a small change":         {exact, where(1e-5, everywhere), 1, 1, 12},
		"a change at an edge":    {exact, where(1e-2, edge), 0.99, 1, 12},
		"a change in a corner":   {exact, where(1e-2, func(a, b float64) bool { return a > 0.75 && b < 0.25 }), 0.75, 1, 12},
		"a change in a band":     {exact, where(1e-2, func(a, _ float64) bool { return 0.4 < a && a < 0.6 }), 0.85, 1, 12},
		"ten times the noise":    {even, where(1e-3, everywhere), 0.98, 1, 40},
		"noise and an edge":      {even, where(2e-3, edge), 0.95, 1, 40},
		"a change beside a part": {patchy, where(1e-3, edge), 0.95, 1, 24},
	} {
		now := func(a, b float64, random *rand.Rand) float64 {
			if c.change == nil {
				return c.model(a, b, random)
			}
			return c.model(a, b, random) + c.change(a, b)
		}
		var changes, runs int
		for seed := range uint64(seeds) {
			changed, n := judge(seed, c.model, now)
			if runs += n; changed {
				changes++
			}
		}
		share := float64(changes) / seeds
		if t.Logf("%s: %.3f in %d runs", name, share, runs/seeds); share < c.least || share > c.most || runs/seeds > c.runs {
			t.Errorf("%s: want %v to %v in %d runs", name, c.least, c.most, c.runs)
		}
	}
}

func TestTheSpotCheckLetsANoisyModelGoOn(t *testing.T) {
	s, random := parse(t.TempDir(), "model: {manual: true}\nrun: {workers: 1}"), rand.New(rand.NewPCG(1, 2))
	o := Options{Func: func(out, in []float64) error {
		out[0] = in[0] + 1e-4*random.NormFloat64()
		return nil
	}}
	first := must(runAll(t.Context(), s, o, line(30)[:17]))
	runs, err := runAll(t.Context(), s, o, line(30))
	if err != nil || runs[3].Out[0] != first[3].Out[0] || slices.ContainsFunc(runs, func(r Run) bool { return r.Out == nil }) {
		t.Errorf("got %v, %v", runs, err)
	}
}

func TestAFailureByChanceIsNoChange(t *testing.T) {
	s, calls := parse(t.TempDir(), "model: {manual: true}\nrun: {workers: 1}"), 0
	o := Options{Func: func(out, in []float64) error {
		if out[0], calls = in[0], calls+1; calls == 22 || calls == 23 {
			return errors.New("no licence")
		}
		return nil
	}}
	must(runAll(t.Context(), s, o, line(20)))
	r := must(Open(t.Context(), s, must(model.Fingerprint(s)), o))
	defer r.Close()
	if err := r.Verify(t.Context(), true); err != nil || calls != 20+verifiedRuns+2 {
		t.Errorf("%d calls: %v", calls, err)
	}
}
