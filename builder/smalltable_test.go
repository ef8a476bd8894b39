package builder_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/internal/testtool"
	"github.com/opgen/opgen/surrogate"
)

// curve builds from a table of f at n even steps from 0 to end.
func curve(t *testing.T, n int, end float64, f function) *surrogate.Surrogate {
	text := "x,y\n"
	for i := range n {
		x := end * float64(i) / float64(n-1)
		text += fmt.Sprintf("%v,%v\n", x, f([]float64{x}))
	}
	p := newProject(t, nil)
	p.write("runs.csv", text)
	return p.build("model: {table: runs.csv}", "inputs: [{name: x}]")
}

func TestAStraightLineOfAnyLength(t *testing.T) {
	t.Parallel()
	for n := 6; n < 400; n += 15 {
		s := curve(t, n, float64(n-1), func(x []float64) float64 { return 2*x[0] + 1 })
		near(t, fmt.Sprint("y(2.5) from ", n, " rows"), eval(t, s, 2.5), 6, 1e-10)
	}
}

func TestASineOfTwentyRows(t *testing.T) {
	t.Parallel()
	f := func(x []float64) float64 { return math.Sin(x[0]) }
	s := curve(t, 20, 9, f)
	if e, _ := trueError(t, s, f); e > 3e-4 || s.Outputs[0].Accuracy.Error > 1e-2 {
		t.Errorf("error %.2g, reported as %v", e, s.Outputs[0].Accuracy.Error)
	}
}

func TestASmallTableIsFittedWhole(t *testing.T) {
	testtool.Slow(t)
	t.Parallel()
	for _, rate := range []float64{1, 2, 3} {
		f := func(x []float64) float64 { return math.Sin(rate*x[0]+x[1]) + x[0]*x[1] }
		p := newProject(t, nil)
		p.table(tableRows(30, func(a, b float64) float64 { return f([]float64{a, b}) }))
		s := p.build(tableSpec)
		e, _ := trueError(t, s, f)
		if a := s.Outputs[0].Accuracy; len(s.Build.Fitted) != 30 || !s.Build.Measured() || a.Error < e/2 || a.Error > 30*e {
			t.Errorf("rate %v: %d rows fitted, error %.2g, reported as %v", rate, len(s.Build.Fitted), e, a.Error)
		}
	}
}

// A loose tolerance leaves a polynomial so short that its error is all compression's, and largest away from the rows.
func TestWhatCompressionLosesBetweenTheRowsCounts(t *testing.T) {
	t.Parallel()
	f := func(x []float64) float64 { return math.Sqrt(x[0]) }
	m := models.Scalar("", []surrogate.Distribution{{Kind: surrogate.Uniform, Hi: 1}}, f)
	s, err := harness.BuildTable(m, m.Points(24, 1), "tolerance: 0.1")
	if err != nil {
		t.Fatal(err)
	}
	if e, _ := trueError(t, s, f); e > 1.25*s.Outputs[0].Accuracy.Error {
		t.Errorf("error %.2g, reported as %v", e, s.Outputs[0].Accuracy.Error)
	}
}

// Each row of these grids follows from the others, though nothing shows the curve between the levels.
func TestAGridIsJudgedBetweenItsLevels(t *testing.T) {
	t.Parallel()
	f := func(x []float64) float64 { return math.Sin(9*x[0]) + math.Cos(8*x[1]) }
	for _, levels := range []int{3, 4, 7} {
		var rows []string
		for i := range levels * levels {
			a, b := float64(i%levels)/float64(levels-1), float64(i/levels)/float64(levels-1)
			rows = append(rows, fmt.Sprintf("%v,7,%v,%v", f([]float64{a, b}), b, a))
		}
		p := newProject(t, nil)
		p.table(rows)
		s := p.build(tableSpec, "domain: ranges")
		if e, _ := trueError(t, s, f); s.Outputs[0].Accuracy.Error < e/2 {
			t.Errorf("%d levels: error %.2g, reported as %v", levels, e, s.Outputs[0].Accuracy.Error)
		}
	}
}

func TestAZeroInATableIsNoFloor(t *testing.T) {
	s := curve(t, 6, 5, func(x []float64) float64 { return x[0] * (x[0] - 1) })
	near(t, "y(0.5)", eval(t, s, 0.5), -0.25, 1e-12)
}

func TestRowsSpacedByDecades(t *testing.T) {
	t.Parallel()
	drag := func(re float64) float64 { return 24/re + 6/(1+math.Sqrt(re)) + 0.4 }
	text := "x,y\n"
	for i := range 25 {
		re := math.Pow(10, float64(i)/4-1)
		text += fmt.Sprintf("%v,%v\n", re, drag(re))
	}
	p := newProject(t, nil)
	p.write("runs.csv", text)
	s := p.build("model: {table: runs.csv}", "inputs: [{name: x}]")
	for _, re := range []float64{0.13, 7, 80_000} {
		near(t, fmt.Sprint("the drag at ", re), eval(t, s, re), drag(re), 1e-3*drag(re))
	}
}

func TestATableHeedsAnInterruption(t *testing.T) {
	p := newProject(t, nil)
	p.write("runs.csv", "y,c,b,a\n"+strings.Join(tableRows(3000, func(a, b float64) float64 { return math.Abs(a - b) }), "\n"))
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := p.try(ctx, tableSpec); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
