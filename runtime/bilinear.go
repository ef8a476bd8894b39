package runtime

// Bilinear is Rows and then Sums, where nothing else reads the rows. The first
// product of each sum is a slot times 1, and the others are the next rows, each
// times a partner. In lanes, most rows then need not be stored.
type Bilinear struct {
	Rows Sparse
	Sums Sums

	pieces  []piece
	onLanes func(sum, start *[lanes]float64, v []float64, m *sparseRows[float64], partners []int32)
}

// A piece is the rows of one band that belong to one sum.
type piece struct {
	sum, start int // slots
	rows       sparseRows[float64]
	partners   []int32
	stored     *band[float64] // whose panels must come first, unless nil
}

func (s *Bilinear) prepare() {
	s.Rows.prepare()
	s.Sums.prepare()
	s.onLanes = bilinearKernel.best()
	sum, start, left, pairs := s.Sums.To.At-1, 0, 0, s.Sums.Pairs
	for i := range s.Rows.rows.bands {
		b := &s.Rows.rows.bands[i]
		rows, stored := b.rows, b
		// Panels load less, but their sums take a second pass, which only long rows pay for.
		if n := len(rows.counts); b.denseBlock && len(rows.values) > 16*n {
			rows = selection(s.Rows.To.At+b.first, n)
		} else {
			stored = nil
		}
		for len(rows.counts) > 0 {
			if left == 0 {
				sum++
				start, left, pairs = int(pairs[0]), int(s.Sums.Counts[sum-s.Sums.To.At])-1, pairs[2:]
			}
			p := piece{sum: sum, start: start, stored: stored}
			for p.rows, rows = rows.cut(min(left, len(rows.counts))); len(p.partners) < len(p.rows.counts); pairs = pairs[2:] {
				p.partners = append(p.partners, pairs[1])
			}
			s.pieces, start, left, stored = append(s.pieces, p), sum, left-len(p.partners), nil
		}
	}
}

// selection returns the rows that pick n slots from first on.
func selection(first, n int) (m sparseRows[float64]) {
	for i := range int32(n) {
		m.counts, m.starts, m.columns = append(m.counts, 1), append(m.starts, i), append(m.columns, int32(first)+i)
		m.bias, m.values = append(m.bias, 0), append(m.values, 1)
	}
	return m
}

func (s *Bilinear) points(c *call) bool { return s.Rows.points(c) && s.Sums.points(c) }

func (s *Bilinear) block(c *call) bool {
	v := c.areas[Slots].data
	for i := range s.pieces {
		p := &s.pieces[i]
		if yield(i); p.stored != nil {
			s.Rows.rows.panel(v[(s.Rows.To.At+p.stored.first)*lanes:], v, &p.stored.dense, s.Rows.rows.floor)
		}
		s.onLanes(rowAt(v, p.sum), rowAt(v, p.start), v, &p.rows, p.partners)
	}
	return true
}

var bilinearKernel = kernel[func(sum, start *[lanes]float64, v []float64, m *sparseRows[float64], partners []int32)]{"portable": bilinearGo}

// bilinearGo sets sum to start plus each row of m·v times the slot that is its partner.
func bilinearGo(sum, start *[lanes]float64, v []float64, m *sparseRows[float64], partners []int32) {
	var inner [lanes]float64
	*sum = *start
	values := m.values
	for j, n := range m.counts {
		sumRows(&inner, v, m.columns[m.starts[j]:][:n], values[:n], m.bias[j])
		values = values[n:]
		addProducts(sum, rowAt(v, int(partners[j])), &inner)
	}
}
