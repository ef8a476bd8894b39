package runtime

import (
	"fmt"
	"math"
	"slices"
	"sync"
)

// A Mesh is a planar triangulation, on whose triangles a field is linear.
type Mesh struct {
	X, Y      []float64
	Triangles []int32 // three vertices each

	once   sync.Once
	across [2]ruler
	cells  [][]int32 // the triangles whose bounding boxes meet each cell of a grid
}

// A ruler cuts an interval into equal cells.
type ruler struct {
	lo, scale float64
	cells     int
}

// cell returns the cell nearest to v, or the first for NaN.
func (r ruler) cell(v float64) int {
	if t := (v - r.lo) * r.scale; t > 0 {
		return int(min(t, float64(r.cells-1)))
	}
	return 0
}

func (m *Mesh) prepare() {
	side := int(math.Sqrt(float64(len(m.Triangles)/6))) + 1
	for d, v := range [][]float64{m.X, m.Y} {
		m.across[d] = ruler{slices.Min(v), float64(side) / (slices.Max(v) - slices.Min(v)), side}
	}
	m.cells = make([][]int32, side*side)
	for t := 0; t < len(m.Triangles); t += 3 {
		var lo, hi [2]int
		for d, v := range [][]float64{m.X, m.Y} {
			r, a, b, c := m.across[d], v[m.Triangles[t]], v[m.Triangles[t+1]], v[m.Triangles[t+2]]
			margin := 1e-6 / r.scale
			lo[d], hi[d] = r.cell(min(min(a, b), c)-margin), r.cell(max(max(a, b), c)+margin)
		}
		for i := lo[0]; i <= hi[0]; i++ {
			for j := lo[1]; j <= hi[1]; j++ {
				m.cells[i*side+j] = append(m.cells[i*side+j], int32(t))
			}
		}
	}
}

// At returns the value at point of the field that has the given values at the
// vertices.
func (m *Mesh) At(values []float64, point ...float64) (float64, error) {
	if len(values) != len(m.X) {
		return 0, countError(len(values), len(m.X), "values of the field")
	}
	if len(point) != 2 {
		return 0, countError(len(point), 2, "coordinates of the point")
	}
	m.once.Do(m.prepare)
	x, y := point[0], point[1]
	for _, t := range m.cells[m.across[0].cell(x)*m.across[1].cells+m.across[1].cell(y)] {
		a, b, c := m.Triangles[t], m.Triangles[t+1], m.Triangles[t+2]
		bx, by, cx, cy := m.X[b]-m.X[a], m.Y[b]-m.Y[a], m.X[c]-m.X[a], m.Y[c]-m.Y[a]
		px, py, area := x-m.X[a], y-m.Y[a], bx*cy-by*cx
		u, v := (px*cy-py*cx)/area, (bx*py-by*px)/area
		const slack = 1e-9 // of a triangle's height, for a point on its edge
		if u >= -slack && v >= -slack && u+v <= 1+slack {
			return (1-u-v)*values[a] + u*values[b] + v*values[c], nil
		}
	}
	return 0, fmt.Errorf("%w: the point (%v, %v) is outside the mesh", ErrOutOfRange, x, y)
}
