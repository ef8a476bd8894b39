package torus

import (
	"fmt"
	"math"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// manufactured returns a, u and f = −∇·(a∇u) on a grid, for a = exp(½ Σ cos θ)
// and u = exp(Σ sin θ) less its mean, where θ = 2πx.
func manufactured(grid []int) (a, u, f []float64) {
	size := 1
	for _, n := range grid {
		size *= n
	}
	for i := range size {
		var logA, logU, divergence float64
		for axis := len(grid) - 1; axis >= 0; axis-- {
			sin, cos := math.Sincos(2 * math.Pi * float64(i%grid[axis]) / float64(grid[axis]))
			i /= grid[axis]
			logA, logU = logA+cos/2, logU+sin
			divergence += cos*cos - sin - sin*cos/2
		}
		a, u = append(a, math.Exp(logA)), append(u, math.Exp(logU))
		f = append(f, -4*math.Pi*math.Pi*math.Exp(logA+logU)*divergence)
	}
	floats.AddConst(-floats.Sum(u)/float64(size), u)
	return a, u, f
}

func torusError(t *testing.T, grid ...int) float64 {
	t.Helper()
	a, want, f := manufactured(grid)
	u := make([]float64, len(a))
	if err := New(grid, f).Solve(u, a); err != nil {
		t.Fatal(err)
	}
	return floats.Distance(u, want, 2) / floats.Norm(want, 2)
}

func TestTorusConvergesSpectrally(t *testing.T) {
	for _, offsets := range [][]int{{0}, {1}, {0, 1}, {2, 0}, {1, 0, 3}} {
		var errors []float64
		for _, n := range []int{7, 14, 28} {
			var grid []int
			for _, offset := range offsets {
				grid = append(grid, n+offset)
			}
			errors = append(errors, torusError(t, grid...))
		}
		// Any fixed order would gain the same factor from each doubling.
		if first, second := errors[0]/errors[1], errors[1]/errors[2]; first < 100 || second < 10*first || errors[2] > 1e-11 {
			t.Errorf("grids 7, 14 and 28 plus %v: errors %.2g", offsets, errors)
		}
	}
}

func TestTorusIsSafeForConcurrentUse(t *testing.T) {
	a, _, f := manufactured([]int{9, 12})
	solver := New([]int{9, 12}, f)
	results := make([][]float64, 8)
	var group sync.WaitGroup
	for i := range results {
		results[i] = make([]float64, len(a))
		group.Go(func() {
			if err := solver.Solve(results[i], a); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	for _, u := range results {
		if !floats.Equal(u, results[0]) {
			t.Error("concurrent solutions differ")
		}
	}
}

func BenchmarkTorus(b *testing.B) {
	for _, n := range []int{33, 128, 129} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			a, u, f := manufactured([]int{n, n})
			for i := range a {
				a[i] = math.Pow(a[i], 0.3)
			}
			solver := New([]int{n, n}, f)
			for b.Loop() {
				if err := solver.Solve(u, a); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
