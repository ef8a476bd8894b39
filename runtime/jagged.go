package runtime

// Jagged fills the slots from To on with Sums·v: the components of a
// polynomial that has several, from its terms.
type Jagged[F Float] struct {
	To   int
	Sums Matrix[F]

	back backMatrix[F]
}

func (s *Jagged[F]) prepare(k *kernels[F]) { s.Sums.prepare(k) }

func (s *Jagged[F]) point(_ *workspace[F], v []F) { s.Sums.point(v[s.To:], v, noFloor[F]()) }

func (s *Jagged[F]) block(_ *workspace[F], v []F) { s.Sums.block(v[s.To*lanes:], v, noFloor[F]()) }

func (s *Jagged[F]) reverse(k *kernels[F]) { s.back.prepare(k, &s.Sums) }

func (s *Jagged[F]) adjoint(w *workspace[F], _, dv []F) {
	// A Jacobian asks for one row at a time.
	m, byRow := &s.Sums, dv[s.To:][:len(s.Sums.Counts)]
	only, first := -1, 0
	for i, d := range byRow {
		switch {
		case d != 0 && only >= 0:
			s.back.addTo(w, dv, byRow)
			return
		case d != 0:
			only = i
		case only < 0:
			first += int(m.Counts[i])
		}
	}
	if only >= 0 {
		d, values := byRow[only], m.Values[first:]
		for k, column := range m.Columns[m.Starts[only]:][:m.Counts[only]] {
			dv[column] += d * values[k]
		}
	}
}
