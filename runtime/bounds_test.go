//go:build linux

package runtime_test

import (
	"os"
	"syscall"
	"testing"
	"unsafe"

	"github.com/opgen/opgen/internal/surrogatetest"
)

// atEdge returns a copy of v that ends where an inaccessible page begins.
func atEdge(t *testing.T, v []float64) []float64 {
	page := os.Getpagesize()
	size := (8*len(v)/page + 1) * page
	memory, err := syscall.Mmap(-1, 0, size+page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	must(t, err)
	t.Cleanup(func() { must(t, syscall.Munmap(memory)) })
	must(t, syscall.Mprotect(memory[size:], syscall.PROT_NONE))
	edge := unsafe.Slice((*float64)(unsafe.Pointer(&memory[size-8*len(v)])), len(v))
	copy(edge, v)
	return edge
}

func TestKernelsStayWithinTheirArguments(t *testing.T) {
	for seed := range uint64(40) {
		s := surrogatetest.Random(seed, surrogatetest.AnyShape(seed))
		onEachSet(t, func(t *testing.T) {
			e := s.Evaluator()
			for _, n := range []int{1, 3, 29, 32} {
				in := atEdge(t, surrogatetest.Points(s, seed, n))
				out := atEdge(t, make([]float64, n*s.NumOutputs()))
				must(t, e.EvalBatch(out, in))
				in, out = in[len(in)-s.NumInputs():], out[len(out)-s.NumOutputs():]
				agree(t, out, surrogatetest.Naive(s, in), rounding(s), seed, n)
				must(t, e.VectorJacobian(atEdge(t, in), out, in))
				if n == 1 {
					must(t, e.Jacobian(atEdge(t, make([]float64, len(out)*len(in))), in))
					must(t, e.Hessian(atEdge(t, make([]float64, len(in)*len(in))), out, in))
				}
			}
		})
	}
}
