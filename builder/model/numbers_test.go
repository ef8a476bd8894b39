package model

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestReadResults(t *testing.T) {
	labelled := parse(t.TempDir(), "model: {command: [x], after: {y: Peak, z: 'mean flow'}}")
	after := func(out []float64, text string) error { return readAfter(out, text, labelled) }
	for _, c := range []struct {
		read       func([]float64, string) error
		text, want string
	}{
		{readLines, "1.5D+02\r\n-2.5-100", "[150 -2.5e-100]"},
		{readLines, "step 1 of 2\n[1, .5]\ndone in 3 s\n", "[1 0.5]"},
		{readLines, "-nan(ind) 1e999", "[NaN +Inf]"},
		{readLines, "1 ******", "has 0 numbers, but the outputs need 2 (lines with other text"},
		{readLines, "1,5 2,5", "has 4 numbers"},
		{after, "Peak = 1\nPeak =\n 2.5d0 K\nmean flow: 3, rising", "[2.5 3]"},
		{after, "Peak 2,5\nmean flow 3", `after "Peak" has "2,5", which may be one number or two`},
		{after, "Peak ***** 4\nmean flow 3", `"*****" in place of a number`},
		{after, "Peak 1", `does not hold "mean flow"`},
		{readDakota, " 1.5D+02 y\n2 failure_load\n[ 1 2 ]", "[150 2]"},
		{readDakota, "FAIL 1 2", "reports a failure"},
	} {
		out := make([]float64, 2)
		got := fmt.Sprint(c.read(out, c.text))
		if got == "<nil>" {
			got = fmt.Sprint(out)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q gives %s, want %s", c.text, got, c.want)
		}
	}
}

func TestALineReadsBackExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		point := rapid.SliceOfN(rapid.Float64(), 1, 5).Draw(t, "point")
		got := make([]float64, len(point))
		if err := readLines(got, string(formatLine(point))); err != nil || !slices.Equal(got, point) {
			t.Fatal(got, err)
		}
	})
}

func FuzzReadResults(f *testing.F) {
	labelled := parse(f.TempDir(), "model: {command: [x], after: {y: y, z: z}}")
	f.Add("y = 1.5D+02\nz: 2\n3 4")
	f.Fuzz(func(_ *testing.T, text string) {
		out := make([]float64, 2)
		readLines(out, text)
		readDakota(out, text)
		readAfter(out, text, labelled)
	})
}
