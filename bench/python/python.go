// Package python poses the benchmark models to other tools, in a Python process.
package python

import (
	"embed"
	"encoding/binary"
	"encoding/json"
	"io"
	"io/fs"
	"log"
	"maps"
	"math"
	"os"
	"os/exec"
	"slices"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/surrogate"
)

//go:embed common.py
var common embed.FS

// Program is the Python that has the peers, where a benchmark is told no other.
const Program = "/opt/opgen-peers/bin/python3"

// A Result is a surrogate with its nanoseconds a point. Zero means not measured.
type Result struct {
	Peer                 string
	Runs                 int
	Error, Single, Batch float64
}

// A Process runs the peers. It reads a line of JSON and then raw numbers, and
// writes lines of JSON.
type Process struct {
	command *exec.Cmd
	to      io.WriteCloser
	from    *json.Decoder
}

// Start runs one of the scripts, on one thread. They may import common.py.
func Start(program string, scripts fs.FS, script string, environment ...string) *Process {
	if _, err := exec.LookPath(program); err != nil {
		log.Fatalf("the peers need a Python, which bench/peers/main.go says how to install: %v", err)
	}
	command := exec.Command(program, script)
	command.Dir, command.Stderr = harness.Must(os.MkdirTemp("", "opgen-peers")), os.Stderr
	command.Env = append(os.Environ(), "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1", "OPENTURNS_NUM_THREADS=1")
	command.Env = append(command.Env, environment...)
	harness.Check(os.CopyFS(command.Dir, common))
	harness.Check(os.CopyFS(command.Dir, scripts))
	p := &Process{command, harness.Must(command.StdinPipe()), json.NewDecoder(harness.Must(command.StdoutPipe()))}
	harness.Check(command.Start())
	return p
}

// Stop ends the process.
func (p *Process) Stop() {
	harness.Check(p.to.Close())
	harness.Check(p.command.Wait())
	harness.Check(os.RemoveAll(p.command.Dir))
}

// Ask sends a problem, and runs the model for the peers until they answer.
func (p *Process) Ask(problem map[string]any, run func([][]float64) [][]float64, arrays ...[][]float64) []Result {
	harness.Check(json.NewEncoder(p.to).Encode(problem))
	for {
		for _, rows := range arrays {
			harness.Check(binary.Write(p.to, binary.NativeEndian, slices.Concat(rows...)))
		}
		var message struct {
			Run     [][]float64
			Results []Result
		}
		if harness.Check(p.from.Decode(&message)); message.Run == nil {
			return message.Results
		}
		arrays = [][][]float64{run(message.Run)}
	}
}

// Pose returns the peers' results for a question on a model. They get it on the
// cube [−1, 1]ᵈ, which spares them the scaling of inputs that opgen's times include.
func (p *Process) Pose(m models.Model, truth harness.Truth, question map[string]any) []Result {
	mapped := func(points [][]float64, f func(surrogate.Map, float64) float64) (to [][]float64) {
		for _, point := range points {
			point = slices.Clone(point)
			for j, d := range m.Inputs {
				point[j] = f(d.Map(), point[j])
			}
			to = append(to, point)
		}
		return to
	}
	// A Gauss–Hermite node may lie outside the cube, and must not be clamped to it.
	invert := func(m surrogate.Map, y float64) float64 {
		if m.Log {
			return math.Exp(m.Centre + y/m.Scale)
		}
		return m.Centre + y/m.Scale
	}
	run := func(points [][]float64) [][]float64 { return harness.Must(m.Values(mapped(points, invert))) }
	maps.Copy(question, map[string]any{"name": m.Name, "inputs": len(m.Inputs), "outputs": m.Outputs, "tests": len(truth.Points)})
	return p.Ask(question, run, mapped(truth.Points, surrogate.Map.Apply), truth.Values)
}
