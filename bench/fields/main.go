// Command fields measures which input fields a package accepts.
//
//	go run ./bench/fields [-rows 100] [-seeds 10] [-fresh 500] [-law NAME] [-spec NAME]
//
// A guard depends on the fit only through its error, so no model is fitted. Fresh fields
// meet the guard of an exact fit, which is the strictest, and foreign ones that of a useless fit.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/internal/space/field"
	"github.com/opgen/opgen/surrogate"
)

var (
	rows  = flag.Int("rows", 100, "fitted fields")
	seeds = flag.Int("seeds", 10, "tables of each law")
	fresh = flag.Int("fresh", 500, "fresh fields for each table")
	only  = flag.String("law", "", "the one law to try")
	keys  = flag.String("spec", "", "the one way to declare the input")
)

// A declaration has the keys of a field beside its grid. The file has the table's own fields for
// snapshots, and as a basis 40 others. With count the input is a plain vector. A declared law is that of a model, without a table.
type declaration struct{ name, keys string }

var declarations = []declaration{
	{"short", ""}, {"kl", ", basis: kl"}, {"snapshots", ", basis: kl, snapshots: rows.csv"}, {"file", ", basis: file, file: others.csv"}, {"count", ""}, {"declared", ""},
}

// A change makes a foreign field of a fresh one, or returns false if it does not apply to the law.
var changes = []func(a []float64, law models.RandomField, random *rand.Rand) bool{
	func(a []float64, law models.RandomField, _ *rand.Rand) bool {
		floats.AddConst(0.04, a)
		return law.ZeroMean
	},
	func(a []float64, law models.RandomField, random *rand.Rand) bool {
		for range 3 {
			a[random.IntN(len(a))] = -0.01
		}
		return law.Positive
	},
	func(a []float64, _ models.RandomField, _ *rand.Rand) bool { floats.Scale(2, a); return true },
	func(a []float64, _ models.RandomField, random *rand.Rand) bool {
		size := stat.StdDev(a, nil)
		for i := range a {
			a[i] += size * random.NormFloat64()
		}
		return true
	},
}

func main() {
	flag.Parse()
	dir, err := os.MkdirTemp("", "fields")
	check(err)
	defer os.RemoveAll(dir)
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(w, "law\tspec\tmodes\tanswered\tworst table\tsix digits\tmean\trefused: +0.04\tnegative\tdoubled\tnoisy\t")
	for _, law := range models.RandomFields {
		for _, d := range declarations {
			if (*only == "" || *only == law.Name) && (*keys == "" || *keys == d.name) && (d.name != "declared" || law.Law != "") {
				fmt.Fprintf(w, "%s\t%s\t%s\n", law.Name, d.name, measure(dir, law, d))
			}
		}
	}
	check(w.Flush())
}

// measure returns the cells of one row of results.
func measure(dir string, law models.RandomField, d declaration) string {
	var modes, answered, rounded, means []float64
	refused := make([][]float64, len(changes))
	for seed := range *seeds {
		random := rand.New(rand.NewPCG(uint64(seed), 16))
		table, others := draw(law, *rows, random), draw(law, *fresh, random)
		write(filepath.Join(dir, "rows.csv"), table)
		write(filepath.Join(dir, "others.csv"), draw(law, 40, random))
		guarded := learn(dir, law, d, table)
		strict, lax := guarded(0), guarded(1)
		modes, answered = append(modes, float64(len(strict.Inputs[0].Laws))), append(answered, share(strict, others))
		mean := linalg.Mean(others)
		for _, a := range others {
			for i, v := range a {
				a[i] = float64(float32(decimal.Digits(v, 6)))
			}
		}
		rounded, means = append(rounded, share(strict, others)), append(means, share(strict, [][]float64{mean}))
		for k, change := range changes {
			if foreign := draw(law, 100, random); !slices.ContainsFunc(foreign, func(a []float64) bool { return !change(a, law, random) }) {
				refused[k] = append(refused[k], 1-share(lax, foreign))
			}
		}
	}
	cells := fmt.Sprintf("%.0f\t", stat.Mean(modes, nil))
	for _, shares := range append([][]float64{answered, {slices.Min(answered)}, rounded, means}, refused...) {
		if shares != nil {
			cells += fmt.Sprintf("%.1f%%", 100*stat.Mean(shares, nil))
		}
		cells += "\t"
	}
	return cells
}

// learn returns the function that gives a surrogate with the guards of a table, for an error of its fit.
func learn(dir string, law models.RandomField, d declaration, table [][]float64) func(accuracy float64) *surrogate.Surrogate {
	in := surrogate.Encoding{Label: surrogate.Label{Name: "a"}, Count: len(table[0])}
	encoder := func(accuracy float64) *surrogate.Encoder { return field.VectorEncoder(table, in.Coordinates, accuracy) }
	laws := field.VectorLaws(table)
	if d.name != "count" {
		grid := strings.ReplaceAll(fmt.Sprint(law.Grid), " ", ", ")
		model := "table: rows.csv"
		if d.name == "declared" {
			model, d.keys, table = "manual: true", ", "+law.Law, nil
		}
		text := fmt.Sprintf("package: p\nmodel: {%s}\ninputs: [{name: a, field: {grid: %s%s}}]\noutputs: [{name: y}]", model, grid, d.keys)
		s, err := spec.Parse(filepath.Join(dir, spec.File), []byte(text))
		check(err)
		var f *field.Input
		if table == nil {
			f, err = field.NewInput(s, &s.Inputs[0])
		} else {
			f, err = field.Learn(s, &s.Inputs[0], table, nil)
		}
		check(err)
		guard := f.Guard(table)
		in.Field, laws, encoder = f.Domain, f.Distributions, func(accuracy float64) *surrogate.Encoder { return guard.Encoder(accuracy, 1) }
	} else if !field.Sampled(table) {
		log.Fatalf("vectors of the law %s are not taken for fields", law.Name)
	}
	for _, law := range laws {
		in.Coordinates = append(in.Coordinates, surrogate.Coordinate{Distribution: law, Map: law.Map()})
	}
	return func(accuracy float64) *surrogate.Surrogate {
		in.Encoder = encoder(accuracy)
		s := (&surrogate.Composition{Inputs: []surrogate.Encoding{in}, Outputs: []surrogate.Expansion{{}}}).Surrogate()
		check(s.Validate())
		return s
	}
}

// share returns that of the fields which a surrogate answers.
func share(s *surrogate.Surrogate, fields [][]float64) (answered float64) {
	evaluator, out := s.Evaluator(), make([]float64, 1)
	for _, a := range fields {
		if evaluator.Eval(out, a) == nil {
			answered++
		}
	}
	return answered / float64(len(fields))
}

func draw(law models.RandomField, n int, random *rand.Rand) (fields [][]float64) {
	for range n {
		fields = append(fields, law.Draw(random))
	}
	return fields
}

func write(path string, fields [][]float64) {
	var text strings.Builder
	for _, a := range fields {
		fmt.Fprintln(&text, strings.Trim(fmt.Sprint(a), "[]"))
	}
	check(os.WriteFile(path, []byte(text.String()), 0o666))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
