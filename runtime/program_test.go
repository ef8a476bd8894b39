package runtime_test

import (
	"errors"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/opgen/opgen/internal/program"
	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/internal/target/tables"
	"github.com/opgen/opgen/runtime"
	"github.com/opgen/opgen/surrogate"
)

// onEachSet runs a test or benchmark with each instruction set.
func onEachSet[T interface{ Run(string, func(T)) bool }](t T, f func(T)) {
	for _, name := range runtime.InstructionSets() {
		t.Run(name, func(t T) {
			defer runtime.Use(name)()
			f(t)
		})
	}
}

// rounding bounds the error of a random surrogate, whose values are of order 1.
func rounding(s *surrogate.Surrogate) float64 {
	if s.Summary().Precision != surrogate.Float64 {
		return 2e-5
	}
	return 1e-13
}

// agree fails unless got is within tolerance of want, relative to its largest value or 1.
func agree(t *testing.T, got, want []float64, tolerance float64, what ...any) {
	t.Helper()
	scale := 1.0
	for _, v := range want {
		scale = max(scale, math.Abs(v))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance*scale) {
			t.Fatalf("%+v: value %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}

// guarded returns n NaNs, and a check that nothing was written after them.
func guarded(t *testing.T, n int) ([]float64, func()) {
	all := slices.Repeat([]float64{math.NaN()}, n+64)
	return all[:n], func() {
		if slices.ContainsFunc(all[n:], func(v float64) bool { return !math.IsNaN(v) }) {
			t.Fatal("wrote past the end")
		}
	}
}

func naiveBatch(s *surrogate.Surrogate, in []float64) (out []float64) {
	for point := range slices.Chunk(in, s.NumInputs()) {
		out = append(out, surrogatetest.Naive(s, point)...)
	}
	return out
}

func TestAgreesWithDefinition(t *testing.T) {
	for seed := range uint64(60) {
		shape := surrogatetest.AnyShape(seed)
		s := surrogatetest.Random(seed, shape)
		in := surrogatetest.Points(s, seed, 100)
		want := naiveBatch(s, in)
		onEachSet(t, func(t *testing.T) {
			e := s.Evaluator()
			// Each seed takes every fourth size.
			for n := int(seed % 4); n <= 100; n += 4 {
				got, intact := guarded(t, n*s.NumOutputs())
				if err := e.EvalBatch(got, in[:n*s.NumInputs()]); err != nil {
					t.Fatal(err)
				}
				agree(t, got, want[:len(got)], rounding(s), seed, shape, n)
				intact()
			}
		})
	}
}

// These cross the limits on one call of each kernel.
func TestLargeShapes(t *testing.T) {
	for _, shape := range []surrogatetest.Shape{
		{Inputs: 300, Terms: 36000},
		{Inputs: 30, Terms: 40000},
		{Inputs: 30, Terms: 4000, Float32: true},
		{Inputs: 10, Terms: 5000, Size: 2},
		{Inputs: 10, Terms: 700, Size: 1700, Rank: 250},
		{Inputs: 10, Terms: 700, Size: 1700, Rank: 250, Float32: true},
		{Inputs: 10, Terms: 30000, Layers: 3},
	} {
		s := surrogatetest.Random(1, shape)
		two := surrogatetest.Points(s, 1, 2)
		in, want := slices.Repeat(two, 17), slices.Repeat(naiveBatch(s, two), 17)
		onEachSet(t, func(t *testing.T) {
			got := make([]float64, len(want))
			must(t, s.Evaluator().EvalBatch(got, in))
			agree(t, got, want, 10*rounding(s), shape)
		})
	}
}

// Long vectors cross the limits on moves and elementwise kernels, in lanes and outside.
func TestLongVectors(t *testing.T) {
	const n = 70001
	var b program.Builder
	x := b.Gather(b.Argument("in", 2), slices.Repeat([]int32{0, 1}, n)[:n])
	sum := b.Scatter(b.Apply(program.Exp, x), make([]int32, n), 1)
	p := b.Program(b.Concat(sum, b.Apply(program.Sqrt, b.Gather(sum, make([]int32, n)))))
	want, err := p.Run([]float64{0.5, -1})
	must(t, err)
	onEachSet(t, func(t *testing.T) {
		got := make([]float64, 33*len(want))
		must(t, tables.Compile(p).EvalBatch(got, slices.Repeat([]float64{0.5, -1}, 33)))
		agree(t, got, slices.Repeat(want, 33), 1e-11)
	})
}

func TestConcurrentCallsGiveTheSameBits(t *testing.T) {
	s := surrogatetest.Random(1, surrogatetest.Shape{Outputs: 2, Maps: true, Links: true, Fields: true})
	in := surrogatetest.Points(s, 1, 35)
	run := func(e surrogate.Evaluator) []float64 {
		out, gradient := make([]float64, 35*s.NumOutputs()), make([]float64, s.NumInputs())
		if err := errors.Join(e.EvalBatch(out, in), e.VectorJacobian(gradient, out[:s.NumOutputs()], in[:len(gradient)])); err != nil {
			t.Error(err)
		}
		return append(out, gradient...)
	}
	want, shared := run(s.Evaluator()), s.Evaluator()
	var group sync.WaitGroup
	for range 32 {
		group.Go(func() {
			if !slices.Equal(run(shared), want) {
				t.Error("a concurrent call gave other bits")
			}
		})
	}
	group.Wait()
}

// The stack grows, and so moves, at some point within one of these calls.
func TestArgumentsOnAMovingStack(t *testing.T) {
	s := surrogatetest.Random(1, surrogatetest.Shape{Size: 30, Rank: 3})
	point, p := surrogatetest.Points(s, 1, 1), tables.Compile(s.Program())
	want := surrogatetest.Naive(s, point)
	var descend func(depth int) [30]float64
	descend = func(depth int) (out [30]float64) {
		if depth > 0 {
			return descend(depth - 1)
		}
		in := [3]float64(point)
		if err := p.Eval(out[:], in[:]); err != nil {
			t.Error(err)
		}
		return out
	}
	for depth := range 300 {
		result := make(chan [30]float64)
		go func() { result <- descend(depth) }()
		got := <-result
		agree(t, got[:], want, rounding(s), depth)
	}
}
