//go:build integration

package onnx_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/fit/relu"
	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/internal/target/onnx"
	"github.com/opgen/opgen/internal/testtool"
	"github.com/opgen/opgen/surrogate"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A job is a model for ONNX Runtime to run on some points.
type job struct {
	model       []byte
	in, out     []float64
	description string
}

func runAll(t *testing.T, jobs ...*job) {
	python := testtool.Require(t, "python3")
	if output, err := exec.Command(python, "-c", "import onnxruntime").CombinedOutput(); err != nil {
		testtool.Missing(t, fmt.Errorf("%w: %s", err, output))
	}
	dir, args := t.TempDir(), []string{"testdata/run.py"}
	path := func(i int, extension string) string { return filepath.Join(dir, fmt.Sprint(i, extension)) }
	for i, j := range jobs {
		for extension, data := range map[string][]byte{".onnx": j.model, ".in": must(binary.Append(nil, binary.NativeEndian, j.in))} {
			if err := os.WriteFile(path(i, extension), data, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		args = append(args, path(i, ".onnx"))
	}
	// Warnings count too: they tell of a wrong shape or an unused constant.
	if output, err := exec.Command(python, args...).CombinedOutput(); err != nil || strings.Contains(string(output), "graph.cc") {
		t.Fatalf("%v\n%s", err, output)
	}
	for i, j := range jobs {
		data := must(os.ReadFile(path(i, ".out")))
		j.out, j.description = make([]float64, len(data)/8), string(must(os.ReadFile(path(i, ".txt"))))
		must(binary.Decode(data, binary.NativeEndian, j.out))
	}
}

func network(seed uint64, shape surrogatetest.Shape) *surrogate.Surrogate {
	s := surrogatetest.Random(seed, shape)
	s.Network = must(relu.Construct(s, slices.Repeat([]float64{1e-3}, len(s.Outputs))))
	return s
}

func TestRuntimeAgrees(t *testing.T) {
	const points = 20
	surrogates := []*surrogate.Surrogate{
		network(1, surrogatetest.Shape{Inputs: 50, Terms: 500, Size: 300, Rank: 20}),
		network(2, surrogatetest.Shape{Inputs: 10, Terms: 200, Fields: true, Constant: true, Float32: true}),
		network(3, surrogatetest.Shape{Terms: 1}),
		network(4, surrogatetest.Shape{Signs: true}),
		network(5, surrogatetest.Shape{Outputs: 3, Signs: true}),
	}
	for seed := range uint64(30) {
		surrogates = append(surrogates, network(seed, surrogatetest.AnyShape(seed)))
	}
	var jobs []*job
	for _, s := range surrogates {
		in := surrogatetest.Points(s, 1, points)
		jobs = append(jobs, &job{model: must(onnx.Model(s)), in: in}, &job{model: must(onnx.Dense(s)), in: in})
	}
	if !strings.Contains(string(jobs[0].model), "Gather") {
		t.Error("the widest network has no sparse layer to test")
	}
	runAll(t, jobs...)
	for i, j := range jobs {
		s := surrogates[i/2]
		want := make([]float64, points*s.NumOutputs())
		if err := s.Evaluator().EvalBatch(want, j.in); err != nil {
			t.Fatal(err)
		}
		tolerance := map[surrogate.Precision]float64{surrogate.Float64: 1e-11, surrogate.Float32: 1e-4}[s.Precision]
		if !floats.EqualApprox(j.out, want, tolerance) {
			t.Errorf("model %d is %g from the evaluator", i, floats.Distance(j.out, want, math.Inf(1)))
		}
	}
}

func TestOutOfRangeGivesNaN(t *testing.T) {
	s := network(4, surrogatetest.Shape{Fields: true})
	width, d := s.NumInputs(), s.Inputs[0].Coordinates[0].Distribution
	j := &job{model: must(onnx.Model(s)), in: surrogatetest.Points(s, 1, 7)}
	j.in[1*width], j.in[2*width] = math.Nextafter(d.Lo, -1), d.Hi
	j.in[3*width], j.in[4*width], j.in[5*width] = d.Lo-1e-6, d.Hi+1e-6, math.NaN()
	j.in[6*width+1] += 1000 // a value of the field
	runAll(t, j)
	for i, row := range slices.Collect(slices.Chunk(j.out, s.NumOutputs())) {
		if slices.ContainsFunc(row, func(v float64) bool { return math.IsNaN(v) != (i >= 3) }) {
			t.Errorf("row %d is %v", i, row)
		}
	}
	if want := fmt.Sprintf(`0: "x1" in [%v, %v]`, d.Lo, d.Hi); !strings.Contains(j.description, want) {
		t.Errorf("the description lacks %s:\n%s", want, j.description)
	}
}

func TestNarrowRangeOutgrowsFloat32(t *testing.T) {
	d := surrogate.Distribution{Kind: surrogate.Uniform, Lo: 1e6, Hi: 1e6 + 1}
	s := surrogatetest.Random(5, surrogatetest.Shape{Float32: true})
	s.Inputs[0].Coordinates[0] = surrogate.NewCoordinate(d, d.Map(), 0)
	s.Network = must(relu.Construct(s, []float64{1e-3}))
	j := &job{model: must(onnx.Model(s)), in: surrogatetest.Points(s, 1, 10)}
	runAll(t, j)
	for i, got := range j.out {
		if want := surrogatetest.Naive(s, j.in[i*s.NumInputs():])[0]; !(math.Abs(got-want) < 1e-6) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
