package runtime

// Bilinear fills slot To with Σ_i v[Partners[i]] · (Sums·v)_i: a polynomial
// with one component, each of whose terms is split in two. Far fewer halves
// than terms need to be multiplied out.
type Bilinear[F Float] struct {
	To       int
	Keep     int // the first of the slots that hold Sums·v for one point
	Partners []int32
	Sums     Matrix[F]

	cpu  *kernels[F]
	back backMatrix[F]
}

func (s *Bilinear[F]) prepare(k *kernels[F]) {
	s.cpu = k
	s.Sums.prepare(k)
}

func (s *Bilinear[F]) point(_ *workspace[F], v []F) {
	sums := v[s.Keep:]
	s.Sums.point(sums, v, noFloor[F]())
	v[s.To] = s.cpu.dotPoint(sums, v, s.Partners)
}

func (s *Bilinear[F]) block(_ *workspace[F], v []F) {
	sum := rowAt(v, s.To)
	*sum = [lanes]F{}
	for i := range s.Sums.bands {
		b := &s.Sums.bands[i]
		yield(i)
		s.cpu.bilinear(sum, v, &b.rows, s.Partners[b.first:])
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
