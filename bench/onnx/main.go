// Onnx times generated ReLU packages beside ONNX Runtime on the same networks,
// and beside the packages of the polynomials that they emulate, on one core.
//
//	go run ./bench/onnx
//
// It needs a python3 on the PATH that has onnxruntime.
package main

import (
	_ "embed"
	"encoding/binary"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/builder/compress"
	"github.com/opgen/opgen/builder/fit"
	"github.com/opgen/opgen/builder/interpolate"
	"github.com/opgen/opgen/builder/relu"
	"github.com/opgen/opgen/emit"
	"github.com/opgen/opgen/emit/onnx"
	"github.com/opgen/opgen/surrogate"
	"github.com/opgen/opgen/surrogate/surrogatetest"
)

const (
	allowance = 1e-4
	batch     = 1024
)

var (
	//go:embed timing.py
	pythonTiming []byte
	//go:embed testdata/timing.go
	goTiming []byte
)

func main() {
	names := pflag.StringSlice("models", []string{"rational", "torus"}, "the models to interpolate")
	pflag.Parse()
	fmt.Println("Nanoseconds a point, single / batch. The last two columns are ONNX Runtime's times over the package's.")
	fmt.Println()
	fmt.Println("| Model | Runs | Precision | Size | Depth | Polynomial | Network | ORT dense | ORT default | Dense ratio | Best ratio |")
	fmt.Println("|---|---|---|---|---|---|---|---|---|---|---|")
	for _, model := range models.Standard {
		if !slices.Contains(*names, model.Name) {
			continue
		}
		for _, runs := range []int{200, 1000} {
			polynomial := interpolant(model, runs)
			for _, polynomial.Precision = range []surrogate.Precision{surrogate.Float64, surrogate.Float32} {
				network := polynomial
				network.Network = must(relu.Construct(&network, []float64{allowance}))
				t := compare(&polynomial, &network)
				fmt.Printf("| %s | %d | %s | %d | %d |", model.Name, runs, network.Precision, network.Network.Size(), network.Network.Depth())
				for _, each := range t {
					fmt.Printf(" %.0f / %.0f |", each.single, each.batch)
				}
				own, dense, sparse := t[1], t[2], t[3]
				fmt.Printf(" %.1f / %.1f | %.1f / %.1f |\n", dense.single/own.single, dense.batch/own.batch,
					min(dense.single, sparse.single)/own.single, min(dense.batch, sparse.batch)/own.batch)
			}
		}
	}
}

// interpolant returns the model's interpolant, without what lies far below the allowance.
func interpolant(model models.Model, runs int) surrogate.Surrogate {
	method := interpolate.New(fit.Problem{Distributions: model.Inputs, Blocks: []int{model.Outputs}})
	for runs > 0 {
		points := method.Propose(1)
		if points = points[:min(len(points), runs)]; len(points) == 0 {
			break
		}
		check(method.Accept(points, must(model.Values(points))))
		runs -= len(points)
	}
	result := method.Fit()
	block := compress.Block(result.Blocks[0], result.Coordinates, allowance/10)
	return surrogate.Surrogate{
		Package: "timed",
		Inputs:  []surrogate.Input{{Label: surrogate.Label{Name: "x"}, Count: len(model.Inputs), Coordinates: result.Coordinates}},
		Outputs: []surrogate.Output{{Label: surrogate.Label{Name: "y"}, Count: model.Outputs, Polynomial: block.Polynomial, Decoder: block.Decoder}},
	}
}

// A timing is in nanoseconds a point.
type timing struct{ single, batch float64 }

// compare times the two packages, and then the network's dense and default ONNX models.
func compare(polynomial, network *surrogate.Surrogate) (timings []timing) {
	dir := must(os.MkdirTemp("", "opgen-onnx"))
	defer os.RemoveAll(dir)
	write := func(name string, content []byte) {
		path := filepath.Join(dir, name)
		check(os.MkdirAll(filepath.Dir(path), 0o777))
		check(os.WriteFile(path, content, 0o666))
	}
	run := func(program string, arguments ...string) {
		command := exec.Command(program, arguments...)
		command.Dir, command.Stderr = dir, os.Stderr
		for line := range strings.Lines(string(must(command.Output()))) {
			var t timing
			must(fmt.Sscan(line, &t.single, &t.batch))
			timings = append(timings, t)
		}
	}

	write("points", must(binary.Append(nil, binary.NativeEndian, surrogatetest.Points(network, 1, batch))))
	write("go.mod", []byte("module bench\n\ngo 1.22\n"))
	write("main.go", goTiming)
	for _, s := range []*surrogate.Surrogate{polynomial, network} {
		check(os.RemoveAll(filepath.Join(dir, s.Package)))
		for name, content := range must(emit.Package(s)) {
			write(filepath.Join(s.Package, name), content)
		}
		run("go", "run", ".", "points")
	}

	write("timing.py", pythonTiming)
	write("idle.onnx", must(onnx.Dense(surrogatetest.Random(1, surrogatetest.Shape{Inputs: 1, Layers: 1}))))
	write("dense.onnx", must(onnx.Dense(network)))
	write("default.onnx", must(onnx.Model(network)))
	run("python3", "timing.py", "idle.onnx", "points", "dense.onnx", "default.onnx")
	return timings
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
