package fem

import (
	"cmp"
	"math"
	"slices"
)

// A Factor is the sparse R of A = Rᵀ·R, triangular but for the order of the
// vertices. Nested dissection leaves it O(n log n) entries.
type Factor struct {
	order []int32 // the vertex of each row's pivot
	rows  []sparseRow
}

// A sparseRow has its pivot first.
type sparseRow struct {
	vertices []int32
	values   []float64
}

// Cholesky factors a positive definite matrix of the finest level.
func (m *Mesh) Cholesky(a *Matrix) *Factor {
	n := len(m.X)
	f := &Factor{order: make([]int32, n), rows: make([]sparseRow, n)}
	for v := range f.order {
		f.order[v] = int32(v)
	}
	m.dissect(f.order, a, make([]bool, n))
	rank := make([]int32, n)
	for k, v := range f.order {
		rank[v] = int32(k)
	}
	column := make([]float64, n) // of R, by vertex
	seen := slices.Repeat([]int32{-1}, n)
	var reached []int32
	for _, v := range f.order {
		k := rank[v]
		// The column's entries lie on the paths from those of A up the elimination
		// tree, in which a row's parent is its first entry after the pivot.
		reached, seen[k] = reached[:0], k
		for slot := a.Start[v]; slot < a.Start[v+1]; slot++ {
			if j := rank[a.Columns[slot]]; j <= k {
				column[a.Columns[slot]] = a.Values[slot]
				for ; seen[j] != k; j = f.parent(j, k, rank) {
					reached, seen[j] = append(reached, j), k
				}
			}
		}
		slices.Sort(reached)
		for _, j := range reached {
			row := &f.rows[j]
			entry := column[f.order[j]] / row.values[0]
			row.vertices, row.values = append(row.vertices, v), append(row.values, entry)
			row.addTo(column, -entry)
			column[f.order[j]] = 0
		}
		f.rows[k] = sparseRow{[]int32{v}, []float64{math.Sqrt(column[v])}}
		column[v] = 0
	}
	return f
}

// parent returns the row above j in the elimination tree, while k is built.
func (f *Factor) parent(j, k int32, rank []int32) int32 {
	if vertices := f.rows[j].vertices; len(vertices) > 1 {
		return rank[vertices[1]]
	}
	return k
}

// dissect orders vertices as two halves that share no edge, each ordered
// likewise, and then the vertices between them.
func (m *Mesh) dissect(vertices []int32, a *Matrix, marked []bool) {
	if len(vertices) < 8 {
		return
	}
	extent := func(along []float64) float64 {
		lo, hi := math.Inf(1), math.Inf(-1)
		for _, v := range vertices {
			lo, hi = min(lo, along[v]), max(hi, along[v])
		}
		return hi - lo
	}
	along := m.X
	if extent(m.Y) > extent(m.X) {
		along = m.Y
	}
	slices.SortFunc(vertices, func(v, w int32) int { return cmp.Compare(along[v], along[w]) })
	half := len(vertices) / 2
	for _, v := range vertices[:half] {
		marked[v] = true
	}
	end := len(vertices)
	for i := end - 1; i >= half; i-- {
		v := vertices[i]
		if slices.ContainsFunc(a.Columns[a.Start[v]:a.Start[v+1]], func(w int32) bool { return marked[w] }) {
			end--
			vertices[i], vertices[end] = vertices[end], v
		}
	}
	for _, v := range vertices[:half] {
		marked[v] = false
	}
	m.dissect(vertices[:half], a, marked)
	m.dissect(vertices[half:end], a, marked)
}

func (r *sparseRow) dot(u []float64) (sum float64) {
	for i, v := range r.vertices {
		sum += r.values[i] * u[v]
	}
	return sum
}

func (r *sparseRow) addTo(u []float64, scale float64) {
	for i, v := range r.vertices {
		u[v] += scale * r.values[i]
	}
}

// Mul returns R·u.
func (f *Factor) Mul(u []float64) []float64 {
	c := make([]float64, len(u))
	for k := range c {
		c[k] = f.rows[k].dot(u)
	}
	return c
}

// MulTransposed returns Rᵀ·c.
func (f *Factor) MulTransposed(c []float64) []float64 {
	u := make([]float64, len(c))
	for k := range c {
		f.rows[k].addTo(u, c[k])
	}
	return u
}

// Solve returns the u for which R·u = c.
func (f *Factor) Solve(c []float64) []float64 {
	u := make([]float64, len(c))
	for k, v := range slices.Backward(f.order) {
		u[v] = (c[k] - f.rows[k].dot(u)) / f.rows[k].values[0]
	}
	return u
}
