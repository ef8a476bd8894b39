package main

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/run/store"
	"github.com/opgen/opgen/surrogate"
)

// format1 holds files as users have committed and stored them. If a test of
// them fails, mend the reader: the files cannot be written again.
const format1 = root + "/testdata/formats/1/"

// openFormat1 reads a lock file, which must still be current.
func openFormat1(t *testing.T, name string) *surrogate.Surrogate {
	t.Helper()
	return openSample(t, format1+name)
}

func openSample(t *testing.T, dir string) *surrogate.Surrogate {
	t.Helper()
	s, err := loadLock([]string{dir})
	if err != nil {
		t.Fatal(err)
	}
	findings, err := check([]string{dir})
	if err != nil || slices.ContainsFunc(findings, func(f finding) bool { return f.Problem != "is missing" }) {
		t.Errorf("only the package should be missing: %v %v", findings, err)
	}
	return s
}

func TestFormat2SamplesAreCurrent(t *testing.T) {
	for name, want := range map[string]string{"well": "polynomial", "bar": "polynomial", "wing": "ReLU network"} {
		if got := openSample(t, root+"/testdata/formats/2/"+name).Summary().Description; !strings.HasPrefix(got, want) {
			t.Errorf("%s is a %s", name, got)
		}
	}
}

func wellModel(head, reach float64) []float64 {
	out := []float64{head * math.Log(reach)}
	for i := range 12 {
		out = append(out, float64(i)+head*math.Cos(float64(i)))
	}
	return out
}

func TestFormat1Polynomial(t *testing.T) {
	s, got := openFormat1(t, "well"), make([]float64, 13)
	if err := s.Evaluator().Eval(got, []float64{2.5, 30}); err != nil || !floats.EqualApprox(got, wellModel(2.5, 30), 1e-6) {
		t.Errorf("got %v, %v", got, err)
	}
	if b := s.Build; b.Runs() != 25 || len(b.Failed) != 1 || !b.Met || s.Outputs[0].Unit != "m3/s" || len(s.Expansions()[1].Modes) != 1 {
		t.Errorf("got %+v", s)
	}
}

func TestFormat1Network(t *testing.T) {
	s, got := openFormat1(t, "rod"), make([]float64, 4)
	in, want := []float64{1.1, 1.3, 1.1, 0.9}, []float64{1.21, 1.69, 1.21, 0.81}
	if err := s.Evaluator().Eval(got, in); err != nil || !floats.EqualApprox(got, want, 1e-2) {
		t.Errorf("got %v, %v", got, err)
	}
	if n := s.Summary(); n.Size("network weights") != 87 || n.Size("network depth") != 4 {
		t.Errorf("got %+v", n)
	}
}

// The keys sign, folds and unseen are optional in format 1.
func TestFormat1SignAndFolds(t *testing.T) {
	s, got := openFormat1(t, "ramp"), make([]float64, 1)
	if err := s.Evaluator().Eval(got, []float64{9.5}); err != nil || math.Abs(got[0]-20.25) > 0.05 {
		t.Errorf("got %v, %v", got, err)
	}
	if s.Sign(0) != 1 || s.Build.Folds != 10 || s.Build.Unseen != 0.21 || !s.Build.Measured() {
		t.Errorf("got %+v", s)
	}
}

func TestFormat1Store(t *testing.T) {
	build := openFormat1(t, "well").Build
	var damage strings.Builder
	log, err := store.Store(format1+"well/store").Read(store.Key{Fingerprint: build.Model}, &damage)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	var ids []string
	for _, e := range log.Entries() {
		run, err := log.Get(e.ID)
		if run == nil {
			t.Fatal(e.ID, err)
		}
		if failed := run.In[1] > 70; failed != run.Failed || !failed && !floats.EqualApprox(run.Out, wellModel(run.In[0], run.In[1]), 1e-14) {
			t.Errorf("got %+v", run)
		}
		ids = append(ids, store.PointID(run.In).String())
	}
	want := slices.Concat(build.Fitted, build.Holdout, build.Failed)
	slices.Sort(ids)
	if slices.Sort(want); !slices.Equal(ids, want) {
		t.Errorf("the store has the runs %v, and the lock file names %v", ids, want)
	}
	if pending, err := log.Pending(); len(pending) == 0 || log.Model.Outputs[1] != (store.Variable{Name: "level", Count: 12}) || damage.Len() > 0 {
		t.Errorf("pending %v, model %v: %v %s", pending, log.Model, err, &damage)
	}
}
