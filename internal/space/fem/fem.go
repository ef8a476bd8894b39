// Package fem has the piecewise linear (P1) finite elements of a polygon's mesh.
package fem

import (
	"slices"

	"github.com/opgen/opgen/builder/mesh"
	"github.com/opgen/opgen/surrogate"
)

// A Mesh is a hierarchy of triangulations, ready to assemble matrices.
type Mesh struct {
	*mesh.Mesh
	Levels []Level
}

// A Level is a triangulation with the pattern of its matrices.
type Level struct {
	mesh.Level
	pattern Matrix     // of the pairs of vertices that share a triangle
	slots   [][9]int32 // where each triangle's pairs lie in the pattern
}

// New returns the elements of [mesh.New].
func New(corners [][]float64, refinements int) *Mesh {
	m := &Mesh{Mesh: mesh.New(corners, refinements)}
	for _, l := range m.Mesh.Levels {
		m.Levels = append(m.Levels, newLevel(l))
	}
	return m
}

func newLevel(l mesh.Level) Level {
	neighbours := make([][]int32, l.Vertices)
	for _, t := range l.Triangles {
		for _, v := range t {
			neighbours[v] = append(neighbours[v], t[:]...)
		}
	}
	pattern := Matrix{Start: []int32{0}}
	for _, row := range neighbours {
		slices.Sort(row)
		pattern.Columns = append(pattern.Columns, slices.Compact(row)...)
		pattern.Start = append(pattern.Start, int32(len(pattern.Columns)))
	}
	slots := make([][9]int32, len(l.Triangles))
	for i, t := range l.Triangles {
		for pair := range slots[i] {
			slots[i][pair] = pattern.slot(t[pair/3], t[pair%3])
		}
	}
	return Level{l, pattern, slots}
}

// Finest returns the last level, which has all the vertices.
func (m *Mesh) Finest() *Level { return &m.Levels[len(m.Levels)-1] }

// Domain describes the finest level to a surrogate.
func (m *Mesh) Domain() *surrogate.Domain {
	var triangles []int32
	for _, t := range m.Finest().Triangles {
		triangles = append(triangles, t[:]...)
	}
	return &surrogate.Domain{Mesh: &surrogate.Mesh{X: m.X, Y: m.Y, Triangles: triangles}}
}

// Prolong adds to fine, on the next level, the function that coarse describes.
func (m *Mesh) Prolong(fine, coarse []float64) {
	for v, value := range coarse {
		fine[v] += value
	}
	for v := len(coarse); v < len(fine); v++ {
		fine[v] += (coarse[m.Parents[v][0]] + coarse[m.Parents[v][1]]) / 2
	}
}

// Restrict sets coarse by the transpose of [Mesh.Prolong].
func (m *Mesh) Restrict(coarse, fine []float64) {
	copy(coarse, fine)
	for v := len(coarse); v < len(fine); v++ {
		coarse[m.Parents[v][0]] += fine[v] / 2
		coarse[m.Parents[v][1]] += fine[v] / 2
	}
}
