package program

// A Matrix is the Kronecker product I_Outer ⊗ M ⊗ I_Inner: it applies M along
// the middle axis of a row-major Outer × Cols × Inner array. Programs that are
// derived from one another share their matrices.
type Matrix struct {
	Outer, Cols, Inner int
	Rows               []Row

	// Narrow lets a target round the weights and the argument to float32, each
	// scaled as it needs, and sum in that precision. So it may a bias and a ReLU
	// that lie between two such products.
	Narrow bool
}

// A Row holds Values in the given Columns or, if Columns is nil, in its leading
// columns. Its other entries are zero.
type Row struct {
	Columns []int32
	Values  []float64
}

// Column returns the column of Values[k].
func (r Row) Column(k int) int {
	if r.Columns == nil {
		return k
	}
	return int(r.Columns[k])
}

// Entries counts the values that the rows hold.
func (m *Matrix) Entries() (n int) {
	for _, r := range m.Rows {
		n += len(r.Values)
	}
	return n
}

// size returns the length of the product with a vector.
func (m *Matrix) size(transposed bool) int {
	if transposed {
		return m.Outer * m.Cols * m.Inner
	}
	return m.Outer * len(m.Rows) * m.Inner
}

// each visits the products that make up r = m·a, as r[to] += weight·a[from].
// The weight is Rows[row].Values[k].
func (m *Matrix) each(transposed bool, visit func(to, from, row, k int)) {
	for o := range m.Outer {
		for i, row := range m.Rows {
			for k := range row.Values {
				to, from := (o*len(m.Rows)+i)*m.Inner, (o*m.Cols+row.Column(k))*m.Inner
				if transposed {
					to, from = from, to
				}
				for j := range m.Inner {
					visit(to+j, from+j, i, k)
				}
			}
		}
	}
}
