//go:build linux || darwin

package vector

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/opgen/opgen/internal/program"
	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/runtime"
)

// An example is a program, some rows, and what each must give.
type example struct {
	*program.Program
	rows   [][]float64
	answer func(row []float64) (want, tolerance []float64)
}

// interpreted expects the interpreter's results. Both may err by the bound.
func interpreted(t *testing.T, p *program.Program) example {
	rows := randomRows(p, 160)
	bounds := program.Analyse(p, rows[:8]).Bounds
	return example{p, rows, func(row []float64) (want, tolerance []float64) {
		want, err := p.Run(row)
		if err != nil {
			t.Fatal(err)
		}
		for i, b := range bounds {
			tolerance = append(tolerance, min(2*b.At(want[i]), 1e-10))
		}
		return want, tolerance
	}}
}

// elementaryExample holds Log and Exp to their bound, at all scales.
func elementaryExample() example {
	p, random := elementary(), rand.New(rand.NewPCG(3, 4))
	rows := randomRows(p, 40_000)
	for i, row := range rows[2:] {
		scale := []float64{1, 1e-2, 1e-3}[i%3]
		row[0], row[1] = math.Exp(1400*scale*(random.Float64()-0.5)), scale*row[1]
	}
	for i, x := range []float64{1, math.Sqrt2, math.Nextafter(math.Sqrt2, 0), math.Nextafter(1, 0)} {
		rows[2+i] = []float64{x, float64(i) * math.Ln2 / 2}
	}
	return example{p, rows, func(row []float64) (want, tolerance []float64) {
		const unit = program.ElementaryRoundings * 0x1p-53
		log, exp := math.Log(row[0]), math.Exp(row[1])
		return []float64{log, exp}, []float64{unit * (1 + math.Abs(log)), unit * (1 + math.Abs(row[1])) * exp}
	}}
}

// examples returns the edge cases, and so many random programs and surrogates.
func examples(t *testing.T, n int) []example {
	var b program.Builder
	b.Check(b.Argument("in", 1), []program.Range{{Min: math.Copysign(0, -1), Max: 1}})
	all := []example{
		elementaryExample(),
		interpreted(t, program.Unroll(b.Program(b.Literal(3, 1)))),
		interpreted(t, randomProgram(1, 1, 1, 30)),
		interpreted(t, randomProgram(2, 130, 40, 100)),
		interpreted(t, randomProgram(3, 5, 3, 1000)),
	}
	for seed := range uint64(n) {
		random := rand.New(rand.NewPCG(seed, 2))
		size := func(most int) int { return 1 + random.IntN(1+random.IntN(most)) }
		s := surrogatetest.Random(seed, surrogatetest.Shape{Inputs: size(12), Terms: size(100), Outputs: size(3), Maps: true, Links: true, Layers: int(seed % 3)})
		all = append(all, interpreted(t, randomProgram(seed, size(130), size(40), size(400))), interpreted(t, program.Unroll(program.Nest(s.Program()))))
	}
	return all
}

// A module holds a package for each example, and the driver.
type module struct {
	*testing.T
	dir      string
	examples []example
}

func newModule(t *testing.T, examples []example) module {
	m := module{t, t.TempDir(), examples}
	driver, err := os.ReadFile("testdata/driver.go")
	m.check(err)
	m.write("driver.go", driver)
	m.write("go.mod", []byte("module m\n\ngo 1.22\n"))
	var imports, subjects string
	for i, e := range examples {
		pkg := fmt.Sprint("p", i)
		for name, text := range Files(e.Program, pkg, "made_") {
			m.write(pkg+"/made_"+name, text)
		}
		rest := fmt.Appendf(nil, `package %s
			const NumInputs, NumOutputs = %d, %d
			var hasAVX2, hasAVX512 bool
			func Rows(set string, out, in []float64) int {
				hasAVX2, hasAVX512 = set != "none", set == "avx512"
				return vectorRows(out, in)
			}
		`, pkg, e.Size(0), e.Size(e.Result))
		for _, op := range e.Ops {
			if op.Kind == program.Constant && op.Name != "" {
				rest = fmt.Appendf(rest, "const %s = %v\n", op.Name, op.Numbers[0])
			}
		}
		m.write(pkg+"/rest.go", rest)

		var outside [][]float64
		for _, r := range inputRanges(e.Program) {
			beyond := []float64{math.Nextafter(r.Min, math.Inf(-1)), math.Nextafter(r.Max, math.Inf(1))}
			outside = append(outside, slices.DeleteFunc(beyond, func(x float64) bool { return math.IsInf(x, 0) }))
		}
		job, err := json.Marshal(map[string]any{"In": slices.Concat(e.rows...), "Outside": outside})
		m.check(err)
		m.write(pkg+"/job.json", job)
		imports += fmt.Sprintf("import \"m/%s\"\n", pkg)
		subjects += fmt.Sprintf("{%q, %[1]s.NumInputs, %[1]s.NumOutputs, %[1]s.Rows},\n", pkg)
	}
	m.write("subjects.go", fmt.Appendf(nil, "package main\n%svar subjects = []subject{\n%s}\n", imports, subjects))
	return m
}

func (m module) check(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m module) write(name string, text []byte) {
	path := filepath.Join(m.dir, name)
	m.check(os.MkdirAll(filepath.Dir(path), 0o777))
	m.check(os.WriteFile(path, text, 0o666))
}

// run returns what a command prints. It may begin with settings of the environment.
func (m module) run(words ...string) []byte {
	m.Helper()
	var messages bytes.Buffer
	command := exec.Command("env", words...)
	command.Dir, command.Stderr = m.dir, &messages
	text, err := command.Output()
	if err != nil {
		m.Fatalf("%s: %v\n%s%.3000s", strings.Join(words, " "), err, text, &messages)
	}
	return text
}

// compare runs the driver, and holds its results against the answers.
func (m module) compare(command ...string) {
	var results map[string][]float64
	m.check(json.Unmarshal(m.run(command...), &results))
	for i, e := range m.examples {
		got := results[fmt.Sprint("p", i)]
		for _, row := range e.rows {
			want, tolerance := e.answer(row)
			for j := range want {
				if !(math.Abs(got[j]-want[j]) <= tolerance[j]) {
					m.Fatalf("%v: example %d gives %v for value %d at %v, want %v ± %v", command, i, got[j], j, row, want[j], tolerance[j])
				}
			}
			got = got[len(want):]
		}
	}
}

// compareNative does that on each instruction set that this machine has.
func (m module) compareNative() {
	sets := map[string][]string{"avx512": {"avx512", "avx2"}, "avx2": {"avx2"}, "neon": {"neon"}}[runtime.InstructionSet()]
	if sets == nil {
		m.Skip("no vector instructions")
	}
	m.run("go", "build", "-o", "driver", ".")
	for _, set := range sets {
		m.compare("./driver", set)
	}
}

func TestAgreesWithInterpreter(t *testing.T) { newModule(t, examples(t, 2)).compareNative() }
