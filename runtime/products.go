package runtime

// Products fills the slots from To on, each with the product of a pair of
// earlier slots.
type Products[F Float] struct {
	To    int
	Pairs []int32

	cpu *kernels[F]
}

func (s *Products[F]) prepare(k *kernels[F]) { s.cpu = k }

func (s *Products[F]) point(_ *workspace[F], v []F) { s.cpu.multiplyPoint(v[s.To:], v, s.Pairs) }

func (s *Products[F]) block(_ *workspace[F], v []F) {
	const most = 4096 // products between yields
	for i := 0; 2*i < len(s.Pairs); i += most {
		yield(i)
		s.cpu.multiply(v[(s.To+i)*lanes:], v, s.Pairs[2*i:min(2*(i+most), len(s.Pairs))])
	}
}

func (s *Products[F]) reverse(*kernels[F]) {}

func (s *Products[F]) adjoint(_ *workspace[F], v, dv []F) {
	own := dv[s.To:][:len(s.Pairs)/2]
	for j := len(own) - 1; j >= 0; j-- {
		a, b, d := s.Pairs[2*j], s.Pairs[2*j+1], own[j]
		dv[a] += d * v[b]
		dv[b] += d * v[a]
	}
}
