package runtime

// Jagged fills the slots from To on with Sums·v: the components of a
// polynomial that has several, from its terms.
type Jagged[F Float] struct {
	To   int
	Sums Matrix[F]
}

func (s *Jagged[F]) prepare(k *kernels[F]) { s.Sums.prepare(k) }

func (s *Jagged[F]) point(_ *workspace[F], v []F) { s.Sums.point(v[s.To:], v, noFloor[F]()) }

func (s *Jagged[F]) block(_ *workspace[F], v []F) { s.Sums.block(v[s.To*lanes:], v, noFloor[F]()) }

func (s *Jagged[F]) reverse(*kernels[F]) {}

// adjoint goes by rows, since a Jacobian asks for one at a time.
func (s *Jagged[F]) adjoint(_ *workspace[F], _, dv []F) {
	m, values := &s.Sums, s.Sums.Values
	for i, n := range m.Counts {
		if d := dv[s.To+i]; d != 0 {
			for k, column := range m.Columns[m.Starts[i]:][:n] {
				dv[column] += d * values[k]
			}
		}
		values = values[n:]
	}
}
