package runtime

// Network fills the slots from To on with the result of its layers, between
// which lies a ReLU. The first layer reads slots, and each other the layer
// before it.
type Network[F Float] struct {
	To     int
	Layers []Matrix[F]

	neurons, widest int // of the hidden layers, in whole panels
}

func (s *Network[F]) prepare(k *kernels[F]) {
	for i := range s.Layers {
		s.Layers[i].prepare(k)
	}
	for i := range len(s.Layers) - 1 {
		s.neurons += s.width(i)
		s.widest = max(s.widest, s.width(i))
	}
}

func (s *Network[F]) width(layer int) int { return roundUp(len(s.Layers[layer].Counts), PanelRows) }

// point keeps every neuron, for the derivative.
func (s *Network[F]) point(w *workspace[F], v []F) {
	last := len(s.Layers) - 1
	from, to := v, w.hidden.take(s.neurons)
	for i := range last {
		s.Layers[i].point(to, from, 0)
		from, to = to, to[s.width(i):]
	}
	s.Layers[last].point(v[s.To:], from, noFloor[F]())
}

// block keeps two layers at a time.
func (s *Network[F]) block(w *workspace[F], v []F) {
	last := len(s.Layers) - 1
	from, both := v, w.hidden.take(2*s.widest*lanes)
	for i := range last {
		to := both[i%2*s.widest*lanes:]
		s.Layers[i].block(to, from, 0)
		from = to
	}
	s.Layers[last].block(v[s.To*lanes:], from, noFloor[F]())
}
