package runtime_test

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/opgen/opgen/bench/peak"
	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

func shaped(shape surrogatetest.Shape) func() *surrogate.Surrogate {
	return func() *surrogate.Surrogate { return surrogatetest.Random(1, shape) }
}

// shapes are named by their inputs, terms and outputs.
var shapes = []struct {
	name string
	make func() *surrogate.Surrogate
}{
	{"3x30", shaped(surrogatetest.Shape{Inputs: 3, Terms: 30})},
	{"8x40-log-exp", shaped(surrogatetest.Shape{Inputs: 8, Terms: 40, Maps: true, Links: true})},
	{"8x200", shaped(surrogatetest.Shape{Inputs: 8, Terms: 200})},
	{"100x1000", shaped(surrogatetest.Shape{Inputs: 100, Terms: 1000})},
	{"100x1000-gaps", shaped(surrogatetest.Shape{Inputs: 100, Terms: 1000, Gaps: true})},
	{"1000x10000", shaped(surrogatetest.Shape{Inputs: 1000, Terms: 10000})},
	{"32x500x255", shaped(surrogatetest.Shape{Inputs: 32, Terms: 500, Rank: 20, Size: 255})},
	{"64x1000x1089", shaped(surrogatetest.Shape{Inputs: 64, Terms: 1000, Rank: 120, Size: 1089})},
	{"64x1000x1089-float32", shaped(surrogatetest.Shape{Inputs: 64, Terms: 1000, Rank: 120, Size: 1089, Float32: true})},
	{"network", shaped(surrogatetest.Shape{Inputs: 100, Terms: 930, Layers: 37})},
	{"fields", fieldToField},
}

// fieldToField maps 129 × 129 values, through 400 modes, to as many.
func fieldToField() *surrogate.Surrogate {
	s := surrogatetest.RandomComposition(1, surrogatetest.Shape{Inputs: 400, Terms: 1000, Rank: 60, Size: 400})
	field := surrogatetest.FourierInput("a", 129, 21, 400)
	out := &s.Outputs[0]
	s.Inputs, out.Count, out.Field, out.Synthesis = []surrogate.Encoding{field}, field.Count, field.Field, field.Encoder.Synthesis
	return s.Surrogate()
}

// multiplyAdds counts those of a polynomial's coefficients and modes.
func multiplyAdds(s *surrogate.Surrogate) int {
	n := s.NumCoefficients()
	for _, out := range s.Expansions() {
		for _, mode := range out.Modes {
			n += len(mode)
		}
	}
	return n
}

// BenchmarkEval times batches of several sizes, of which 1 is Eval.
func BenchmarkEval(b *testing.B) {
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			s := shape.make()
			sizes := []int{1, 7, 64, 1024}
			if s.NumInputs() > 10000 {
				sizes = sizes[:3]
			}
			points := surrogatetest.Points(s, 1, sizes[len(sizes)-1])
			onEachSet(b, func(b *testing.B) {
				e := s.Evaluator()
				for _, n := range sizes {
					b.Run(fmt.Sprint(n), func(b *testing.B) {
						in, out := points[:n*s.NumInputs()], make([]float64, n*s.NumOutputs())
						must(b, e.EvalBatch(out, in))
						for b.Loop() {
							_ = e.EvalBatch(out, in)
						}
						perPoint := float64(b.Elapsed()) / float64(b.N*n)
						b.ReportMetric(perPoint, "ns/point")
						if shape.name != "network" && s.Inputs[0].Field == nil {
							b.ReportMetric(float64(multiplyAdds(s))/perPoint, "madd/ns")
						}
					})
				}
			})
		})
	}
}

func BenchmarkDerivatives(b *testing.B) {
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			s := shape.make()
			e, in := s.Evaluator(), surrogatetest.Points(s, 1, 1)
			out, gradient := surrogatetest.Naive(s, in), make([]float64, len(in))
			run := func(name string, f func() error) {
				b.Run(name, func(b *testing.B) {
					must(b, f())
					for b.Loop() {
						_ = f()
					}
				})
			}
			run("Eval", func() error { return e.Eval(out, in) })
			run("VectorJacobian", func() error { return e.VectorJacobian(gradient, out, in) })
			if len(in) < 10000 {
				jac := make([]float64, len(out)*len(in))
				run("Jacobian", func() error { return e.Jacobian(jac, in) })
				h := make([]float64, len(in)*len(in))
				run("Hessian", func() error { return e.Hessian(h, out, in) })
			}
		})
	}
}

func BenchmarkCompile(b *testing.B) {
	for _, terms := range []int{1000, 10000, 100000} {
		b.Run(fmt.Sprint(terms), func(b *testing.B) {
			s := surrogatetest.Random(1, surrogatetest.Shape{Inputs: terms / 10, Terms: terms})
			in := surrogatetest.Points(s, 1, 1)
			for b.Loop() {
				must(b, s.Evaluator().Eval(make([]float64, 1), in))
			}
		})
	}
}

// BenchmarkPeak gives the rate to which those of the others compare.
func BenchmarkPeak(b *testing.B) {
	var rate float64
	for b.Loop() {
		rate = max(rate, peak.Rate())
	}
	b.ReportMetric(rate, "madd/ns")
}

// BenchmarkPause reports how long stopping the world waits for a long batch.
func BenchmarkPause(b *testing.B) {
	s := surrogatetest.Random(1, surrogatetest.Shape{Inputs: 64, Terms: 5000, Rank: 300, Size: 5000})
	e, in, out := s.Evaluator(), surrogatetest.Points(s, 1, 512), make([]float64, 512*s.NumOutputs())
	must(b, e.EvalBatch(out, in))
	var done atomic.Bool
	var group sync.WaitGroup
	group.Go(func() {
		for !done.Load() {
			_ = e.EvalBatch(out, in)
		}
	})
	var pauses []time.Duration
	for b.Loop() {
		time.Sleep(time.Millisecond)
		start := time.Now()
		runtime.ReadMemStats(new(runtime.MemStats))
		pauses = append(pauses, time.Since(start))
	}
	done.Store(true)
	group.Wait()
	slices.Sort(pauses)
	b.ReportMetric(float64(pauses[len(pauses)/2]), "median-ns")
	b.ReportMetric(float64(pauses[len(pauses)-1]), "worst-ns")
}
