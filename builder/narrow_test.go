package builder_test

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/opgen/opgen/builder"
	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/surrogate"
)

func TestLongDecodersAreNarrowWhereTheErrorHasRoom(t *testing.T) {
	p := newProject(t, nil)
	p.model = func(out, in []float64) error {
		for j := range out {
			out[j] = 100 + math.Exp((in[0]+in[1]/2)*float64(j+1)/float64(len(out)))
		}
		return nil
	}
	problem := []string{"model: {manual: true}", "method: interpolate", cube(2), "outputs: [{name: u, count: 3000}, {name: y}]"}
	build := func(lines ...string) *surrogate.Surrogate { return p.build(append(lines, problem...)...) }

	narrow, stated := build("tolerance: 1e-3"), build("tolerance: 1e-3", "precision: float64")
	if e := narrow.Expansions(); !e[0].Float32 || e[1].Float32 || !narrow.Build.Met {
		t.Errorf("by default it is in %s", narrow.Summary().Precision)
	}
	near(t, "the ratio of the errors", narrow.Outputs[0].Accuracy.Error/stated.Outputs[0].Accuracy.Error, 1, 0.01)
	for name, s := range map[string]*surrogate.Surrogate{"a stated float64": stated, "a tight tolerance": build("tolerance: 1e-7")} {
		if got := s.Summary().Precision; got != surrogate.Float64 {
			t.Errorf("with %s it is in %s", name, got)
		}
	}

	s, err := spec.Parse(filepath.Join(p.dir, spec.File), []byte("package: p\ntolerance: 1e-3\nprecision: float64\n"+strings.Join(problem, "\n")))
	if err != nil {
		t.Fatal(err)
	}
	for old, want := range map[*surrogate.Surrogate]bool{narrow: true, stated: false} {
		if change, err := builder.Inspect(s, old); err != nil || change.Spec != want {
			t.Errorf("for a stated float64, a surrogate in %s has the change %+v, %v", old.Summary().Precision, change, err)
		}
	}
}

func TestTermsThatCancelInTheTailsStayWide(t *testing.T) {
	p := newProject(t, nil)
	p.model = func(out, in []float64) error {
		for j := range out {
			out[j] = math.Sin((in[0] + in[1]) * float64(j+1) / float64(len(out)))
		}
		return nil
	}
	s := p.build("model: {manual: true}", "method: interpolate", "tolerance: 1e-4", "outputs: [{name: u, count: 1000}]",
		"inputs: [{name: x, normal: {mean: 0, sd: 1}, count: 2}]")
	if e := s.Expansions()[0]; e.Float32 || len(e.Modes)*1000 < 4096 {
		t.Errorf("with %d modes it is in %s", len(e.Modes), s.Summary().Precision)
	}
}
