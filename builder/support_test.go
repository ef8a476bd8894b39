package builder_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/opgen/opgen/builder"
	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/surrogate"
)

// A project is a folder with a run store, and a model that remembers its calls.
type project struct {
	*testing.T
	dir   string
	model func(out, in []float64) error
	log   bytes.Buffer

	mu    sync.Mutex
	calls []string
}

func newProject(t *testing.T, f func(x []float64) float64) *project {
	return &project{T: t, dir: t.TempDir(), model: func(out, in []float64) error {
		out[0] = f(in)
		return nil
	}}
}

// try builds from the given lines of a spec. Unless they say otherwise, the
// model is the project's and has one output.
func (p *project) try(ctx context.Context, lines ...string) (*surrogate.Surrogate, error) {
	p.Helper()
	text := "package: p\n" + strings.Join(lines, "\n")
	if !strings.Contains(text, "model:") {
		text += "\nmodel: {manual: true}"
	}
	if !strings.Contains(text, "outputs:") {
		text += "\noutputs: [{name: y}]"
	}
	s, err := spec.Parse(filepath.Join(p.dir, spec.File), []byte(text))
	if err != nil {
		p.Fatal(err)
	}
	return builder.Build(ctx, s, builder.Options{Log: &p.log, TrustFiles: true, Func: func(out, in []float64) error {
		p.mu.Lock()
		p.calls = append(p.calls, fmt.Sprint(in))
		p.mu.Unlock()
		return p.model(out, in)
	}})
}

func (p *project) build(lines ...string) *surrogate.Surrogate {
	p.Helper()
	s, err := p.try(p.Context(), lines...)
	if err != nil {
		p.Fatal(err)
	}
	return s
}

func (p *project) write(name, text string) {
	if err := os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o666); err != nil {
		p.Fatal(err)
	}
}

// repeats counts the calls at a point that had been run before.
func (p *project) repeats() int {
	distinct := map[string]bool{}
	for _, call := range p.calls {
		distinct[call] = true
	}
	return len(p.calls) - len(distinct)
}

func cube(n int) string { return fmt.Sprintf("inputs: [{name: x, count: %d, uniform: [-1, 1]}]", n) }

// eachMethod runs a test with each adaptive method's line of a spec.
func eachMethod(t *testing.T, test func(t *testing.T, method string)) {
	for _, name := range []string{"interpolate", "auto"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, "method: "+name)
		})
	}
}

func eval(t *testing.T, s *surrogate.Surrogate, in ...float64) float64 {
	t.Helper()
	out := make([]float64, s.NumOutputs())
	if err := s.Evaluator().Eval(out, in); err != nil {
		t.Fatal(err)
	}
	return out[0]
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}

func lock(t *testing.T, s *surrogate.Surrogate) string {
	t.Helper()
	text, err := s.Lock()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
