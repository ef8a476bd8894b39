package runtime

import "math"

// PanelRows is the number of rows in a panel. A [Matrix] writes whole panels,
// so its result needs room for a multiple of this many slots.
const PanelRows = 8

// A Matrix is a sparse affine map. Row i is Bias[i] plus the next Counts[i]
// Values, which lie in the columns listed from Columns[Starts[i]] on. The rows
// of a dense or jagged matrix thus share one list.
type Matrix[F Float] struct {
	Counts, Starts, Columns []int32
	Bias, Values            []F

	bands []band[F]
}

// A band is as many rows as one call of a kernel should take: the garbage
// collector cannot interrupt assembly.
type band[F Float] struct {
	cpu   *kernels[F]
	first int
	rows  sparseRows[F]
	dense panels[F]

	densePoint, denseBlock bool // whether panels are the faster form
}

// sparseRows are some rows of a Matrix, as its fields give them.
type sparseRows[F Float] struct {
	counts, starts, columns []int32
	bias, values            []F
}

// panels are groups of PanelRows rows. Panel i uses the next counts[i] columns.
// Its values are its biases and then each of these columns, zeros included.
type panels[F Float] struct {
	counts, columns []int32
	values          []F
}

func (m *Matrix[F]) prepare(k *kernels[F]) {
	const bandSize = 1 << 15 // rows and values
	places := make([]int32, m.span())
	values := m.Values
	for first, end := 0, 0; first < len(m.Counts); first = end {
		size := 0
		for ; end < len(m.Counts) && (size+end-first < bandSize || end%PanelRows != 0); end++ {
			size += int(m.Counts[end])
		}
		b := band[F]{cpu: k, first: first}
		b.rows = sparseRows[F]{m.Counts[first:end], m.Starts[first:end], m.Columns, m.Bias[first:end], values[:size]}
		values = values[size:]
		dense := packPanels(&b.rows, places)
		vector, padded := k.panel != nil, PanelRows*len(dense.columns)
		b.densePoint, b.denseBlock = vector || 2*padded < 3*size, vector && padded < 2*size
		if b.densePoint {
			b.dense = dense
		}
		m.bands = append(m.bands, b)
	}
}

// span returns the number of columns up to the last that is used.
func (m *Matrix[F]) span() (n int) {
	for _, c := range m.Columns {
		n = max(n, int(c)+1)
	}
	return n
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

// noFloor is the floor of a map that no ReLU follows.
func noFloor[F Float]() F { return F(math.Inf(-1)) }

// point sets dst to max(m·v, floor), where floor is 0 or noFloor.
func (m *Matrix[F]) point(dst, v []F, floor F) {
	for i := range m.bands {
		yield(i)
		if b := &m.bands[i]; b.densePoint {
			b.cpu.panelPoint(dst[b.first:], v, &b.dense, floor)
		} else {
			sparsePoint(dst[b.first:], v, &b.rows, floor)
		}
	}
}

// block is point for a block.
func (m *Matrix[F]) block(dst, v []F, floor F) {
	for i := range m.bands {
		yield(i)
		if b := &m.bands[i]; b.denseBlock {
			b.cpu.panel(dst[b.first*lanes:], v, &b.dense, floor)
		} else {
			b.cpu.sparse(dst[b.first*lanes:], v, &b.rows, floor)
		}
	}
}
