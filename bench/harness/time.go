package harness

import (
	_ "embed"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/opgen/opgen/emit"
	"github.com/opgen/opgen/surrogate"
	"github.com/opgen/opgen/surrogate/surrogatetest"
)

//go:embed testdata/timer.go
var timerSource []byte

// A Module is a temporary Go module that holds a generated package, in the
// folder timed, and a program that times it.
type Module struct{ Dir string }

// NewModule emits a surrogate into a module of its own.
func NewModule(s *surrogate.Surrogate) Module {
	m := Module{Must(os.MkdirTemp("", "opgen-bench"))}
	named := *s
	named.Package = "timed"
	for name, content := range Must(emit.Package(&named)) {
		m.Write(filepath.Join("timed", name), content)
	}
	rows := min(4096, max(256, 4_500_000/s.NumInputs()))
	m.Write("points", Must(binary.Append(nil, binary.NativeEndian, surrogatetest.Points(s, 1, rows))))
	m.Write("go.mod", []byte("module bench\n\ngo 1.22\n"))
	m.Write("main.go", timerSource)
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
	command.Dir, command.Stderr = m.Dir, os.Stderr
	return string(Must(command.Output()))
}

// Time returns the nanoseconds a point of each call on one core: "Eval",
// "Jacobian", or a number of rows for EvalBatch. It fails if a call allocates.
func (m Module) Time(tags string, calls ...string) (times []float64) {
	for word := range strings.FieldsSeq(m.Run("go", append([]string{"run", "-tags", tags, "."}, calls...)...)) {
		var t float64
		Must(fmt.Sscan(word, &t))
		times = append(times, t)
	}
	return times
}

// Remove deletes the module.
func (m Module) Remove() { Check(os.RemoveAll(m.Dir)) }
