// Peers times opgen's generated packages beside other tools' surrogates of the
// same error, and beside gcc's code for the same polynomials. It prints tables of
// times and ratios, on one core, for each instruction set that the machine has.
//
//	micromamba create -p /opt/opgen-peers -c conda-forge openturns casadi numpy scikit-learn 'libblas=*=*openblas'
//	go run ./bench/peers --plot docs/peers.svg
//	go run ./bench/peers --skip OpenTURNS,smolyax,decoder
//	go run ./bench/peers --savings
//
// It needs Linux and gcc. Tasmanian, and its polynomial as C, take part if
// TASMANIAN_LIBRARY is the path of libtasmaniansparsegrid.so, and smolyax if
// that Python has it. On a machine with AVX-512, TASMANIAN_LIBRARY_AVX2 may name a
// build without it, for the comparison on AVX2. scikit-learn is for bench/accuracy.
package main

import (
	"embed"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/bench/peak"
	"github.com/opgen/opgen/bench/python"
	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

// goals are the errors at which the models are compared.
var goals = map[string]float64{"ishigami": 5.8e-8, "borehole": 5.8e-4, "wing": 6.9e-4, "rational": 4.3e-3, "rod": 6e-5, "torus": 9.9e-5}

// optional lists the instruction sets, peers and tables that a run can leave out.
var optional = []string{"AVX-512", "AVX2", "Tasmanian", "OpenTURNS", "smolyax", "polynomials", "decoder"}

//go:embed *.py
var scripts embed.FS

// A contest holds the results on one model, each peer's from coarse to fine.
type contest struct {
	model   string
	results []python.Result
}

// finest returns a peer's last result, or zeros.
func (c contest) finest(peer string) python.Result {
	for _, r := range slices.Backward(c.results) {
		if r.Peer == peer {
			return r
		}
	}
	return python.Result{}
}

func main() {
	sets := instructionSets()
	names := pflag.StringSlice("models", harness.Names(models.Standard), "the models to compare on")
	program := pflag.String("python", python.Program, "a Python that has the peers")
	plot := pflag.String("plot", "", "an SVG file for the plots of error against runs and against time")
	countRuns := pflag.Bool("savings", false, "compare model runs with Tasmanian's instead, by default on the other smooth models")
	skip := pflag.StringSlice("skip", nil, "what to leave out, of "+strings.Join(optional, ", "))
	pflag.Parse()
	for _, part := range *skip {
		if !slices.Contains(optional, part) {
			log.Fatalf("cannot skip %q; there are %v", part, optional)
		}
	}
	if *countRuns {
		if !pflag.CommandLine.Changed("models") {
			*names = harness.Names(slices.Concat(models.Smooth, models.Unseen))
		}
		peers := python.Start(*program, scripts, "peers.py", sets[0].environment...)
		defer peers.Stop()
		savings(peers, harness.Select(*names))
		return
	}

	for _, set := range sets {
		if slices.Contains(*skip, set.name) {
			continue
		}
		fmt.Printf("\n## %s\n", set.name)
		peers := python.Start(*program, scripts, "peers.py", set.environment...)
		contests := atEqualError(peers, set, harness.Select(*names), slices.Concat(*skip, set.skip), *plot != "")
		ratios(contests)
		if !slices.Contains(*skip, "polynomials") {
			samePolynomials(peers, set)
		}
		if !slices.Contains(*skip, "decoder") {
			decoder(peers, set)
		}
		peers.Stop()
		if *plot != "" { // of the first set only
			harness.Check(draw(*plot, contests))
			*plot = ""
		}
	}
}

// atEqualError prints and returns the results on some models: at their goals, and
// at two larger errors as well if coarse.
func atEqualError(peers *python.Process, set instructionSet, list []models.Model, skip []string, coarse bool) (contests []contest) {
	harness.Table("Nanoseconds a point on one core. Errors are measured at fresh random points, and opgen's runs include its holdout. "+
		"Horner C is Tasmanian's polynomial as a C function, which Vectorised C inlines in a loop over points. "+
		"Tasmanian gets the fewest nodes that reach the error, and smolyax as many; OpenTURNS gets up to 1,000 runs.",
		"Model | Tool | Runs | Error | Single | Batch")
	for _, m := range list {
		goal, truth := goals[m.Name], harness.NewTruth(m)
		if goal == 0 {
			log.Fatalf("the peers have no settings for %s", m.Name)
		}
		levels := []float64{goal}
		if coarse {
			levels = []float64{25 * goal, 5 * goal, goal}
		}
		c := contest{m.Name, peers.Pose(m, truth, map[string]any{"goals": levels, "skip": skip})}
		if reached := c.finest("Tasmanian").Error; reached > 0 {
			levels[len(levels)-1] = min(goal, reached)
		}
		for _, level := range levels {
			b := build(m, truth, level)
			c.results = append(c.results, measure(b.Surrogate, b.reached, variant{"opgen", set.tags}, variant{"opgen, purego", "purego"})...)
		}
		for _, peer := range []string{"opgen", "opgen, purego", "Tasmanian", "Horner C", "Vectorised C", "OpenTURNS", "smolyax"} {
			if r := c.finest(peer); r.Peer != "" {
				harness.Row(m.Name, peer, r.Runs, r.Error, r.Single, r.Batch)
			}
		}
		contests = append(contests, c)
	}
	return contests
}

// A built is a surrogate and its true error.
type built struct {
	*surrogate.Surrogate
	reached float64
}

// builds keeps them for the next instruction set, by model and goal.
var builds = map[string]built{}

// build returns a surrogate whose true error is at most the goal. A
// tolerance is met with room to spare, so a looser one is tried first.
func build(m models.Model, truth harness.Truth, goal float64) built {
	key := fmt.Sprintf("%s %.6g", m.Name, goal)
	for tolerance := 2.2 * goal; builds[key].Surrogate == nil; {
		s := harness.Must(harness.Build(m, fmt.Sprintf("tolerance: %.2g", tolerance), "max_runs: 4000"))
		reached := truth.Error(s)
		if reached <= goal {
			builds[key] = built{s, reached}
		}
		tolerance *= 0.9 * goal / reached
	}
	return builds[key]
}

// A variant is a package with some of the harness's build tags.
type variant struct{ name, tags string }

// measure times a surrogate's package.
func measure(s *surrogate.Surrogate, reached float64, variants ...variant) (results []python.Result) {
	module := harness.NewModule(s)
	defer module.Remove()
	for _, variant := range variants {
		t := module.Time(variant.tags, "Eval", "1024")
		results = append(results, python.Result{Peer: variant.name, Runs: s.Build.Runs(), Error: reached, Single: t[0], Batch: t[1]})
	}
	return results
}

func ratios(contests []contest) {
	harness.Table("Each peer's time over opgen's.", "Model | Tasmanian, single | Tasmanian, batch | Tasmanian over purego, single | "+
		"Horner C, single | Horner C, batch | Vectorised C, batch | OpenTURNS, batch | smolyax, batch")
	columns := make([][]float64, 8)
	for _, c := range contests {
		own, grid, horner := c.finest("opgen"), c.finest("Tasmanian"), c.finest("Horner C")
		row := []float64{
			grid.Single / own.Single, grid.Batch / own.Batch, grid.Single / c.finest("opgen, purego").Single,
			horner.Single / own.Single, horner.Batch / own.Batch, c.finest("Vectorised C").Batch / own.Batch,
			c.finest("OpenTURNS").Batch / own.Batch, c.finest("smolyax").Batch / own.Batch,
		}
		harness.Row(c.model, row)
		for i, ratio := range row {
			if ratio > 0 {
				columns[i] = append(columns[i], ratio)
			}
		}
	}
	means := make([]float64, len(columns))
	for i, column := range columns {
		if column != nil {
			means[i] = stat.GeometricMean(column, nil)
		}
	}
	harness.Row("Geometric mean", means)
}

// decoder compares a whole evaluation with OpenBLAS's time for its matrix products.
func decoder(peers *python.Process, set instructionSet) {
	const terms, rank, outputs = 1000, 120, 1089
	s := surrogatetest.Random(1, surrogatetest.Shape{Inputs: 64, Terms: terms, Rank: rank, Size: outputs})
	own := measure(s, 0, variant{"opgen", set.tags})[0]
	rate, most := float64(s.NumCoefficients()+rank*outputs)/own.Batch, peak.Rate()
	harness.Table(fmt.Sprintf("1,000 terms, %d coefficients and a 120 × 1,089 decoder. opgen's batch does %.1f multiply-adds a nanosecond, "+
		"padding not counted: %.1f%% of the machine's measured peak of %.1f.", s.NumCoefficients(), rate, 100*rate/most, most), "Tool | Single | Batch of 1,024")
	for _, r := range append([]python.Result{own}, peers.Ask(map[string]any{"terms": terms, "rank": rank, "outputs": outputs}, nil)...) {
		harness.Row(r.Peer, r.Single, r.Batch)
	}
}
