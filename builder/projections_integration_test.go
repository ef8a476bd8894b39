//go:build integration

package builder_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/surrogate"
)

// Nearly all of the error lies in the last thousandth of the answered inputs, where no row is held out.
func TestATablesBoundCoversTheRimOfItsDirections(t *testing.T) {
	t.Parallel()
	const inputs = 20
	f := func(x []float64) float64 {
		a, b := floats.Sum(x)/2.6, (floats.Sum(x[:10])-floats.Sum(x[10:]))/2.6
		return math.Sin(1.5*a) + b*b/2
	}
	m := models.Scalar("", slices.Repeat([]surrogate.Distribution{{Kind: surrogate.Uniform, Lo: -1, Hi: 1}}, inputs), f)
	truth := harness.TruthAt(m, 100_000)
	for seed := range uint64(2) {
		s, err := harness.BuildTable(m, m.Points(400, seed))
		if err != nil {
			t.Fatal(err)
		}
		if e, bound := truth.Error(s), s.Outputs[0].Accuracy.Bound; e > 2*bound || bound > 100*e {
			t.Errorf("seed %d: %s has the error %.2g, and the bound %.2g", seed, s.Summary().Description, e, bound)
		}
	}
}

func TestCornersBeyondTheRunsAlongADirectionAreRefused(t *testing.T) {
	t.Parallel()
	const inputs = 20
	f := func(x []float64) float64 { return math.Sin(floats.Sum(x) / 3) }
	rows := models.Model{Inputs: slices.Repeat([]surrogate.Distribution{{Kind: surrogate.Uniform, Lo: -1, Hi: 1}}, inputs)}.Points(150, 2)
	var text []byte
	for _, x := range rows {
		text = fmt.Appendln(text, strings.Trim(fmt.Sprint(x), "[]"), f(x))
	}
	p, corner := newProject(t, nil), slices.Repeat([]float64{1}, inputs)
	p.write("runs.txt", string(text))
	for reason, s := range map[surrogate.Reason]*surrogate.Surrogate{
		surrogate.Remote:     p.build("model: {table: runs.txt}", cube(inputs)),
		surrogate.Improbable: best(t, f, 0, cube(inputs), "max_runs: 150"),
	} {
		var diagonal [][]float64
		for v := -1.0; v <= 1; v += 0.01 {
			diagonal = append(diagonal, slices.Repeat([]float64{v}, inputs))
		}
		answered, _ := answers(s, f, inBox(s))
		if _, far := answers(s, f, diagonal); s.Summary().Size("directions") == 0 || !refuses(s, reason, corner...) || far > 0 || answered < 0.98 {
			t.Errorf("%s: %s answers %v of the box, and %v of its answers on the diagonal are far off", reason, s.Summary().Description, answered, far)
		}
	}
}
