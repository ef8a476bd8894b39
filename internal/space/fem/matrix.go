package fem

import "slices"

// A Matrix is sparse and symmetric. Row i holds the entries from Start[i] up
// to Start[i+1].
type Matrix struct {
	Start, Columns []int32
	Values         []float64
}

func (a *Matrix) slot(i, j int32) int32 {
	return a.Start[i] + int32(slices.Index(a.Columns[a.Start[i]:a.Start[i+1]], j))
}

// Diagonal returns the address of entry (i, i).
func (a *Matrix) Diagonal(i int) *float64 { return &a.Values[a.slot(int32(i), int32(i))] }

// Dot returns row i times v.
func (a *Matrix) Dot(i int, v []float64) (sum float64) {
	values := a.Values[a.Start[i]:a.Start[i+1]]
	for k, j := range a.Columns[a.Start[i]:a.Start[i+1]] {
		sum += values[k] * v[j]
	}
	return sum
}

// Stiffness returns ∫ a ∇φ_i·∇φ_j for the hat functions φ of a level, where
// a has a value on each of its triangles.
func (m *Mesh) Stiffness(l *Level, a []float64) *Matrix {
	k := l.pattern
	k.Values = make([]float64, len(k.Columns))
	for i, t := range l.Triangles {
		var dx, dy [3]float64 // the side opposite each vertex
		for v := range t {
			from, to := t[(v+1)%3], t[(v+2)%3]
			dx[v], dy[v] = m.X[to]-m.X[from], m.Y[to]-m.Y[from]
		}
		scale := a[i] / (4 * m.Area(t))
		for pair, slot := range l.slots[i] {
			k.Values[slot] += scale * (dx[pair/3]*dx[pair%3] + dy[pair/3]*dy[pair%3])
		}
	}
	return &k
}

// Masses returns ∫ φ_i for the hat functions of a level.
func (m *Mesh) Masses(l *Level) []float64 {
	masses := make([]float64, l.Vertices)
	for _, t := range l.Triangles {
		for _, v := range t {
			masses[v] += m.Area(t) / 3
		}
	}
	return masses
}
