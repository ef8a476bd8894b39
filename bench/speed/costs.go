package main

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/emit"
	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/internal/table"
	"github.com/opgen/opgen/surrogate"
)

// cost returns the least milliseconds of some calls of f, and the megabytes that one allocates.
func cost(calls int, f func()) (milliseconds, megabytes float64) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	milliseconds = math.Inf(1)
	for range calls {
		start := time.Now()
		f()
		milliseconds = min(milliseconds, 1e3*time.Since(start).Seconds())
	}
	runtime.ReadMemStats(&after)
	return milliseconds, float64(after.TotalAlloc-before.TotalAlloc) / 1e6 / float64(calls)
}

// wall returns the least milliseconds of some runs of a program.
func wall(runs int, m harness.Module, program string, arguments ...string) float64 {
	milliseconds, _ := cost(runs, func() { m.Run(program, arguments...) })
	return milliseconds
}

// These programs differ in one call of the package, which fails only after it has set up.
const (
	idleProgram  = "package main\n\nimport \"fmt\"\n\nfunc main() { fmt.Print() }\n"
	firstProgram = `package main

import "bench/timed"

func main() { timed.EvalBatch(make([]float64, 2*timed.NumOutputs), make([]float64, 2*timed.NumInputs)) }
`
)

func packages() {
	harness.Table("What a package adds to a program. Start-up lasts until a first batch has set up its tables.",
		"Package | Source, kB | Compile, ms | Binary, kB | Start-up, ms")
	measure := func(name string, s *surrogate.Surrogate) {
		source := 0
		for _, content := range harness.Must(emit.Package(s)) {
			source += len(content)
		}
		m := harness.NewModule(s)
		defer m.Remove()
		m.Write("idle/main.go", []byte(idleProgram))
		m.Write("first/main.go", []byte(firstProgram))
		compile := wall(1, m, "go", "build", "./timed")
		m.Run("go", "build", "-o", "bin/", "./idle", "./first")
		idle, first := filepath.Join(m.Dir, "bin", "idle"), filepath.Join(m.Dir, "bin", "first")
		size := harness.Must(os.Stat(first)).Size() - harness.Must(os.Stat(idle)).Size()
		harness.Row(name, float64(source)/1e3, compile, float64(size)/1e3, wall(50, m, first)-wall(50, m, idle))
	}
	for _, name := range []string{"borehole", "wingrelu", "torusfield", "polygon"} {
		measure(name, example(name))
	}
	measure("64 × 1,000 × 1,089", random(decoderShape))
	measure("1,000 × 100,000 × 1", random(surrogatetest.Shape{Inputs: 1000, Terms: 100_000}))
}

func commands() {
	harness.Table("The commands, from start to exit.", "Command | ms")
	s := example("borehole")
	m := harness.NewModule(s)
	defer m.Remove()
	opgen := filepath.Join(m.Dir, "opgen")
	harness.Module{Dir: "."}.Run("go", "build", "-o", opgen, "./cmd/opgen")

	m.Run(opgen, "init", "scaffold")
	m.Run(opgen, "generate", "scaffold")
	harness.Check(os.CopyFS(filepath.Join(m.Dir, "field"), os.DirFS("generated/torusfield")))
	harness.Row("`generate` with nothing to do, Go model", wall(5, m, opgen, "generate", "scaffold"))
	harness.Row("`generate` with nothing to do, torusfield", wall(5, m, opgen, "generate", "field"))

	var text bytes.Buffer
	var names []string
	for _, in := range s.Inputs {
		names = append(names, in.Name)
	}
	rows := table.NewWriter(&text, names)
	for point := range slices.Chunk(surrogatetest.Points(s, 1, 1_000_000), len(names)) {
		harness.Check(rows.Write(point))
	}
	harness.Check(rows.Flush())
	m.Write("points.csv", text.Bytes())
	m.Write("well/opgen.lock", harness.Must(s.Lock()))
	harness.Row("`eval` of borehole on a million rows of full-precision CSV", wall(2, m, opgen, "eval", "well", "points.csv"))
}

func scaling() {
	harness.Table("Costs with ten times the terms, inputs or outputs, relative to those with one. "+
		"Memory is all that is allocated: in emitting, and in setting up and evaluating a batch.",
		"Shape | Emit time | Emit memory | Eval time | Batch time | Evaluation memory")
	type shape = surrogatetest.Shape
	for _, pair := range []struct {
		label    string
		from, to shape
	}{
		{"1,000 to 10,000 terms", shape{Inputs: 100, Terms: 1000}, shape{Inputs: 100, Terms: 10_000}},
		{"10,000 to 100,000 terms", shape{Inputs: 100, Terms: 10_000}, shape{Inputs: 100, Terms: 100_000}},
		{"100 to 1,000 inputs", shape{Inputs: 100, Terms: 2000}, shape{Inputs: 1000, Terms: 2000}},
		{"500 to 5,000 outputs", shape{Inputs: 32, Terms: 500, Rank: 20, Size: 500}, shape{Inputs: 32, Terms: 500, Rank: 20, Size: 5000}},
	} {
		ratios := costs(random(pair.to))
		for i, base := range costs(random(pair.from)) {
			ratios[i] /= base
		}
		harness.Row(pair.label, ratios)
	}
}

func costs(s *surrogate.Surrogate) []float64 {
	const rows = 64
	m := harness.NewModule(s)
	defer m.Remove()
	emitTime, emitMemory := cost(3, func() { harness.Must(emit.Package(s)) })
	in, out := surrogatetest.Points(s, 1, rows), make([]float64, rows*s.NumOutputs())
	_, memory := cost(1, func() { harness.Check(s.Evaluator().EvalBatch(out, in)) })
	return slices.Concat([]float64{emitTime, emitMemory}, m.Time("", "Eval", "64"), []float64{memory})
}
