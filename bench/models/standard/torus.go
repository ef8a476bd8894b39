package standard

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/space/pde/torus"
)

const (
	torusGrid  = 33
	torusModes = 64
)

// Torus solves −∇·(a∇u) = f on the unit torus for the u of mean zero, with
//
//	a = 1 + 0.15 Σ y_j |j|⁻⁴ ξ_j1(x1) ξ_j2(x2),
//	f = 100 (sin 2πx1 cos 2πx2 + ½ cos 4πx1),
//
// where ξ is the real Fourier basis, and j ≠ 0 is ordered by |j| and then by
// j1. It gives u on a 33 × 33 grid, with x1 the slow index.
func Torus(out, in []float64) error {
	solver, modes := torusProblem()
	a := slices.Repeat([]float64{1}, len(out))
	for j, y := range in {
		floats.AddScaled(a, y, modes[j])
	}
	return solver.Solve(out, a)
}

var torusProblem = sync.OnceValues(func() (*torus.Solver, [][]float64) {
	var pairs [][2]int
	for i := 1; i < torusGrid*torusGrid; i++ {
		pairs = append(pairs, [2]int{i / torusGrid, i % torusGrid})
	}
	square := func(j [2]int) int { return j[0]*j[0] + j[1]*j[1] }
	slices.SortStableFunc(pairs, func(a, b [2]int) int { return cmp.Compare(square(a), square(b)) })

	var modes [][]float64
	for _, j := range pairs[:torusModes] {
		amplitude := 0.15 / float64(square(j)*square(j))
		modes = append(modes, onTorus(func(x1, x2 float64) float64 { return amplitude * wave(j[0], x1) * wave(j[1], x2) }))
	}
	source := onTorus(func(x1, x2 float64) float64 {
		return 100 * (math.Sin(2*pi*x1)*math.Cos(2*pi*x2) + math.Cos(4*pi*x1)/2)
	})
	return torus.New([]int{torusGrid, torusGrid}, source), modes
})

func onTorus(f func(x1, x2 float64) float64) []float64 {
	values := make([]float64, torusGrid*torusGrid)
	for i := range values {
		values[i] = f(float64(i/torusGrid)/torusGrid, float64(i%torusGrid)/torusGrid)
	}
	return values
}

// wave is the orthonormal basis 1, sin, cos, sin, cos, … of L²(0, 1).
func wave(j int, x float64) float64 {
	sin, cos := math.Sincos(2 * pi * float64((j+1)/2) * x)
	switch {
	case j == 0:
		return 1
	case j%2 == 1:
		return math.Sqrt2 * sin
	}
	return math.Sqrt2 * cos
}
