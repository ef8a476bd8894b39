package builder_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/internal/testtool"
	"github.com/opgen/opgen/surrogate"
)

// tabulate builds from a table of f at the points.
func tabulate(t *testing.T, points [][]float64, f function, lines ...string) *surrogate.Surrogate {
	var text []byte
	for _, x := range points {
		text = fmt.Appendln(text, strings.Trim(fmt.Sprint(x), "[]"), f(x))
	}
	p := newProject(t, nil)
	p.write("runs.txt", string(text))
	return p.build(append(lines, "model: {table: runs.txt}", "form: polynomial")...)
}

func refuses(s *surrogate.Surrogate, reason surrogate.Reason, x ...float64) bool {
	return refusedAs(s.Evaluator().Eval(make([]float64, s.NumOutputs()), x), reason)
}

// answers returns the share of the points that are answered, and the share of
// those at which f fails or is missed by ten times the error and a tenth of the spread.
func answers(s *surrogate.Surrogate, f function, points [][]float64) (answered, far float64) {
	a, evaluator, out := s.Outputs[0].Accuracy, s.Evaluator(), make([]float64, 1)
	for _, x := range points {
		if evaluator.Eval(out, x) != nil {
			continue
		}
		if answered++; !(math.Abs(out[0]-f(x)) <= max(10*a.Error, 0.1)*a.Spread) {
			far++
		}
	}
	return answered / float64(len(points)), far / max(answered, 1)
}

func inBox(s *surrogate.Surrogate) [][]float64 {
	return models.Model{Inputs: s.Laws()}.Points(10_000, 1)
}

func TestTheCornersOfACubeDoNotDecideItsCentre(t *testing.T) {
	t.Parallel()
	f := func(x []float64) float64 { return x[0] + floats.Dot(x, x) }
	corners := make([][]float64, 64)
	for i := range corners {
		for j := range 6 {
			corners[i] = append(corners[i], float64(20*(i>>j&1)-10))
		}
	}
	s := tabulate(t, corners, f, "inputs: [{name: x, count: 6}]")
	if answered, far := answers(s, f, corners); answered < 1 || far > 0 {
		t.Errorf("it answers %v of its rows, and %v are far off", answered, far)
	}
	if !refuses(s, surrogate.Remote, 0, 0, 0, 0, 0, 0) || !refuses(s, surrogate.Remote, 10, 10, 10, 10, 10, 9) {
		t.Error("it answers between the corners")
	}
	near(t, "the centre, on purpose", eval(t, tabulate(t, corners, f, "inputs: [{name: x, count: 6}]", "domain: ranges"), 0, 0, 0, 0, 0, 0), 600, 1e-9)
}

func TestATableAnswersWhereItsRowsDecide(t *testing.T) {
	t.Parallel()
	f := func(x []float64) float64 { return math.Sin(3*x[0])*math.Cos(2.5*x[1]+0.5) + math.Tanh(2*(x[0]-x[1])) }
	for name, place := range map[string]func(u, v float64) []float64{
		"a band":       func(u, v float64) []float64 { return []float64{0.85*u + 0.15*v, 0.85*u - 0.15*v} },
		"trajectories": func(u, v float64) []float64 { return []float64{u, 0.3*math.Sin(2*u) + math.Copysign(0.6, v)} },
		"three levels": func(u, v float64) []float64 { return []float64{math.Round(1.49 * u), v} },
		"a small part": func(u, v float64) []float64 { return []float64{0.2*u - 0.7, 0.3 * v} },
	} {
		r, points := rand.New(rand.NewPCG(1, 1)), make([][]float64, 3000)
		for i := range points {
			points[i] = place(2*r.Float64()-1, 2*r.Float64()-1)
		}
		s := tabulate(t, points[:60], f, cube(2), "holdout: 0")
		fresh, _ := answers(s, f, points[60:])
		if answered, far := answers(s, f, inBox(s)); fresh < 0.99 || answered > 0.6 || far > 0.01 {
			t.Errorf("%s: it answers %.3g of fresh points and %.3g of the box, and %.2g of those are far off", name, fresh, answered, far)
		}
	}
}

// Midway between two rows a point lies off their surface, in a direction in which nothing holds the fit.
func TestATableOnACurvedSurfaceRefusesWhatLiesBesideIt(t *testing.T) {
	testtool.Slow(t)
	t.Parallel()
	const inputs, rows = 12, 400
	f := func(x []float64) float64 {
		return math.Sin(3*x[0]+2*x[5])*math.Cos(2*x[1]-3*x[7]) + math.Tanh(3*(x[2]-x[9]))
	}
	r, points := rand.New(rand.NewPCG(1, 1)), make([][]float64, 3000)
	for i := range points {
		u, v := 2*r.Float64()-1, 2*r.Float64()-1
		for j := range inputs {
			points[i] = append(points[i], 0.9*math.Sin(2*u*math.Cos(float64(2*j))+2*v*math.Sin(float64(5*j))+float64(j*j)))
		}
	}
	var beside [][]float64
	for i, x := range points[1:] {
		for _, share := range []float64{0.01, 0.1, 0.5} {
			beside = append(beside, floats.AddScaledTo(make([]float64, inputs), x, share, floats.SubTo(make([]float64, inputs), points[i], x)))
		}
	}
	s := tabulate(t, points[:rows], f, cube(inputs), "holdout: 0")
	own, _ := answers(s, f, points[:rows])
	fresh, _ := answers(s, f, points[rows:])
	if _, far := answers(s, f, beside); own < 1 || fresh < 0.97 || far > 0.003 {
		t.Errorf("it answers %v of its rows and %.3g of fresh points, and %.2g of its answers beside them are far off", own, fresh, far)
	}
}

func TestThreeLevelsMayHideAStep(t *testing.T) {
	t.Parallel()
	f := func(x []float64) float64 { return math.Tanh(3*x[0]) + x[1]*x[1] }
	for _, levels := range []int{3, 6} {
		var grid [][]float64
		for i := range levels * 18 {
			grid = append(grid, []float64{2*float64(i/18)/float64(levels-1) - 1, float64(i%6)/2.5 - 1, float64(i%18/6) - 1})
		}
		s := tabulate(t, grid, f, cube(3))
		if coarse := levels == 3; refuses(s, surrogate.Remote, 0.4, 0, 0) != coarse || (s.Limits() != nil) != coarse {
			t.Errorf("%d levels have the limits %v", levels, s.Limits())
		}
		if notes := fmt.Sprint(s.Build.Notes); levels == 3 && (!strings.Contains(notes, `"x[0]" only at -1, 0, 1. `) || s.Outputs[0].Accuracy.Error > 1e-6) {
			t.Errorf("got the error %v, and the notes %s", s.Outputs[0].Accuracy.Error, notes)
		}
		near(t, "a value between the levels of an input without effect", eval(t, s, 1, 0.1, 0.5), f([]float64{1, 0.1}), 0.02)
	}
}

func TestALabelWithFewRowsIsRefused(t *testing.T) {
	t.Parallel()
	text, r := "c,x,y\n", rand.New(rand.NewPCG(1, 2))
	for i := range 83 {
		x := r.Float64()
		text += fmt.Sprintf("%s,%v,%v\n", []string{"a", "b", "rare"}[i/40], x, x*x+float64(i/40))
	}
	p := newProject(t, nil)
	p.write("runs.csv", text)
	s := p.build("model: {table: runs.csv}", "inputs: [{name: c, choice: [a, b, rare]}, {name: x, uniform: [0, 1]}]", "form: polynomial")
	near(t, "a usual label", eval(t, s, 1, 0.5), 1.25, 1e-6)
	if notes := fmt.Sprint(s.Build.Notes); !refuses(s, surrogate.Remote, 2, 0.5) || !strings.Contains(notes, `"rare"`) {
		t.Errorf("got the limits %v, and the notes %s", s.Limits(), notes)
	}
}

// The tolerance is met before any of the method's own runs need have failed.
func TestFailuresOfTheHoldoutShowABoundary(t *testing.T) {
	t.Parallel()
	f := func(x []float64) float64 { return x[0] + x[1]*x[2] + 0*math.Sqrt(0.93-x[0]) }
	for seed := range 3 {
		s := best(t, f, seed, box(0, 1, 0, 1, 0, 1, 0, 1), skipping, "tolerance: 1e-2", "max_runs: 300")
		if answered, far := answers(s, f, inBox(s)); answered < 0.92 || far > 0.01 {
			t.Errorf("seed %d: it answers %.3g of the box, and the model fails at %.2g of that", seed, answered, far)
		}
	}
}

const skipping = "on_failure: skip\nform: polynomial"

func TestTheFailingSideIsRefused(t *testing.T) {
	t.Parallel()
	liquid := func(x []float64) float64 { return 1 - 0.3*x[0] + 0.05*x[1] + 0*math.Sqrt(x[1]-math.Exp(3*(x[0]-0.9))) }
	for seed := range 2 {
		s := best(t, liquid, seed, box(0, 1, 0, 1), skipping, "tolerance: 1e-2")
		trueError(t, s, liquid) // it answers where the model works
		if _, far := answers(s, liquid, inBox(s)); !s.Build.Met || far > 0.01 || !refuses(s, surrogate.Failing, 0.9, 0.2) || s.Build.Runs()+len(s.Build.Failed) > 300 {
			t.Errorf("seed %d: met: %v, after %d runs and %d failures; the model fails at %.2g of the answers", seed, s.Build.Met, s.Build.Runs(), len(s.Build.Failed), far)
		}
	}
	if limits := best(t, liquid, 0, box(0, 1, 0, 1), skipping, "max_runs: 40", "domain: ranges").Limits(); limits != nil {
		t.Errorf("domain: ranges has the limits %v", limits)
	}
}

func TestProbesAreNewAndKeepTheConstraints(t *testing.T) {
	t.Parallel()
	p := newProject(t, func(x []float64) float64 {
		if x[0] >= x[1] {
			t.Errorf("the model was run at %v", x)
		}
		return x[0] + 0*math.Sqrt(30-x[0]-x[1])
	})
	s := p.build("inputs: [{name: a, integer: [1, 25]}, {name: b, integer: [1, 25]}]", "where: [a < b]", skipping, "max_runs: 150", "holdout: 0")
	if p.repeats() > 0 || refuses(s, surrogate.Failing, 9, 20) || !refuses(s, surrogate.Failing, 12, 20) {
		t.Errorf("%d of %d runs were repeats, and the limits are %v", p.repeats(), len(p.calls), s.Limits())
	}
}

func TestARoughBoundaryIsNoted(t *testing.T) {
	t.Parallel()
	f := func(x []float64) float64 { return x[0] + 0*math.Sqrt(0.3-floats.Sum(x)) }
	s := best(t, f, 0, cube(4), skipping, "max_runs: 50", "holdout: 0")
	if notes := strings.Join(s.Build.Notes, "\n"); !strings.Contains(notes, "only roughly where the model fails") {
		t.Errorf("got the notes %q", notes)
	}
}

func TestSixDeviationsInSeveralInputsAreRefused(t *testing.T) {
	t.Parallel()
	s := best(t, func(x []float64) float64 { return x[0] * x[1] }, 0, twoNormals, "max_runs: 40")
	near(t, "one input at the end of its range", eval(t, s, 6, -2), -12, 1e-6)
	if !refuses(s, surrogate.Improbable, 6, -6) {
		t.Error("it answers in the corner")
	}
}
