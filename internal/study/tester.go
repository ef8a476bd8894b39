package study

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/internal/lists"
	"github.com/opgen/opgen/internal/run/model"
	"github.com/opgen/opgen/internal/run/runner"
	"github.com/opgen/opgen/internal/run/store"
	"github.com/opgen/opgen/internal/space/field"
	"github.com/opgen/opgen/surrogate"
)

const (
	roundingFloor = 1e-13 // a relative error below it is only rounding
	testStream    = 0x7374756479
)

// A tester measures surrogates on runs that none of them was fitted to. Half
// follow the inputs' distribution. The others lie at random corners of the
// cube, where a polynomial's error is largest, and count for the worst only.
type tester struct {
	runs    []testRun
	outputs []output
	version store.Key // of the model that gave the runs
}

type testRun struct {
	runner.Run
	corner bool
}

type output struct {
	start, end int
	norm       func([]float64) float64
	scale      float64
}

// newTester runs the model on the inputs of a surrogate.
func newTester(ctx context.Context, s *spec.Spec, like *surrogate.Surrogate, o Options) (t *tester, err error) {
	random, joint := rand.New(rand.NewPCG(s.Seed, testStream)), like.Joint()
	points, draw, admits := make([][]float64, o.Tests), joint.Draw(random), joint.Admits()
	for i := range points {
		x := make([]float64, len(joint.Marginals))
		draw(x)
		corner := slices.Clone(x)
		for j, d := range joint.Marginals {
			if !d.Tailed() { // the ends of a tail's range are not values that occur
				corner[j] = []float64{d.Lo, d.Hi}[min(int(2*d.Probability(x[j])), 1)]
			}
		}
		if i%2 == 1 && admits(corner) {
			x = corner
		}
		points[i] = like.Point(x)
	}
	fingerprint, err := model.Fingerprint(s)
	if err != nil {
		return nil, err
	}
	r, err := runner.Open(ctx, s, fingerprint, runner.Options{Func: o.Func, Log: o.Log})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	if err := r.Verify(ctx, false); err != nil {
		return nil, err
	}
	runs, err := r.Run(ctx, points)
	if err == nil {
		err = r.Verify(ctx, false)
	}
	if err != nil {
		return nil, err
	}

	t = &tester{}
	if t.version, err = runner.Version(s, fingerprint); err != nil {
		return nil, err
	}
	var typical [][]float64
	for i, run := range runs {
		if run.Err == nil {
			t.runs = append(t.runs, testRun{run, i%2 == 1})
			if i%2 == 0 {
				typical = append(typical, run.Out)
			}
		}
	}
	if len(typical) < 2 {
		return nil, fmt.Errorf("only %d test runs at random points succeeded; a study needs more", len(typical))
	}
	start := 0
	for _, out := range s.Outputs {
		own := output{start: start, end: start + out.Size(), norm: func(v []float64) float64 { return floats.Norm(v, 2) }}
		if out.Field != nil {
			own.norm = field.Space(&out.Field.Field, out.Field.Norm).Norm
		}
		own.scale, start = own.spread(typical), own.end
		t.outputs = append(t.outputs, own)
	}
	return t, nil
}

// spread returns the output's deviation from its mean or, for a constant, its size.
func (o output) spread(values [][]float64) (spread float64) {
	own := lists.Each(values, func(v []float64) []float64 { return v[o.start:o.end] })
	mean, deviation := linalg.Mean(own), make([]float64, o.end-o.start)
	for _, v := range own {
		spread = math.Hypot(spread, o.norm(floats.SubTo(deviation, v, mean))/math.Sqrt(float64(len(values)-1)))
	}
	if size := o.norm(mean); spread <= roundingFloor*size {
		return max(size, math.SmallestNonzeroFloat64)
	}
	return spread
}

// checkVersion fails if a build has found the model changed since the test runs.
func (t *tester) checkVersion(s *spec.Spec, built *surrogate.Surrogate) error {
	version, err := runner.Version(s, built.Build.Model)
	if err == nil && version != t.version {
		return errors.New("the model changed during the study; start it again")
	}
	return err
}

// measure returns the largest error on all runs, and the root mean square on
// those that follow the distribution, each for the output where it is worst.
//
// Test runs seldom fall where a core misplaces a boundary, but its build has
// looked there. So a core's errors are at least the build's own estimate.
func (t *tester) measure(s *surrogate.Surrogate) (worst, rms float64, err error) {
	evaluator, residual := s.WithoutFieldGuards().Evaluator(), make([]float64, s.NumOutputs())
	squares, typical := make([]float64, len(t.outputs)), 0
	for _, run := range t.runs {
		if err := evaluator.Eval(residual, run.In); err != nil && s.Limits() != nil {
			continue // the error is that over the domain
		} else if err != nil {
			return 0, 0, fmt.Errorf("the surrogate refuses a test point: %w", err)
		}
		floats.Sub(residual, run.Out)
		for k, o := range t.outputs {
			e := min(o.norm(residual[o.start:o.end])/o.scale, 1e100)
			if worst = max(worst, e); !run.corner {
				squares[k] += e * e
			}
		}
		if !run.corner {
			typical++
		}
	}
	rms = math.Sqrt(floats.Max(squares) / float64(max(typical, 1)))
	for k, e := range s.Expansions() {
		if estimate := s.Outputs[k].Accuracy.Error; e == nil {
			worst, rms = max(worst, estimate), max(rms, estimate)
		}
	}
	return worst, rms, nil
}
