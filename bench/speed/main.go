// Speed times every interface of generated packages, and the commands around
// them, and prints Markdown tables. It runs from the root of the repository.
//
//	go run ./bench/speed
//	go run ./bench/speed --tables calls --models borehole 'tolerance: 1e-4' 'form: relu'
//
// The arguments are lines of opgen.yaml, for the models' surrogates.
package main

import (
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

func main() {
	tables := pflag.StringSlice("tables", []string{"calls", "shapes", "stages", "packages", "commands", "scaling"}, "the tables to print")
	names := pflag.StringSlice("models", harness.Names(models.Standard), "the models to build")
	pflag.Parse()
	for _, table := range *tables {
		switch table {
		case "calls":
			calls(harness.Select(*names), pflag.Args())
		case "shapes":
			shapes()
		case "stages":
			stages()
		case "packages":
			packages()
		case "commands":
			commands()
		case "scaling":
			scaling()
		default:
			log.Fatalf("there is no table %q", table)
		}
	}
}

const callColumns = "Kernels | Eval | Predict | Batch of 1 | 7 | 64 | 4,096 | Jacobian | VectorJacobian | Hessian"

var callNames = []string{"Eval", "Predict", "1", "7", "64", "4096", "Jacobian", "VectorJacobian", "Hessian"}

// timeCalls prints a row for each instruction set.
func timeCalls(label string, s *surrogate.Surrogate, tags string, calls ...string) {
	module := harness.NewModule(s)
	defer module.Remove()
	for i, set := range []string{"best", "avx2", "purego"} {
		harness.Row([]string{label, "", ""}[i], set, module.Time(tags+","+set, calls...))
	}
}

func calls(list []models.Model, settings []string) {
	if len(settings) == 0 {
		settings = []string{"method: interpolate", "max_runs: 1000", "holdout: 0"}
	}
	harness.Table("Nanoseconds a point on one core, with `"+strings.Join(settings, "`, `")+"`. No call allocates.", "Model | "+callColumns)
	for _, m := range list {
		s := harness.Must(harness.Build(m, settings...))
		timeCalls(fmt.Sprintf("%s: %d terms, error %.1e", m.Name, s.NumTerms(), harness.NewTruth(m).Error(s)), s, "", callNames...)
	}
}

// example returns the surrogate of a committed package.
func example(name string) *surrogate.Surrogate {
	return harness.Must(surrogate.ReadLock(filepath.Join("generated", name, "opgen.lock")))
}

func random(shape surrogatetest.Shape) *surrogate.Surrogate { return surrogatetest.Random(1, shape) }

var decoderShape = surrogatetest.Shape{Inputs: 64, Terms: 1000, Rank: 120, Size: 1089}

func shapes() {
	harness.Table("The same, for the ReLU example and for random polynomials of inputs × terms × outputs.", "Surrogate | "+callColumns)
	timeCalls("8 × 200 × 1", random(surrogatetest.Shape{Inputs: 8, Terms: 200}), "", callNames...)
	for _, precision := range []surrogate.Precision{surrogate.Float64, surrogate.Float32} {
		narrow, decoder, wing := precision == surrogate.Float32, decoderShape, example("wingrelu")
		decoder.Float32 = narrow
		for _, stage := range wing.Stages {
			if network, ok := stage.(*surrogate.NetworkStage); ok {
				network.Float32 = narrow
			}
		}
		all := []*surrogate.Surrogate{random(surrogatetest.Shape{Inputs: 100, Terms: 1000, Float32: narrow}), random(decoder), wing}
		for i, label := range []string{"100 × 1,000 × 1", "64 × 1,000 × 1,089", "wingrelu"} {
			timeCalls(fmt.Sprint(label, ", ", precision), all[i], "", callNames...)
		}
	}
}

func stages() {
	harness.Table("The same, for the examples that map fields to fields.", "Example | Kernels | Encode | Core | Decode | Eval | Batch of 7 | 64 | 4,096 | VectorJacobian | Hessian")
	for _, name := range []string{"torusfield", "polygon"} {
		timeCalls(name, example(name), "stages", slices.Concat([]string{"Encode", "Core", "Decode", "Eval"}, callNames[3:6], callNames[7:])...)
	}
}
