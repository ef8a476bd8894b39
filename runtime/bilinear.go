package runtime

// Bilinear fills slot To with Σ_i v[Partners[i]] · (Sums·v)_i: a polynomial
// with one component, each of whose terms is split in two. Far fewer halves
// than terms need to be multiplied out.
type Bilinear[F Float] struct {
	To       int
	Keep     int // the first of the slots that hold Sums·v
	Partners []int32
	Sums     Matrix[F]

	cpu   *kernels[F]
	zeros *[lanes]F
	kept  []sparseRows[F] // for each band that is quicker in panels, rows that pick its sums
	back  backMatrix[F]
}

func (s *Bilinear[F]) prepare(k *kernels[F]) {
	s.cpu, s.zeros = k, rowAt(aligned[F](lanes), 0)
	s.Sums.prepare(k)
	s.kept = make([]sparseRows[F], len(s.Sums.bands))
	for i, b := range s.Sums.bands {
		// Panels load less, but their sums take a second pass, which only long rows pay for.
		if n := len(b.rows.counts); b.denseBlock && len(b.rows.values) > 16*n {
			s.kept[i] = selection[F](s.Keep+b.first, n)
		}
	}
}

// selection returns the rows that pick n slots from first on.
func selection[F Float](first, n int) (m sparseRows[F]) {
	for i := range int32(n) {
		m.counts, m.starts, m.columns = append(m.counts, 1), append(m.starts, i), append(m.columns, int32(first)+i)
		m.bias, m.values = append(m.bias, 0), append(m.values, 1)
	}
	return m
}

func (s *Bilinear[F]) point(_ *workspace[F], v []F) {
	sums := v[s.Keep:]
	s.Sums.point(sums, v, noFloor[F]())
	v[s.To] = s.cpu.dotPoint(sums, v, s.Partners)
}

func (s *Bilinear[F]) block(_ *workspace[F], v []F) {
	sum, start := rowAt(v, s.To), s.zeros
	for i := range s.Sums.bands {
		b := &s.Sums.bands[i]
		rows := &b.rows
		if yield(i); s.kept[i].counts != nil {
			rows = &s.kept[i]
			s.cpu.panel(v[(s.Keep+b.first)*lanes:], v, &b.dense, noFloor[F]())
		}
		s.cpu.bilinear(sum, start, v, rows, s.Partners[b.first:])
		start = sum
	}
}

func (s *Bilinear[F]) reverse(k *kernels[F]) { s.back.prepare(k, &s.Sums) }

func (s *Bilinear[F]) adjoint(w *workspace[F], v, dv []F) {
	d := dv[s.To]
	if d == 0 {
		return
	}
	byRow, sums := w.byRow.take(len(s.Partners)), v[s.Keep:][:len(s.Partners)]
	for i, partner := range s.Partners {
		byRow[i] = d * v[partner]
		dv[partner] += d * sums[i]
	}
	s.back.addTo(w, dv, byRow)
}
