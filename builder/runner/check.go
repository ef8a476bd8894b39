package runner

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/builder/model"
	"github.com/opgen/opgen/builder/store"
)

// A spotCheck repeats an old run, to notice a model that has changed in a way
// that its fingerprint does not show. The runs made beside it are doubted until
// its verdict.
type spotCheck struct {
	*Runner
	old     *store.Run
	earlier []store.Entry // the next check's choice, if this one gives no verdict
	others  [][]float64   // outputs of other old runs, for the spread
	judged  bool
	changed *ChangedError
}

const (
	spreadSample = 32
	noiseMargin  = 6     // two runs differ by √2 times the noise; this is over four times that
	leastChange  = 1e-6  // of the spread: what a solver's threads and tolerances may do
	roundOff     = 1e-12 // of the value
)

// startCheck returns the check that the first new runs need, or nil.
func (r *Runner) startCheck() (*spotCheck, error) {
	c := &spotCheck{Runner: r}
	stride := max(1, len(r.old)/spreadSample)
	// The latest run is far from the centre, where many changes have no effect.
	for i := len(r.old) - 1; i >= 0; i -= stride {
		run, err := r.log.Get(r.old[i].ID)
		switch {
		case err != nil:
			return nil, err
		case run == nil || run.Failed:
		case c.old == nil:
			c.old, c.earlier = run, r.old[:i]
		default:
			c.others = append(c.others, run.Out)
		}
	}
	if r.old = nil; c.old == nil {
		return nil, nil
	}
	return c, r.log.Doubt()
}

func (c *spotCheck) judge(result model.Result) {
	if result.Failure != nil {
		c.noticef("The stored run at %s could not be repeated as a check: %v", formatPoint(c.spec, c.old.In), result.Failure)
		return
	}
	c.judged = true
	allowed := max(c.spec.Tolerance, noiseMargin*c.spec.Noise, leastChange)
	start := 0
	for _, output := range c.spec.Outputs {
		block := func(out []float64) []float64 { return out[start:][:output.Size()] }
		before, now := block(c.old.Out), block(result.Out)
		difference, size := floats.Distance(before, now, 2), floats.Norm(before, 2)
		spread := size
		if len(c.others) > 0 {
			blocks := [][]float64{before}
			for _, out := range c.others {
				blocks = append(blocks, block(out))
			}
			spread = spreadOf(blocks)
		}
		if difference > allowed*spread+roundOff*size {
			c.changed = &ChangedError{Point: formatPoint(c.spec, c.old.In), Output: output.Name, Before: before, Now: now, Change: difference / spread}
			return
		}
		start += output.Size()
	}
}

// spreadOf is the root mean square distance of vectors from their mean.
func spreadOf(vectors [][]float64) (spread float64) {
	mean := slices.Clone(vectors[0])
	for _, v := range vectors[1:] {
		floats.Add(mean, v)
	}
	floats.Scale(1/float64(len(vectors)), mean)
	for _, v := range vectors {
		spread = math.Hypot(spread, floats.Distance(v, mean, 2))
	}
	return spread / math.Sqrt(float64(len(vectors)-1))
}

// endCheck records the verdict, once no run is under way.
func (r *Runner) endCheck(c *spotCheck) error {
	switch {
	case c.changed != nil:
		if err := r.log.Reject(); err != nil {
			return err
		}
		return c.changed
	case c.judged:
		return r.log.Confirm()
	}
	r.old = c.earlier
	return nil
}
