package main

import (
	"embed"
	"encoding/binary"
	"encoding/json"
	"io"
	"maps"
	"math"
	"os"
	"os/exec"
	"slices"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/surrogate"
)

//go:embed *.py
var scripts embed.FS

// A python is the process that runs the peers. It reads a line of JSON and then
// raw numbers, and writes lines of JSON.
type python struct {
	command *exec.Cmd
	to      io.WriteCloser
	from    *json.Decoder
}

func startPython(program string, set instructionSet) *python {
	command := exec.Command(program, "peers.py")
	command.Dir, command.Stderr = harness.Must(os.MkdirTemp("", "opgen-peers")), os.Stderr
	command.Env = append(os.Environ(), "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1", "OPENTURNS_NUM_THREADS=1")
	command.Env = append(command.Env, set.environment...)
	harness.Check(os.CopyFS(command.Dir, scripts))
	p := &python{command, harness.Must(command.StdinPipe()), json.NewDecoder(harness.Must(command.StdoutPipe()))}
	harness.Check(command.Start())
	return p
}

func (p *python) stop() {
	harness.Check(p.to.Close())
	harness.Check(p.command.Wait())
	harness.Check(os.RemoveAll(p.command.Dir))
}

// ask sends a problem, and runs the model for the peers until they answer.
func (p *python) ask(problem map[string]any, run func([][]float64) [][]float64, arrays ...[][]float64) []result {
	harness.Check(json.NewEncoder(p.to).Encode(problem))
	for {
		for _, rows := range arrays {
			harness.Check(binary.Write(p.to, binary.NativeEndian, slices.Concat(rows...)))
		}
		var message struct {
			Run     [][]float64
			Results []result
		}
		if harness.Check(p.from.Decode(&message)); message.Run == nil {
			return message.Results
		}
		arrays = [][][]float64{run(message.Run)}
	}
}

// pose returns the peers' results for a question on a model. They get it on the
// cube [−1, 1]ᵈ, which spares them the scaling of inputs that opgen's times include.
func (p *python) pose(m models.Model, truth harness.Truth, question map[string]any) []result {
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
	return p.ask(question, run, mapped(truth.Points, surrogate.Map.Apply), truth.Values)
}
