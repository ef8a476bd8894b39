package newton

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/fit/index"
	"github.com/opgen/opgen/surrogate"
)

// offsets move the first nodes off the means, in standard deviations. At the
// very centre a product such as x₁x₂ would vanish along every axis, and with
// equal offsets so would (x₁ − x₂)·x₃. They sum to zero, so that the many modes
// of a field that never leave their first node add little bias.
var offsets = [...]float64{0.15, -0.12, 0.09, -0.17, 0.19, -0.06, -0.08}

// A Grid is a downward-closed set of multi-indices, each with its node.
type Grid struct {
	*index.Set
	Axes   []*Axis
	Centre []float64 // the node of the constant index
}

// NewGrid returns the grid of the constant index alone.
func NewGrid(distributions []surrogate.Distribution) *Grid {
	type key struct {
		surrogate.Distribution
		offset float64
	}
	g := &Grid{Set: index.NewSet()}
	shared := map[key]*Axis{}
	for j, d := range distributions {
		k := key{d, offsets[j%len(offsets)]}
		if shared[k] == nil {
			shared[k] = newAxis(d, k.offset)
		}
		g.Axes, g.Centre = append(g.Axes, shared[k]), append(g.Centre, shared[k].Node(0))
	}
	return g
}

// Point returns the node of ix.
func (g *Grid) Point(ix surrogate.Index) []float64 {
	point := slices.Clone(g.Centre)
	for _, f := range ix {
		point[f.Coordinate] = g.Axes[f.Coordinate].Node(int(f.Degree))
	}
	return point
}

// Locate is the inverse of Point. It reports false unless each coordinate is a
// node in use, or the next one.
func (g *Grid) Locate(point []float64) (surrogate.Index, bool) {
	var ix surrogate.Index
	for j, x := range point {
		if x == g.Centre[j] {
			continue
		}
		k := g.Axes[j].degree(x, min(g.Degree(j)+1, MaxDegree))
		if k < 0 {
			return nil, false
		}
		ix = append(ix, surrogate.Factor{Coordinate: int32(j), Degree: int32(k)})
	}
	return ix, true
}

// Norm returns the root mean square of the Newton polynomial of index i.
func (g *Grid) Norm(i int) float64 {
	norm := 1.0
	for _, f := range g.At(i) {
		a := g.Axes[f.Coordinate]
		a.extend(int(f.Degree))
		norm *= a.norm[f.Degree]
	}
	return norm
}

// Gain returns about the variance of the surplus of index i if each run has
// noise of variance 1: every factor takes a difference.
func (g *Grid) Gain(i int) float64 { return float64(int(1) << len(g.At(i))) }

// Coordinates returns the coordinates, with bases up to the grid's degrees.
func (g *Grid) Coordinates() []surrogate.Coordinate {
	coordinates := make([]surrogate.Coordinate, len(g.Axes))
	for j, a := range g.Axes {
		a.extend(g.Degree(j))
		coordinates[j] = a.coordinate
		coordinates[j].Basis = a.coordinate.Basis.Truncate(g.Degree(j))
	}
	return coordinates
}

// Hierarchise turns the values at the nodes into surpluses, in place. There is
// a row for each of the first len(rows) indices. Rows may be cut short, none
// longer than the one before it; each column is then interpolated on the
// indices that reach it.
func (g *Grid) Hierarchise(rows [][]float64) {
	for j, members := range g.members(len(rows)) {
		for _, m := range members {
			row, weights := rows[m.index], g.Axes[j].atNode[m.degree]
			g.descend(m.index, m.factor, func(below, degree int) {
				floats.AddScaled(row, -weights[degree], rows[below][:len(row)])
			})
		}
	}
}

// Polynomial turns surpluses, in rows as for Hierarchise, into the
// coefficients of orthonormal polynomials. It works in place and keeps the rows.
func (g *Grid) Polynomial(rows [][]float64) surrogate.Polynomial {
	// Ascending order hands each row down before any other row adds to it.
	for j, members := range g.members(len(rows)) {
		for _, m := range members {
			row, weights := rows[m.index], g.Axes[j].orthonormal[m.degree]
			g.descend(m.index, m.factor, func(below, degree int) {
				floats.AddScaled(rows[below][:len(row)], weights[degree], row)
			})
			floats.Scale(weights[m.degree], row)
		}
	}
	p := surrogate.Polynomial{Terms: make([]surrogate.Term, len(rows))}
	for i, row := range rows {
		p.Terms[i] = surrogate.Term{Index: slices.Clone(g.At(i)), Coefficients: row}
	}
	p.Sort()
	return p
}

// A member is one factor of one index.
type member struct{ index, factor, degree int }

// members lists, for each coordinate, its factors in the first n indices. On a
// downward-closed set a tensor product of triangular maps can be applied one
// coordinate at a time, so an index costs its total degree, not its whole box.
func (g *Grid) members(n int) [][]member {
	members := make([][]member, len(g.Axes))
	for i := range n {
		for k, f := range g.At(i) {
			g.Axes[f.Coordinate].extend(int(f.Degree))
			members[f.Coordinate] = append(members[f.Coordinate], member{i, k, int(f.Degree)})
		}
	}
	return members
}

// descend visits the indices that differ from index i only by a lower degree
// in its kth factor.
func (g *Grid) descend(i, k int, visit func(below, degree int)) {
	for degree := int(g.At(i)[k].Degree) - 1; degree >= 0; degree-- {
		i = int(g.Parents(i)[k])
		visit(i, degree)
	}
}
