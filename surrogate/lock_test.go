package surrogate_test

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

func lockOf(t testing.TB, s *surrogate.Surrogate) []byte {
	t.Helper()
	text, err := s.Lock()
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestLockKeepsEveryBit(t *testing.T) {
	for seed := range uint64(40) {
		s := surrogatetest.Random(seed, surrogatetest.AnyShape(seed))
		s.Inputs[0].Description = "a \"line\"\n<<<<<<< and another"
		s.Build.History = []surrogate.Step{{Runs: 7, Errors: make([]float64, len(s.Outputs))}}
		text := lockOf(t, s)
		read, err := surrogate.ParseLock("opgen.lock", bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		point := surrogatetest.Points(s, seed, 1)
		if !bytes.Equal(lockOf(t, read), text) || !slices.Equal(surrogatetest.Naive(read, point), surrogatetest.Naive(s, point)) {
			t.Fatalf("seed %d: the surrogate changed", seed)
		}
	}
}

func TestRenamingTouchesOneLine(t *testing.T) {
	s := surrogatetest.Random(1, surrogatetest.Shape{})
	before := strings.Split(string(lockOf(t, s)), "\n")
	s.Outputs[0].Name = "renamed"
	changed := 0
	for i, line := range strings.Split(string(lockOf(t, s)), "\n") {
		if line != before[i] {
			changed++
		}
	}
	if changed != 1 {
		t.Errorf("%d lines changed", changed)
	}
}

func TestDamagedLocksSayWhatToDo(t *testing.T) {
	good := string(lockOf(t, surrogatetest.Random(1, surrogatetest.Shape{})))
	replace := func(old, new string) string { return strings.Replace(good, old, new, 1) }
	for text, want := range map[string]string{
		"":                 `^opgen.lock:1: this is not an opgen lock file; restore`,
		good[:len(good)/2]: `^opgen.lock:\d\d: .* cut short .*; restore`,
		replace(`"opgen_lock": 2`, `"opgen_lock": 3`):   `^opgen.lock:2: .* format 3.*; upgrade opgen`,
		replace(`  "build"`, "<<<<<<< HEAD\n\"build\""): `^opgen.lock:5: .* merge conflict; take either side`,
		replace(`"uniform `, `"loguniform `):            `^opgen.lock:3: the lock file was edited`,
		replace(`"x0: `, `"x0: NaN `):                   `"NaN" is not a finite number.*; restore`,
		replace(`"name": "x2"`, `"name": "x1"`):         `input "x1": another has the same name.*; restore`,
	} {
		if _, err := surrogate.ParseLock("opgen.lock", []byte(text)); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestInvalidSigns(t *testing.T) {
	c := surrogatetest.RandomComposition(1, surrogatetest.Shape{Links: true})
	for _, sign := range []float64{0.5, 2, math.NaN()} {
		if c.Outputs[0].Sign = sign; c.Surrogate().Validate() == nil {
			t.Errorf("the sign %v is accepted", sign)
		}
	}
}

// FuzzLock checks that whatever passes validation can be evaluated. It goes
// round the checksum, which would stop every mutation at the door.
func FuzzLock(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(lockOf(f, surrogatetest.Random(seed, surrogatetest.AnyShape(seed))))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		s, err := surrogate.ParseLock("opgen.lock", surrogate.Reseal(text))
		if err != nil || s.NumInputs()+s.NumOutputs() > 1e5 {
			return
		}
		if _, err := surrogate.ParseLock("opgen.lock", lockOf(t, s)); err != nil {
			t.Fatal(err)
		}
		_ = s.Evaluator().EvalBatch(make([]float64, 9*s.NumOutputs()), surrogatetest.Points(s, 0, 9)) // may refuse; must not panic
	})
}
