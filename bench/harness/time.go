package harness

import (
	"embed"
	"encoding/binary"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/opgen/opgen/emit"
	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

//go:embed testdata
var timer embed.FS

// A Module is a temporary Go module that holds a generated package, in the
// folder timed, and a program that times it.
type Module struct{ Dir string }

// NewModule emits a surrogate into a module of its own.
func NewModule(s *surrogate.Surrogate) Module {
	m := Module{Must(os.MkdirTemp("", "opgen-bench"))}
	Check(os.CopyFS(m.Dir, Must(fs.Sub(timer, "testdata"))))
	named := *s
	named.Package = "timed"
	for name, content := range Must(emit.Package(&named)) {
		m.Write(filepath.Join("timed", name), content)
	}
	rows := min(4096, max(256, 4_500_000/s.NumInputs()))
	m.Write("points", Must(binary.Append(nil, binary.NativeEndian, surrogatetest.Points(s, 1, rows))))
	m.Write("go.mod", []byte("module bench\n\ngo 1.22\n"))
	return m
}

// Write adds a file to the module.
func (m Module) Write(name string, content []byte) {
	path := filepath.Join(m.Dir, name)
	Check(os.MkdirAll(filepath.Dir(path), 0o777))
	Check(os.WriteFile(path, content, 0o666))
}

// Run runs a program in the module, and returns what it printed.
func (m Module) Run(program string, arguments ...string) string {
	command := exec.Command(program, arguments...)
	var messages strings.Builder
	command.Dir, command.Stderr = m.Dir, &messages
	text, err := command.Output()
	if err != nil {
		log.Fatalf("%s: %v\n%s", program, err, &messages)
	}
	return string(text)
}

// Time returns the nanoseconds a point of each call on one core: a function's
// name, or a number of rows for EvalBatch. It fails if a call allocates. Beside
// purego, the tags are avx2, which turns AVX-512 off, and stages, which a
// package needs for Encode, Core and Decode.
func (m Module) Time(tags string, calls ...string) []float64 {
	return Numbers(m.Run("go", append([]string{"run", "-tags", tags, "."}, calls...)...))
}

// Numbers returns those that a program printed.
func Numbers(text string) (numbers []float64) {
	for word := range strings.FieldsSeq(text) {
		numbers = append(numbers, Must(strconv.ParseFloat(word, 64)))
	}
	return numbers
}

// Remove deletes the module.
func (m Module) Remove() { Check(os.RemoveAll(m.Dir)) }
