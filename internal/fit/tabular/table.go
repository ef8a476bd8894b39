package tabular

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/fit"
	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/surrogate"
)

// maxDegree is as far as the coordinates' quadrature is exact.
const maxDegree = 300

// A table is rows to fit, in the coordinates' own maps.
type table struct {
	fit.Problem
	points, values [][]float64
	blocks         []block

	coordinates []surrogate.Coordinate
	levels      []int       // how many distinct values each coordinate takes
	varying     []int       // the coordinates that take several
	mapped      [][]float64 // those of each row, taken to [−1, 1]
}

func newTable(p fit.Problem, points, values [][]float64) *table {
	t := &table{Problem: p, points: points, values: values, blocks: standardise(p.Blocks, values)}
	known := map[surrogate.Distribution]surrogate.Coordinate{}
	for j, law := range p.Distributions {
		if _, ok := known[law]; !ok {
			known[law] = surrogate.NewCoordinate(law, law.Map(), maxDegree)
		}
		t.coordinates, t.levels = append(t.coordinates, known[law]), append(t.levels, len(Levels(points, j)))
		if t.levels[j] > 1 {
			t.varying = append(t.varying, j)
		}
	}
	for _, x := range points {
		t.mapped = append(t.mapped, t.apply(x))
	}
	return t
}

// apply returns the varying coordinates of x, each taken to [−1, 1].
func (t *table) apply(x []float64) []float64 {
	y := make([]float64, len(t.varying))
	for place, j := range t.varying {
		y[place] = t.coordinates[j].Map.Apply(x[j])
	}
	return y
}

// indices returns the multi-indices of at most a total degree in the varying
// coordinates, in canonical order, or nil if they are more than most. No degree
// reaches its coordinate's limit.
func (t *table) indices(degree, most int, limit func(j int) int) (all []surrogate.Index) {
	var extend func(ix surrogate.Index, varying []int, left int)
	extend = func(ix surrogate.Index, varying []int, left int) {
		all = append(all, ix)
		for i := 0; i < len(varying) && left > 0; i++ {
			for k := 1; k <= left && k < limit(varying[i]) && len(all) <= most; k++ {
				extend(append(slices.Clip(ix), surrogate.Factor{Coordinate: int32(varying[i]), Degree: int32(k)}), varying[i+1:], left-k)
			}
		}
	}
	if extend(nil, t.varying, degree); len(all) > most {
		return nil
	}
	return all
}

// products returns a row for each index: the product of its factors' rows, where
// factors[j] has a row for each degree in coordinate j.
func (t *table) products(indices []surrogate.Index, factors []linalg.Matrix, columns int) linalg.Matrix {
	products, degrees := linalg.New(len(indices), columns), make([]int32, len(factors))
	for i, ix := range indices {
		clear(degrees)
		for _, f := range ix {
			degrees[f.Coordinate] = f.Degree
		}
		floats.AddConst(1, products.Row(i))
		for _, j := range t.varying {
			floats.Mul(products.Row(i), factors[j].Row(int(degrees[j])))
		}
	}
	return products
}

// basis returns coordinate j's polynomials, a row for each degree and a column for each x.
func (t *table) basis(j, degree int, xs []float64) linalg.Matrix {
	c, values := t.coordinates[j], linalg.New(len(xs), degree+1)
	for i, x := range xs {
		c.Basis.Values(values.Row(i), c.Map.Apply(x))
	}
	return values.T()
}

// design returns the terms' values, a row for each index and a column for each point.
func (t *table) design(indices []surrogate.Index, degree int, points [][]float64) linalg.Matrix {
	factors, xs := make([]linalg.Matrix, len(t.coordinates)), make([]float64, len(points))
	for _, j := range t.varying {
		for i, x := range points {
			xs[i] = x[j]
		}
		factors[j] = t.basis(j, degree, xs)
	}
	return t.products(indices, factors, len(points))
}

// A block is a named output's values: mean + scale·z, where z has a row for
// each of the table's and unit total variance.
type block struct {
	start int // in a row of values
	mean  []float64
	scale float64 // 0 for a constant
	z     linalg.Matrix
}

func (b block) of(row []float64) []float64 { return row[b.start:][:len(b.mean)] }

func standardise(sizes []int, values [][]float64) (blocks []block) {
	n, start := len(values), 0
	for _, size := range sizes {
		b := block{start: start, mean: make([]float64, size), z: linalg.New(n, size)}
		first := b.of(values[0]) // summing the deviations from it is exact for a constant
		for i, row := range values {
			floats.AddScaled(b.mean, 1/float64(n), floats.SubTo(b.z.Row(i), b.of(row), first))
		}
		for i := range n {
			floats.Sub(b.z.Row(i), b.mean)
			b.scale = math.Hypot(b.scale, floats.Norm(b.z.Row(i), 2)/math.Sqrt(float64(n)))
		}
		if floats.Add(b.mean, first); b.scale > 0 {
			b.z.Scale(1 / b.scale)
		}
		blocks, start = append(blocks, b), start+size
	}
	return blocks
}

// polynomial returns the block's polynomial, given that of z, which it takes
// over. The first index is the constant.
func (b block) polynomial(indices []surrogate.Index, coefficients linalg.Matrix) (p surrogate.Polynomial) {
	floats.Add(coefficients.Scale(b.scale).Row(0), b.mean)
	for i, ix := range indices {
		p.Terms = append(p.Terms, surrogate.Term{Index: ix, Coefficients: coefficients.Row(i)})
	}
	return p
}
