// Package mesh triangulates a convex polygon on nested levels. A model finds
// here the places of the values of a field on a polygon.
package mesh

// A Mesh is a hierarchy of triangulations. Level 0 joins each side of the
// polygon to the mean of its corners, and each further level cuts every
// triangle into four. The vertices are the corners, then their mean, and then
// the midpoints that each level adds, so a level's vertices are a prefix.
type Mesh struct {
	X, Y     []float64
	Boundary []bool
	Parents  [][2]int32 // the ends of the edge that a vertex halves; unused on level 0
	Levels   []Level
}

// A Level is one triangulation. Its triangle t holds the triangles 4t to 4t+3
// of the next.
type Level struct {
	Vertices  int
	Triangles [][3]int32 // anticlockwise
}

// New triangulates a convex polygon, whose corners may run either way round,
// and refines it the given number of times.
func New(corners [][]float64, refinements int) *Mesh {
	m := &Mesh{}
	count := int32(len(corners))
	var x, y float64
	for _, c := range corners {
		m.add(c[0], c[1], true, [2]int32{})
		x, y = x+c[0], y+c[1]
	}
	m.add(x/float64(count), y/float64(count), false, [2]int32{})
	var triangles [][3]int32
	for i := range count {
		t := [3]int32{count, i, (i + 1) % count}
		if m.Area(t) < 0 {
			t[1], t[2] = t[2], t[1]
		}
		triangles = append(triangles, t)
	}
	m.Levels = []Level{{len(m.X), triangles}}
	for range refinements {
		m.refine()
	}
	return m
}

func (m *Mesh) add(x, y float64, boundary bool, parents [2]int32) {
	m.X, m.Y = append(m.X, x), append(m.Y, y)
	m.Boundary, m.Parents = append(m.Boundary, boundary), append(m.Parents, parents)
}

func (m *Mesh) refine() {
	midpoints := map[[2]int32]int32{}
	halve := func(a, b int32) int32 {
		edge := [2]int32{min(a, b), max(a, b)}
		if _, known := midpoints[edge]; !known {
			midpoints[edge] = int32(len(m.X))
			// A triangle of level 0 has one side on the boundary, so no edge cuts a corner.
			m.add((m.X[a]+m.X[b])/2, (m.Y[a]+m.Y[b])/2, m.Boundary[a] && m.Boundary[b], edge)
		}
		return midpoints[edge]
	}
	var triangles [][3]int32
	for _, t := range m.Finest().Triangles {
		a, b, c := t[0], t[1], t[2]
		ab, bc, ca := halve(a, b), halve(b, c), halve(c, a)
		triangles = append(triangles, [3]int32{a, ab, ca}, [3]int32{ab, b, bc}, [3]int32{ca, bc, c}, [3]int32{bc, ca, ab})
	}
	m.Levels = append(m.Levels, Level{len(m.X), triangles})
}

// Finest returns the last level, which has all the vertices.
func (m *Mesh) Finest() *Level { return &m.Levels[len(m.Levels)-1] }

// Area is negative for a clockwise triangle.
func (m *Mesh) Area(t [3]int32) float64 {
	return ((m.X[t[1]]-m.X[t[0]])*(m.Y[t[2]]-m.Y[t[0]]) - (m.X[t[2]]-m.X[t[0]])*(m.Y[t[1]]-m.Y[t[0]])) / 2
}
