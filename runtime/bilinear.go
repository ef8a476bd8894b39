package runtime

// Bilinear fills slot To with Σ_i v[Partners[i]] · (Sums·v)_i: a polynomial
// with one component, each of whose terms is split in two. Far fewer halves
// than terms need to be multiplied out.
type Bilinear[F Float] struct {
	To       int
	Partners []int32
	Sums     Matrix[F]

	cpu *kernels[F]
}

func (s *Bilinear[F]) prepare(k *kernels[F]) {
	s.cpu = k
	s.Sums.prepare(k)
}

func (s *Bilinear[F]) point(w *workspace[F], v []F) {
	sums := w.hidden.take(roundUp(len(s.Partners), PanelRows))
	s.Sums.point(sums, v, noFloor[F]())
	v[s.To] = s.cpu.dotPoint(sums, v, s.Partners)
}

func (s *Bilinear[F]) block(_ *workspace[F], v []F) {
	sum := rowAt(v, s.To)
	*sum = [lanes]F{}
	for i := range s.Sums.bands {
		b := &s.Sums.bands[i]
		yield()
		s.cpu.bilinear(sum, v, &b.rows, s.Partners[b.first:])
	}
}
