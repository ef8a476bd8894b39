// Driver runs vectorRows of each package on the rows in its file, and prints
// the results. It fails if any other batch of those rows disagrees with them.
package main

import (
	"encoding/json"
	"log"
	"math"
	"os"
	"slices"
	"syscall"
	"testing"
	"unsafe"
)

// A subject is a package. Its rows takes the name of an instruction set.
type subject struct {
	name            string
	inputs, outputs int
	rows            func(set string, out, in []float64) int
}

// A job is rows that pass, and for each column the values that must not.
type job struct {
	In      []float64
	Outside [][]float64
}

const (
	block     = 4 // the shortest
	longest   = 70
	untouched = 12345.0
)

func main() {
	results := map[string][]float64{}
	for _, s := range subjects {
		var j job
		text, err := os.ReadFile(s.name + "/job.json")
		check(err)
		check(json.Unmarshal(text, &j))
		log.SetPrefix(s.name + ": ")
		results[s.name] = s.test(os.Args[1], j)
	}
	check(json.NewEncoder(os.Stdout).Encode(results))
}

func (s subject) test(set string, j job) []float64 {
	rows := len(j.In) / s.inputs
	want := make([]float64, rows*s.outputs)
	if done := s.rows(set, want, j.In); done != rows {
		log.Fatalf("did %d of %d rows", done, rows)
	}
	if testing.AllocsPerRun(1, func() { s.rows(set, want, j.In) }) > 0 {
		log.Fatal("allocates")
	}
	// expect runs a batch, of which the whole blocks among some rows must be done.
	expect := func(out, in []float64, good int) {
		for i := range out {
			out[i] = untouched
		}
		done := s.rows(set, out, in)
		n := done * s.outputs
		if done != good-good%block || !slices.Equal(out[:n], want[:n]) || slices.ContainsFunc(out[n:], func(x float64) bool { return x != untouched }) {
			log.Fatalf("of %d rows, of which %d pass, did %d and wrote %v", len(in)/s.inputs, good, done, out)
		}
	}

	ins, outs := guarded(longest*s.inputs), guarded(longest*s.outputs)
	for n := range longest + 1 {
		in, out := ins[:n*s.inputs], outs[:n*s.outputs]
		copy(in, j.In)
		expect(out, in, n)
		in, out = ins[len(ins)-len(in):], outs[len(outs)-len(out):]
		copy(in, j.In)
		expect(out, in, n)
	}

	const some = 2*16 + block + 1
	in, out := slices.Clone(j.In[:some*s.inputs]), make([]float64, some*s.outputs)
	for i, good := range in {
		for _, in[i] = range append([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}, j.Outside[i%s.inputs]...) {
			expect(out, in, i/s.inputs)
		}
		in[i] = good
	}
	// This row lies in a later call of the assembly, if there are several.
	j.In[len(j.In)-1] = math.NaN()
	expect(slices.Clone(want), j.In, rows-1)
	return want
}

// guarded returns room for at least n numbers, between pages that fault.
func guarded(n int) []float64 {
	page := os.Getpagesize()
	size := (8*n/page + 1) * page
	memory, err := syscall.Mmap(-1, 0, size+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	check(err)
	check(syscall.Mprotect(memory[page:page+size], syscall.PROT_READ|syscall.PROT_WRITE))
	return unsafe.Slice((*float64)(unsafe.Pointer(&memory[page])), size/8)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
