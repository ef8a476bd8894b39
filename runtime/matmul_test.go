package runtime_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/opgen/opgen/runtime"
)

// operand returns a random matrix with spare columns, stored as it is or
// transposed, and a function that reads it.
func operand(r *rand.Rand, rows, cols int, transposed bool) (runtime.View, func(i, j int) float64) {
	if transposed {
		v, at := operand(r, cols, rows, false)
		return v.T(), func(i, j int) float64 { return at(j, i) }
	}
	stride := cols + r.IntN(3)
	data := make([]float64, rows*stride)
	for i := range data {
		data[i] = r.NormFloat64()
	}
	return runtime.NewView(data, rows, cols, stride), func(i, j int) float64 { return data[i*stride+j] }
}

func TestMatMul(t *testing.T) {
	onEachSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, 1))
		sizes := [][3]int{{300, 30, 400}, {2, 4100, 3}, {3, 3, 0}}
		for range 200 {
			sizes = append(sizes, [3]int{r.IntN(20), r.IntN(60), r.IntN(12)})
		}
		for _, size := range sizes {
			m, n, depth := size[0], size[1], size[2]
			a, aAt := operand(r, m, depth, r.IntN(2) == 0)
			b, bAt := operand(r, depth, n, r.IntN(2) == 0)
			got, want := slices.Repeat([]float64{7}, m*(n+1)), slices.Repeat([]float64{7}, m*(n+1))
			for i := range m {
				for j := range n {
					got[i*(n+1)+j], want[i*(n+1)+j] = math.NaN(), 0
					for k := range depth {
						want[i*(n+1)+j] += 0.75 * aAt(i, k) * bAt(k, j)
					}
				}
			}
			c := runtime.NewView(got, m, n, n+1)
			runtime.MatMul(c, a, b)
			runtime.MatMulAdd(c, -0.25, a, b)
			agree(t, got, want, 1e-13, size)
		}
	})
}

func BenchmarkMatMul(b *testing.B) {
	for _, n := range []int{64, 500, 2000, 4000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			r := rand.New(rand.NewPCG(1, 1))
			x, _ := operand(r, n, n, false)
			c, _ := operand(r, n, n, false)
			for b.Loop() {
				runtime.MatMul(c, x, x.T())
			}
			b.ReportMetric(float64(b.N)*math.Pow(float64(n), 3)/float64(b.Elapsed()), "madd/ns")
		})
	}
}
