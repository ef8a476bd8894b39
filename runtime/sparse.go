package runtime

import "math"

// PanelRows is the number of rows in a panel. A sparse product writes whole
// panels, so its result needs room for a multiple of this many slots.
const PanelRows = 8

// Sparse fills the slots from To on with Bias + Matrix·x, where x is the slots
// From in that area, and then applies a ReLU if it should.
type Sparse struct {
	To         Place
	From       []int32
	Matrix     Matrix[float64]
	Transposed bool
	Order      []int32   // of the transpose's rows that hold entries, or nil for all
	Bias       []float64 // one for each row, one for all, or none
	ReLU       bool

	rows banded[float64]
}

func (s *Sparse) prepare() {
	m := s.Matrix.oriented(s.Transposed, s.Order)
	slots := make([]int32, len(m.Columns))
	for k, column := range m.Columns {
		slots[k] = s.From[column]
	}
	m.Columns = slots
	s.rows.sparse, s.rows.panel, s.rows.panelPoint = sparse64Kernel.best(), panel64Kernel.best(), panelPoint64Kernel.best()
	s.rows.prepare(m, repeated(s.Bias, len(m.Counts)), s.ReLU)
}

func (s *Sparse) points(c *call) bool {
	for i := range c.count {
		v := c.at(Place{Area: s.To.Area}, i)
		s.rows.point(v[s.To.At:], v)
	}
	return true
}

func (s *Sparse) block(c *call) bool {
	s.rows.block(c.at(s.To, 0), c.areas[Slots].data)
	return true
}

// banded is the map max(bias + m·v, floor), where floor is 0 or −∞.
type banded[F Float] struct {
	bands []band[F]
	floor F

	sparse            func(dst, v []F, m *sparseRows[F], floor F) // nil to use only panels
	panel, panelPoint func(dst, v []F, m *panels[F], floor F)     // panel is nil without vectors
}

// A band is as many rows as one call of a kernel should take: the garbage
// collector cannot interrupt assembly.
type band[F Float] struct {
	first int
	rows  sparseRows[F]
	dense panels[F]

	densePoint, denseBlock bool // whether panels are the faster form
}

// sparseRows are some rows of a Matrix, with their biases.
type sparseRows[F Float] struct {
	counts, starts, columns []int32
	bias, values            []F
}

// cut returns the first n rows, and the rest.
func (m sparseRows[F]) cut(n int) (head, rest sparseRows[F]) {
	size := 0
	for _, count := range m.counts[:n] {
		size += int(count)
	}
	return sparseRows[F]{m.counts[:n], m.starts[:n], m.columns, m.bias[:n], m.values[:size]},
		sparseRows[F]{m.counts[n:], m.starts[n:], m.columns, m.bias[n:], m.values[size:]}
}

// panels are groups of PanelRows rows. Panel i uses the next counts[i] columns.
// Its values are its biases and then each of these columns, zeros included.
type panels[F Float] struct {
	counts, columns []int32
	values          []F
}

func (m *banded[F]) prepare(matrix Matrix[F], bias []F, relu bool) {
	const bandSize = 1 << 15 // rows and values
	span := 0
	for _, c := range matrix.Columns {
		span = max(span, int(c)+1)
	}
	places, rest := make([]int32, span), sparseRows[F]{matrix.Counts, matrix.Starts, matrix.Columns, bias, matrix.Values}
	for len(rest.counts) > 0 {
		b, n, size := band[F]{first: len(matrix.Counts) - len(rest.counts)}, 0, 0
		for ; n < len(rest.counts) && (size+n < bandSize || n%PanelRows != 0); n++ {
			size += int(rest.counts[n])
		}
		b.rows, rest = rest.cut(n)
		dense := packPanels(&b.rows, places)
		vector, padded := m.panel != nil, PanelRows*len(dense.columns)
		b.densePoint, b.denseBlock = vector || 2*padded < 3*size, vector && (padded < 2*size || m.sparse == nil)
		if b.densePoint {
			b.dense = dense
		}
		m.bands = append(m.bands, b)
	}
	if !relu {
		m.floor = F(math.Inf(-1))
	}
}

// packPanels packs rows. It borrows places, a zero for each column.
func packPanels[F Float](m *sparseRows[F], places []int32) panels[F] {
	var p panels[F]
	var all []F
	var zeros [PanelRows]F
	values := m.values
	for first := 0; first < len(m.counts); first += PanelRows {
		top, before := len(all), len(p.columns)
		all = append(all, zeros[:]...)
		for i := range min(PanelRows, len(m.counts)-first) {
			all[top+i] = m.bias[first+i]
			for k, c := range m.columns[m.starts[first+i]:][:m.counts[first+i]] {
				if places[c] == 0 {
					p.columns, all = append(p.columns, c), append(all, zeros[:]...)
					places[c] = int32(len(p.columns) - before)
				}
				all[top+int(places[c])*PanelRows+i] += values[k]
			}
			values = values[m.counts[first+i]:]
		}
		for _, c := range p.columns[before:] {
			places[c] = 0
		}
		p.counts = append(p.counts, int32(len(p.columns)-before))
	}
	p.values = aligned[F](len(all))
	copy(p.values, all)
	return p
}

func (m *banded[F]) point(dst, v []F) {
	for i := range m.bands {
		yield(i)
		if b := &m.bands[i]; b.densePoint {
			m.panelPoint(dst[b.first:], v, &b.dense, m.floor)
		} else {
			sparsePoint(dst[b.first:], v, &b.rows, m.floor)
		}
	}
}

func (m *banded[F]) block(dst, v []F) {
	for i := range m.bands {
		yield(i)
		if b := &m.bands[i]; b.denseBlock {
			m.panel(dst[b.first*lanes:], v, &b.dense, m.floor)
		} else {
			m.sparse(dst[b.first*lanes:], v, &b.rows, m.floor)
		}
	}
}
