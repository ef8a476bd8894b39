package surrogate_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/surrogate"
)

// formats holds lock files as users have committed them. If a test of them
// fails, mend the reader: the files cannot be written again.
const formats = "../testdata/formats/"

func sampleLocks(t testing.TB) map[string][]byte {
	paths, _ := filepath.Glob(formats + "*/*/" + surrogate.LockFile)
	deeper, _ := filepath.Glob(formats + "*/*/*/" + surrogate.LockFile)
	texts := map[string][]byte{}
	for _, path := range append(paths, deeper...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[strings.TrimPrefix(filepath.ToSlash(filepath.Dir(path)), formats)] = text
	}
	return texts
}

// leaves counts the strings, numbers and flags of a JSON value.
func leaves(counts map[any]int, value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, v := range value {
			leaves(counts, v)
		}
	case []any:
		for _, v := range value {
			leaves(counts, v)
		}
	case string:
		for part := range strings.SplitSeq(value, "; ") { // a basis now has one line
			counts[part]++
		}
	default:
		counts[value]++
	}
}

func TestSamplesOpenWhole(t *testing.T) {
	for name, text := range sampleLocks(t) {
		s, err := surrogate.ParseLock(name, text)
		if err != nil {
			t.Fatal(err)
		}
		written := lockOf(t, s)
		if strings.HasPrefix(name, "2/") && !bytes.Equal(written, text) {
			t.Errorf("%s is written otherwise", name)
		}
		var before, after map[string]any
		if json.Unmarshal(text, &before) != nil || json.Unmarshal(written, &after) != nil {
			t.Fatalf("%s is not JSON", name)
		}
		if precision, stated := before["precision"]; stated && precision != string(s.Summary().Precision) {
			t.Errorf("%s is now in %s", name, s.Summary().Precision)
		}
		for _, key := range []string{"opgen_lock", "checksum", "precision"} {
			delete(before, key)
		}
		had, has := map[any]int{}, map[any]int{}
		leaves(had, before)
		leaves(has, after)
		for leaf, n := range had {
			if has[leaf] < n {
				t.Errorf("%s has lost %v", name, leaf)
			}
		}
	}
}

func TestSamplesKeepTheirPredictions(t *testing.T) {
	recorded, err := os.ReadFile(formats + "predictions.txt")
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range sampleLocks(t) {
		s, err := surrogate.ParseLock(name, text)
		if err != nil {
			t.Fatal(err)
		}
		tolerance, points := 1e-14, 0
		if s.Summary().Precision != surrogate.Float64 {
			tolerance = 1e-6
		}
		for line := range strings.Lines(string(recorded)) {
			fields := strings.Split(line, ": ")
			if fields[0] != name {
				continue
			}
			var in, want surrogate.Vector
			if in.UnmarshalText([]byte(fields[1])) != nil || want.UnmarshalText([]byte(fields[2])) != nil {
				t.Fatalf("cannot read %q", line)
			}
			got := make([]float64, len(want))
			if err := s.Evaluator().Eval(got, in); err != nil || !floats.EqualApprox(got, want, tolerance) {
				t.Errorf("%s at %v: got %v, %v; want %v", name, in, got, err, want)
			}
			points++
		}
		if points == 0 {
			t.Errorf("%s has no recorded predictions", name)
		}
	}
}

func TestFormat1KeepsItsPrecisionAndSolver(t *testing.T) {
	text := strings.Replace(string(sampleLocks(t)["1/well"]), `"float64"`, `"float32"`, 1)
	text = strings.Replace(text, `"method":`, `"solver": "5eed",`+"\n"+`"method":`, 1)
	s, err := surrogate.ParseLock("well", surrogate.Reseal([]byte(text)))
	if err != nil || s.Summary().Precision != surrogate.Float32 || s.Build.Solver != "5eed" {
		t.Errorf("got %+v, %v", s, err)
	}
}
