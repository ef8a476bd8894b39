package runtime_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/runtime"
	"github.com/opgen/opgen/surrogate"
)

func TestGridReproducesItsSpace(t *testing.T) {
	for _, n := range []int{6, 7} {
		periodic := surrogate.Axis{Kind: surrogate.Periodic, Lo: 1, Hi: 3}
		for i := range n {
			periodic.Nodes = append(periodic.Nodes, 1+2*float64(i)/float64(n))
		}
		spectral := surrogate.Axis{Kind: surrogate.Spectral, Lo: -1, Hi: 1, Nodes: []float64{-0.9, -0.3, 0.4, 1}}
		piecewise := surrogate.Axis{Kind: surrogate.Piecewise, Lo: 0, Hi: 4, Nodes: []float64{0, 1, 4}}
		f := func(x, y, z float64) float64 {
			return (math.Sin(2*math.Pi*x) + math.Cos(3*math.Pi*x) + 2) * (y*y*y - y + 1) * (1 + math.Abs(z-1))
		}
		var values []float64
		for _, x := range periodic.Nodes {
			for _, y := range spectral.Nodes {
				for _, z := range piecewise.Nodes {
					values = append(values, f(x, y, z))
				}
			}
		}
		grid := (&surrogate.Domain{Axes: []surrogate.Axis{periodic, spectral, piecewise}}).Interpolator()
		r := rand.New(rand.NewPCG(1, 1))
		points := [][3]float64{{1, 1, 4}, {3, -1, 0}, {periodic.Nodes[2], 0.4 + 1e-16, 1}}
		for range 50 {
			points = append(points, [3]float64{20*r.Float64() - 10, 2*r.Float64() - 1, 4 * r.Float64()})
		}
		for _, p := range points {
			got, err := grid.At(values, p[:]...)
			must(t, err)
			agree(t, []float64{got}, []float64{f(p[0], p[1], p[2])}, 1e-12, n, p)
		}
		for _, p := range [][]float64{{math.NaN(), 0, 0}, {math.Inf(1), 0, 0}, {1, 1.01, 0}, {1, 0, -0.01}} {
			if _, err := grid.At(values, p...); !errors.Is(err, runtime.ErrOutOfRange) {
				t.Errorf("at %v: got %v", p, err)
			}
		}
		if _, err := grid.At(values[1:], 1, 0, 0); err == nil {
			t.Error("took too few values")
		}
	}
}

func TestManySpectralNodes(t *testing.T) {
	const n = 1500
	axis := surrogate.Axis{Kind: surrogate.Spectral, Lo: -1e-3, Hi: 1e-3}
	var values []float64
	for i := range n {
		x := -1e-3 * math.Cos(math.Pi*float64(i)/(n-1))
		axis.Nodes, values = append(axis.Nodes, x), append(values, math.Exp(1e3*x))
	}
	got, err := (&surrogate.Domain{Axes: []surrogate.Axis{axis}}).Interpolator().At(values, 3e-4)
	must(t, err)
	agree(t, []float64{got}, []float64{math.Exp(0.3)}, 1e-12)
}

func TestMeshIsLinearOnEachTriangle(t *testing.T) {
	// The function has kinks along the mesh's edges only.
	f := func(x, y float64) float64 { return math.Abs(x-y) + math.Abs(x-0.25) + 2*y }
	m := surrogatetest.SquareMesh(9)
	var values []float64
	for i := range m.X {
		values = append(values, f(m.X[i], m.Y[i]))
	}
	mesh := (&surrogate.Domain{Mesh: m}).Interpolator()
	r := rand.New(rand.NewPCG(1, 1))
	points := [][2]float64{{0, 0}, {1, 1}, {1 + 2e-16, 0.3}, {0.5, 0.5}}
	for range 200 {
		points = append(points, [2]float64{r.Float64(), r.Float64()})
	}
	for _, p := range points {
		got, err := mesh.At(values, p[:]...)
		must(t, err)
		agree(t, []float64{got}, []float64{f(p[0], p[1])}, 1e-14, p)
	}
	for _, p := range [][]float64{{1.001, 0.5}, {0.5, math.NaN()}, {math.Inf(1), 0}} {
		if _, err := mesh.At(values, p...); !errors.Is(err, runtime.ErrOutOfRange) {
			t.Errorf("at %v: got %v", p, err)
		}
	}
}
