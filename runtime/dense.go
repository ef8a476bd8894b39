package runtime

// Dense applies a matrix along the middle axis of a row-major
// Outer × Cols × Inner array, and adds Bias if Inner is 1. Its result is never
// in lanes, and its argument may be only if Outer and Inner are 1. If Inner is
// not, the argument must be in a workspace.
type Dense struct {
	To, From     Place
	Outer, Inner int
	Matrix       Matrix[float64]
	Transposed   bool
	Bias         []float64 // one for each row, one for all, or none

	packed packed[float64] // the transpose, if Inner is 1
	bias   []float64
	lines  tiling[float64] // otherwise
}

func (s *Dense) prepare() {
	k := newTiler(tile64Kernel)
	if s.Inner == 1 {
		s.bias = s.packed.packMatrix(k, s.Matrix, s.Transposed, s.Bias)
		return
	}
	values, rows, cols := s.Matrix.full(s.Transposed)
	s.packed.cpu = k
	s.lines = tiling[float64]{
		cRow: s.Inner, gain: 1, a: values, aRow: cols, aColumn: 1, bRow: s.Inner, bStrip: k.width,
		rows: rows, columns: s.Inner, depth: cols,
	}
}

// packMatrix stores what multiplies rows as m does columns, and returns the bias in full.
func (p *packed[F]) packMatrix(k tiler[F], m Matrix[F], transposed bool, bias []float64) []float64 {
	values, depth, columns := m.full(!transposed)
	if p.pack(k, values, depth, columns, columns, 1); bias == nil {
		return nil
	}
	return repeated(bias, columns)
}

func (s *Dense) points(c *call) bool {
	if from := &c.areas[s.From.Area]; s.Outer*s.Inner == 1 {
		s.packed.multiply(c.at(s.To, 0), c.areas[s.To.Area].stride, s.bias, 1, c.at(s.From, 0), from.stride, from.step(), c.count)
		return true
	}
	for i := range c.count {
		dst, src := c.at(s.To, i), c.at(s.From, i)
		if s.Inner == 1 {
			s.packed.multiply(dst, s.packed.columns, s.bias, 1, src, s.packed.depth, 1, s.Outer)
			continue
		}
		for o := range s.Outer {
			t := s.lines
			t.c, t.b = dst[o*t.rows*s.Inner:], src[o*t.depth*s.Inner:]
			t.run(s.packed.cpu)
		}
	}
	return true
}

func (s *Dense) block(*call) bool { return false }

// Kronecker is [Dense] for a sparse matrix, without a bias. It may write a
// panel past its result.
type Kronecker struct {
	To, From     Place
	Outer, Inner int
	Matrix       Matrix[float64]
	Transposed   bool

	matrix Matrix[float64]
	rows   banded[float64]
}

func (s *Kronecker) prepare() {
	if s.matrix = s.Matrix.oriented(s.Transposed, nil); s.Inner == 1 {
		s.rows.panel, s.rows.panelPoint = panel64Kernel.best(), panelPoint64Kernel.best()
		s.rows.prepare(s.matrix, make([]float64, len(s.matrix.Counts)), false)
	}
}

func (s *Kronecker) points(c *call) bool {
	for i := range c.count {
		dst, src := c.at(s.To, i), c.at(s.From, i)
		for o := range s.Outer {
			if to, from := dst[o*len(s.matrix.Counts)*s.Inner:], src[o*s.matrix.Cols*s.Inner:]; s.Inner == 1 {
				s.rows.point(to, from)
			} else {
				s.combineLines(to, from)
			}
		}
	}
	return true
}

// combineLines applies the matrix to lines of Inner values.
func (s *Kronecker) combineLines(dst, src []float64) {
	m, values := &s.matrix, s.matrix.Values
	for i, n := range m.Counts {
		sum := dst[i*s.Inner:][:s.Inner]
		clear(sum)
		for k, column := range m.Columns[m.Starts[i]:][:n] {
			weight := values[k]
			for j, v := range src[int(column)*s.Inner:][:len(sum)] {
				sum[j] += weight * v
			}
		}
		values = values[n:]
	}
}

func (s *Kronecker) block(*call) bool { return false }
