// Rates measures how fast the a priori construction converges on the two
// built-in models, and fails if it falls short of Propositions 7.1 and 7.2.
//
//	go run ./bench/rates [-docs docs]
//
// It prints a table. With -docs, it also puts that table into paper.md in the
// given folder, and draws rates.svg beside it.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/study"
)

const (
	size  = 12_800 // the largest N; the smallest is 100
	modes = 1000   // in the test inputs
	drift = 0.05   // the most that a rate may move when the grid is refined
)

// A problem is a built-in model with the decay α of its coefficient, and the
// Sobolev order of its error.
type problem struct {
	model       string
	alpha, norm int
}

var problems = []problem{{spec.Torus, 4, 1}, {spec.Torus, 5, 1}, {spec.Torus, 5, 0}, {spec.Polygon, 4, 1}}

func (p problem) String() string {
	return fmt.Sprintf("%s, α = %d, %s", p.model, p.alpha, []string{"L²", "H¹"}[p.norm])
}

// study runs on a grid that is refined 0 or 1 times. Its runs are stored in dir.
func (p problem) study(dir string, refined int, form spec.Form) (*study.Result, error) {
	grid := fmt.Sprintf("basis: fourier, grid: [%d, %[1]d]", 40<<refined)
	solution := grid
	if p.model == spec.Polygon {
		solution = fmt.Sprintf("basis: multilevel, levels: %d, polygon: [[0.5, 0.1], [0.9, 0.4], [0.75, 0.85], [0.25, 0.85], [0.1, 0.4]]", 5+refined)
	}
	s, err := spec.Parse(filepath.Join(dir, spec.File), fmt.Appendf(nil, `
package: rates
model: {builtin: %s}
inputs: [{name: a, field: {%s, modes: %d, mean: 1, radius: 0.1, decay: %d}}]
outputs: [{name: u, field: {%s, norm: %d}}]
method: apriori
size: %d
max_runs: %[7]d
form: %s
`, p.model, grid, modes, p.alpha, solution, p.norm, size, form))
	if err != nil {
		return nil, err
	}
	result, err := study.Run(context.Background(), s, study.Options{Tests: 200})
	if err == nil {
		log.Printf("%v, %s, %d values:\n%v", p, form, s.NumOutputs(), result)
	}
	return result, err
}

// A report collects the table, the plots, and the claims that do not hold.
type report struct {
	table    strings.Builder
	plots    []*plot.Plot
	failures []error
}

func (r *report) add(p problem, form spec.Form, results ...*study.Result) error {
	first := results[0]
	small, large := first.Rows[0], first.Rows[len(first.Rows)-1]
	proved, refined := *first.Proved.Worst, "–"
	for _, result := range results {
		if rate := *result.Rate.Worst; rate < proved || math.Abs(rate-*first.Rate.Worst) > drift {
			r.failures = append(r.failures, fmt.Errorf("%v, %s: the rate is %.2f, against %.2f on the first grid and %.2f proved", p, form, rate, *first.Rate.Worst, proved))
		}
		if result != first {
			refined = fmt.Sprintf("%.2f", *result.Rate.Worst)
		}
	}
	if large.Coordinates >= modes {
		r.failures = append(r.failures, fmt.Errorf("%v, %s: the surrogate uses every mode of the test inputs", p, form))
	}
	fmt.Fprintf(&r.table, "| %v | %s | %d to %d | %d | %d | %.2f | **%.2f** | %s | %.2f |\n",
		p, form, small.Size, large.Size, large.Runs, large.Coordinates, proved, *first.Rate.Worst, refined, *first.Rate.RMS)
	picture, err := first.Plot(fmt.Sprintf("%v, %s", p, form))
	r.plots = append(r.plots, picture)
	return err
}

func (r *report) measure(p problem) error {
	dir, err := os.MkdirTemp("", "opgen-rates")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	coarse, err := p.study(dir, 0, spec.Polynomial)
	if err != nil {
		return err
	}
	fine, err := p.study(dir, 1, spec.Polynomial)
	if err != nil {
		return err
	}
	network, err := p.study(dir, 0, spec.ReLU)
	if err != nil {
		return err
	}
	return errors.Join(r.add(p, spec.Polynomial, coarse, fine), r.add(p, spec.ReLU, network))
}

// publish draws the plots, two in a row, and replaces the page's table.
func (r *report) publish(docs string) error {
	var rows [][]*plot.Plot
	for i := 0; i < len(r.plots); i += 2 {
		rows = append(rows, r.plots[i:i+2])
	}
	canvas := vgsvg.New(22*vg.Centimeter, vg.Length(len(rows))*7*vg.Centimeter)
	whole := draw.New(canvas)
	whole.FillPolygon(r.plots[0].BackgroundColor, []vg.Point{whole.Min, {X: whole.Max.X}, whole.Max, {Y: whole.Max.Y}})
	tiles := plot.Align(rows, draw.Tiles{Rows: len(rows), Cols: 2, PadX: 15, PadY: 15, PadRight: 10}, whole)
	for i, picture := range r.plots {
		picture.Draw(tiles[i/2][i%2])
	}
	var svg bytes.Buffer
	if _, err := canvas.WriteTo(&svg); err != nil {
		return err
	}
	path := filepath.Join(docs, "paper.md")
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	table := regexp.MustCompile(`(?m)^\| Problem \|.*\n(\|.*\n)*`)
	if !table.Match(page) {
		return fmt.Errorf("%s has no table of rates", path)
	}
	return errors.Join(
		os.WriteFile(path, table.ReplaceAllLiteral(page, []byte(r.table.String())), 0o666),
		os.WriteFile(filepath.Join(docs, "rates.svg"), svg.Bytes(), 0o666))
}

func main() {
	log.SetFlags(0)
	docs := flag.String("docs", "", "the `folder` whose table and plot to replace")
	flag.Parse()

	var r report
	r.table.WriteString("| Problem | Form | Size | Runs | Modes used | Proved R | Worst-case rate | On the refined grid | Mean-square rate |\n")
	r.table.WriteString("|---|---|---|---|---|---|---|---|---|\n")
	for _, p := range problems {
		if err := r.measure(p); err != nil {
			log.Fatalf("%v: %v", p, err)
		}
	}
	fmt.Print(r.table.String())
	if *docs != "" {
		r.failures = append(r.failures, r.publish(*docs))
	}
	if err := errors.Join(r.failures...); err != nil {
		log.Fatal(err)
	}
}
