package spec

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	someInput  = "basis: fourier, grid: [9, 9], mean: 1, radius: 0.1, decay: 4"
	someOutput = "basis: fourier, grid: [9, 9]"
	triangle   = "basis: multilevel, levels: 2, polygon: [[0, 0], [1, 0], [0, 1]]"
)

// withFields is a spec with its model, its input and its output on lines 1 to 3.
func withFields(model, input, output string) []byte {
	return fmt.Appendf(nil, "model: {%s}\ninputs: [{name: a, field: {%s}}]\noutputs: [{name: u, field: {%s}}]\npackage: p\n", model, input, output)
}

func TestFieldDefaults(t *testing.T) {
	s, err := Parse(File, withFields("builtin: Polygon", "basis: KL, grid: [4, 5], nodes: periodic, covariance: {kernel: Matern32, length: 1}",
		"basis: multilevel, levels: 2, polygon: [[0, 0], [0, 1], [0.5, 0.5], [1, 0], [0, 0]]"))
	if err != nil {
		t.Fatal(err)
	}
	a := s.Inputs[0].Field
	if s.NumInputs() != 20 || s.NumOutputs() != 41 || !a.Gaussian() || a.Radius != 1 || len(a.Box) != 2 || s.Model.Source != "1" {
		t.Errorf("got %d inputs, %d outputs, %+v", s.NumInputs(), s.NumOutputs(), a)
	}
}

func TestFieldMistakes(t *testing.T) {
	const decaying = ", radius: 1, decay: 2"
	for input, want := range map[string]string{
		"grid: [9]":                                                                               "needs a basis",
		"basis: furier, grid: [9]":                                                                "basis must be fourier, legendre",
		"basis: fourier":                                                                          "needs a grid",
		"basis: fourier, grid: 9":                                                                 "grid must be a list",
		"basis: fourier, grid: [9, 1]":                                                            "between 2 and 65537, not 1",
		"basis: fourier, grid: [60000, 60000, 60000]":                                             "the limit is 5000000",
		"basis: legendre, grid: [2000], nodes: gauss":                                             "between 2 and 1025",
		"basis: fourier, grid: [9], nodes: gauss":                                                 "nodes of basis fourier must be periodic",
		"basis: fourier, grid: [9], box: [[1, 0]]":                                                "box needs a range",
		"basis: fourier, grid: [9, 9], box: [[0, 1]]":                                             "box needs a range",
		"basis: fourier, grid: [9], radius: 1":                                                    "needs a radius and a decay",
		"basis: fourier, grid: [9], modes: 10" + decaying:                                         "modes must be between 1 and 9",
		"basis: fourier, grid: [9], mean: 1 + y" + decaying:                                       `"y" is not x or pi`,
		"basis: fourier, grid: [9], mean: x^2" + decaying:                                         "pow(x, 2)",
		"basis: fourier, grid: [9], mean: mean.csv" + decaying:                                    "there is no file mean.csv",
		"basis: file, grid: [9]":                                                                  "go together",
		"basis: kl, grid: [9]":                                                                    "either covariance",
		"basis: kl, grid: [9], covariance: {kernel: gaussian}":                                    "a positive length",
		"basis: kl, grid: [200, 200], covariance: {kernel: matern32, length: 1}":                  "the limit is 20000",
		"basis: multilevel, grid: [9]":                                                            "polygon and levels instead",
		"basis: multilevel, polygon: [[0, 0], [1, 0], [0, 1]], levels: 99":                        "from 1 to 9",
		"basis: multilevel, levels: 1, polygon: [[0, 0], [1, 0]]":                                 "3 to 100 corners",
		"basis: multilevel, levels: 1, polygon: [[0, 0], [1, 1], [2, 2]]":                         "must be convex",
		"basis: multilevel, levels: 1, polygon: [[0, 0], [1, 0], [0, 1], [1, 1]]":                 "must be convex",
		"basis: multilevel, levels: 1, polygon: [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]": "must be convex",
		"basis: multilevel, levels: 1, polygon: [[0, 0], [1, 0], [0, 1], [0, 0], [1, 0], [0, 1]]": "must be convex",
	} {
		_, err := Parse(File, withFields("command: [m]", input, someOutput))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "opgen.yaml:2:") || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got %v, want only %q", input, err, want)
		}
	}
}

func TestBuiltinMistakes(t *testing.T) {
	for want, text := range map[string][]byte{
		"builtin must be torus or polygon": withFields("builtin: heat", someInput, someOutput),
		"the same periodic grid":           withFields("builtin: torus", someInput, "basis: fourier, grid: [9, 8]"),
		"an output field with a polygon":   withFields("builtin: polygon", someInput, someOutput),
		"or on the output's mesh":          withFields("builtin: polygon", "basis: wavelet, grid: [9, 9], radius: 1, decay: 2", triangle),
		`"z" is not x, y or pi`:            withFields("builtin: torus, source: z", someInput, someOutput),
		"did you mean sources":             withFields("command: [m], source: m.py", someInput, someOutput),
		"norm must be 0 or 1":              withFields("builtin: polygon", someInput, triangle+", norm: 0.5"),
		"a decay above 3":                  append(withFields("builtin: torus", "basis: fourier, grid: [9, 9], radius: 1, decay: 3", someOutput), "method: apriori\nsize: 9"...),
		"needs one input field":            []byte("package: p\nmodel: {builtin: torus}\ninputs: [{name: x, uniform: [0, 1]}]\noutputs: [{name: u}]"),
	} {
		if _, err := Parse(File, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSmoothnessGivesTheRatesOfThePropositions(t *testing.T) {
	for _, c := range []struct {
		model, grid, output string
		alpha, rate         float64
	}{
		{"torus", "9, 9", someOutput + ", norm: 1", 4, 0.25},
		{"torus", "9, 9", someOutput + ", norm: 1", 5, 0.5},
		{"torus", "9, 9", someOutput, 5, 0.75},
		{"torus", "9, 9", someOutput, 3.5, 3.5/2 - 1.5}, // the first case of (53b)
		{"torus", "9", "basis: fourier, grid: [9]", 4, (4+1)/2. - 0.75},
		{"polygon", "9, 9", triangle + ", norm: 1", 4, 0.25},
		{"polygon", "9, 9", triangle + ", norm: 1", 7, 0.5},
	} {
		input := fmt.Sprintf("basis: fourier, grid: [%s], radius: 1, decay: %v", c.grid, c.alpha)
		s, err := Parse(File, append(withFields("builtin: "+c.model, input, c.output), "method: apriori\nsize: 100"...))
		if err != nil {
			t.Fatal(err)
		}
		if got := min(s.Smoothness.S-1, s.Smoothness.T); math.Abs(got-c.rate) > 1e-15 {
			t.Errorf("%v: the rate is %v", c, got)
		}
	}
}

func TestFilesOfFieldsAndSourcesAreListed(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"mean.csv", "modes.npy", "f.csv"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	s, err := Parse(filepath.Join(dir, File), withFields("builtin: torus, source: f.csv", "basis: file, file: modes.npy, mean: mean.csv, grid: [9, 9], nodes: periodic", someOutput))
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(s.fieldFiles(), []string{filepath.Join(dir, "modes.npy"), filepath.Join(dir, "mean.csv")}) || !slices.Equal(s.Model.Sources, []string{"f.csv"}) {
		t.Errorf("got %v and %v", s.fieldFiles(), s.Model.Sources)
	}
}
