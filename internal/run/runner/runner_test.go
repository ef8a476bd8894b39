package runner

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/run/model"
)

const variables = `
package: p
inputs:
  - {name: a, uniform: [0, 1]}
  - {name: b, uniform: [0, 1]}
outputs:
  - {name: y}
`

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// parse reads a spec with the inputs a and b and the output y.
func parse(dir, text string) *spec.Spec {
	return must(spec.Parse(filepath.Join(dir, spec.File), []byte(variables+text)))
}

func write(t testing.TB, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	os.MkdirAll(filepath.Dir(path), 0o777)
	if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
		t.Fatal(err)
	}
}

// line returns n points whose first input rises from 0 to 1.
func line(n int) (points [][]float64) {
	for i := range n {
		points = append(points, []float64{float64(i) / float64(n-1), 1 / float64(i+3)})
	}
	return points
}

// runAll is a whole build of one batch.
func runAll(ctx context.Context, s *spec.Spec, o Options, points [][]float64) ([]Run, error) {
	r, err := Open(context.Background(), s, must(model.Fingerprint(s)), o)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return r.Run(ctx, points)
}

// counted is the model a + 2b.
func counted(calls *atomic.Int64) Options {
	return Options{Func: func(out, in []float64) error {
		calls.Add(1)
		out[0] = in[0] + 2*in[1]
		return nil
	}}
}

func wantSums(t *testing.T, runs []Run, err error, n int) {
	t.Helper()
	if err != nil || len(runs) != n {
		t.Fatalf("got %d runs and %v, want %d", len(runs), err, n)
	}
	for _, run := range runs {
		if want := run.In[0] + 2*run.In[1]; run.Err != nil || run.Out[0] != want {
			t.Fatalf("at %v got %v, %v; want %v", run.In, run.Out, run.Err, want)
		}
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v, want one with %q", err, part)
		}
	}
}

func TestAnInterruptedBuildRepeatsOnlyTheSpotCheck(t *testing.T) {
	s := parse(t.TempDir(), "model: {manual: true}\nrun: {workers: 1}")
	var calls atomic.Int64
	ctx, cancel := context.WithCancel(t.Context())
	o, finished := counted(&calls), 0
	o.Progress = func(Progress) {
		if finished++; finished == 17 {
			cancel()
		}
	}
	if _, err := runAll(ctx, s, o, line(50)); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	for range 2 {
		runs, err := runAll(t.Context(), s, counted(&calls), line(50))
		wantSums(t, runs, err, 50)
		if calls.Load() != 51 {
			t.Fatalf("%d calls, want 51", calls.Load())
		}
	}
}

func TestEqualPointsRunOnce(t *testing.T) {
	var calls atomic.Int64
	runs, err := runAll(t.Context(), parse(t.TempDir(), "model: {manual: true}"), counted(&calls), [][]float64{{0, 1}, {1, 1}, {math.Copysign(0, -1), 1}})
	wantSums(t, runs, err, 3)
	if calls.Load() != 2 || runs[0].ID != runs[2].ID {
		t.Errorf("%d calls for %v", calls.Load(), runs)
	}
}

func TestBatchesAreReadBack(t *testing.T) {
	s := parse(t.TempDir(), "model: {manual: true}")
	batches := map[string][][]float64{"ragged": {{1}, {}, {2, 3}}, "empty": nil}
	for _, proposed := range []map[string][][]float64{batches, {"ragged": {{7}}, "empty": {{8}}}} {
		r := must(Open(t.Context(), s, "f", Options{}))
		for key, want := range batches {
			if got := must(r.Batch(key, func() [][]float64 { return proposed[key] })); !reflect.DeepEqual(got, want) {
				t.Errorf("batch %s is %v, want %v", key, got, want)
			}
		}
		r.Close()
	}
}

func TestSpotCheck(t *testing.T) {
	shifted := func(by float64) Options {
		return Options{Func: func(out, in []float64) error {
			out[0] = in[0] + 2*in[1] + by
			return nil
		}}
	}
	for _, c := range []struct {
		settings string
		shift    float64
		changed  bool
	}{
		{"", 1e-3, true},
		{"", 1e-13, false},
		{"tolerance: 0.1", 1e-3, true},
		{"", 1e-7, false},
		{"tolerance: 1e-8", 1e-7, true},
		{"noise: 0.01", 1e-3, false},
	} {
		s := parse(t.TempDir(), "model: {manual: true}\nrun: {workers: 4}\n"+c.settings)
		must(runAll(t.Context(), s, shifted(0), line(10)))
		_, err := runAll(t.Context(), s, shifted(c.shift), line(30))
		if _, changed := errors.AsType[*ChangedError](err); changed != c.changed {
			t.Fatalf("%+v: %v", c, err)
		}
		if c.changed {
			wantError(t, err, "results have changed: at a=")
			for i, run := range must(runAll(t.Context(), s, shifted(c.shift), line(30))) {
				if want := run.In[0] + 2*run.In[1] + c.shift; run.Out[0] != want {
					t.Fatalf("%+v: run %d is the old model's", c, i)
				}
			}
		}
	}
}

func TestFailures(t *testing.T) {
	dir := t.TempDir()
	var calls atomic.Int64
	o := Options{Func: func(out, in []float64) error {
		calls.Add(1)
		switch out[0] = in[0] + 2*in[1]; in[0] {
		case 0.25:
			panic("singular")
		case 0.5:
			return errors.New("diverged")
		case 0.75:
			out[0] = math.Inf(-1)
		}
		return nil
	}}
	_, err := runAll(t.Context(), parse(dir, "model: {manual: true}\nrun: {retries: 2}"), o, line(5))
	wantError(t, err, "3 model runs failed", "a=0.25, b=0.25: panic: singular", "a=0.5, b=0.2: diverged", "the output y is -Inf")
	if calls.Swap(0) != 2+3*3 {
		t.Error("wrong number of retries")
	}
	skipping := parse(dir, "model: {manual: true}\non_failure: skip")
	for i, run := range must(runAll(t.Context(), skipping, o, line(5))) {
		if (run.Err != nil) != (i%4 != 0) {
			t.Errorf("run %d: %v", i, run.Err)
		}
	}
	if calls.Load() != 0 {
		t.Error("skipped failures were run again")
	}
	runs, err := runAll(t.Context(), parse(dir, "model: {manual: true}"), counted(&calls), line(5))
	wantSums(t, runs, err, 5)
}

func TestAModelThatNeverWorksIsNotSkipped(t *testing.T) {
	s := parse(t.TempDir(), "model: {manual: true}\non_failure: skip")
	var calls atomic.Int64
	_, err := runAll(t.Context(), s, Options{Func: func(_, _ []float64) error { return errors.New("no licence") }}, line(100))
	wantError(t, err, "no licence", "No run has succeeded")
	runs, err := runAll(t.Context(), s, counted(&calls), line(100))
	wantSums(t, runs, err, 100)
}

func TestMoreTimeRetriesASkippedTimeout(t *testing.T) {
	dir := t.TempDir()
	o := Options{Func: func(out, in []float64) error {
		time.Sleep(time.Duration(in[0]*400) * time.Millisecond)
		out[0] = in[0] + 2*in[1]
		return nil
	}}
	runs := must(runAll(t.Context(), parse(dir, "model: {manual: true}\non_failure: skip\nrun: {timeout: 100ms}"), o, line(2)))
	wantError(t, runs[1].Err, "timed out after 100ms")
	runs, err := runAll(t.Context(), parse(dir, "model: {manual: true}\non_failure: skip"), o, line(2))
	wantSums(t, runs, err, 2)
}

func TestTwoBuildsAtOnceShareTheirRuns(t *testing.T) {
	s := parse(t.TempDir(), "model: {manual: true}")
	var (
		calls  atomic.Int64
		builds sync.WaitGroup
	)
	for range 2 {
		builds.Go(func() { must(runAll(t.Context(), s, counted(&calls), line(200))) })
	}
	if builds.Wait(); calls.Load() != 200 {
		t.Errorf("%d calls, want 200", calls.Load())
	}
}

func TestGoModel(t *testing.T) {
	root := t.TempDir()
	write(t, root, "go.mod", "module example.com/app\n\ngo 1.16\n")
	write(t, root, "sim/internal/physics/factor.txt", "2")
	write(t, root, "sim/internal/physics/physics.go", `package physics

import ("errors"; "fmt"; "os")

var factor float64

func init() {
	fmt.Println("1 2 3")
	text, _ := os.ReadFile("../sim/internal/physics/factor.txt")
	fmt.Sscan(string(text), &factor)
}

func Flow(out, in []float64) error {
	fmt.Print("solving ", in[0])
	switch in[0] {
	case -1:
		panic("singular")
	case -2:
		return errors.New("diverged")
	case -3:
		os.Exit(3)
	}
	out[0] += in[0] + factor*in[1]
	return os.WriteFile("litter", nil, 0666)
}

func Wrong(in []float64) float64 { return 0 }
`)
	dir := filepath.Join(root, "well")
	os.Mkdir(dir, 0o777)
	load := func(name string) *spec.Spec {
		return parse(dir, fmt.Sprintf("model: {go: example.com/app/sim/internal/physics.%s, sources: [../sim/internal/physics/*.txt]}", name))
	}
	r := must(Open(t.Context(), load("Flow"), "f", Options{}))
	_, err := r.Run(t.Context(), [][]float64{{-1, 0}, {-2, 0}, {-3, 0}})
	wantError(t, err, "a=-1, b=0: panic: singular", "physics.go:17", "error: diverged", "exit status 3", "solving -3")
	runs, err := r.Run(t.Context(), line(20))
	wantSums(t, runs, err, 20)
	r.Close()
	if left := must(os.ReadDir(dir)); len(left) != 1 || len(must(os.ReadDir(filepath.Join(root, "sim/internal/physics")))) != 2 {
		t.Errorf("files were left behind: %v", left)
	}
	_, err = runAll(t.Context(), load("Wrong"), Options{}, line(2))
	wantError(t, err, "opgen.yaml:8:", "must declare func Wrong(out, in []float64) error")
}
