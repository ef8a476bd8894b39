package runtime

// Network fills the slots from To on with the result of its layers, between
// which lies a ReLU. The first layer reads slots, and each other the layer
// before it.
type Network[F Float] struct {
	To     int
	Layers []Matrix[F]

	neurons, widest int // of the hidden layers, in whole panels
	back            []backMatrix[F]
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

func (s *Network[F]) reverse(k *kernels[F]) {
	s.back = make([]backMatrix[F], len(s.Layers))
	for i := range s.Layers {
		s.back[i].prepare(k, &s.Layers[i])
	}
}

func (s *Network[F]) adjoint(w *workspace[F], _, dv []F) {
	byRow, neurons := dv[s.To:], w.hidden.take(s.neurons)
	gate := [2]F{0, 1} // spares a branch that cannot be predicted
	for i := len(s.Layers) - 1; i > 0; i-- {
		first := len(neurons) - s.width(i-1)
		layer, sums := neurons[first:], s.back[i].apply(w, byRow)
		neurons, byRow = neurons[:first], w.byRow.take(s.widest)[:len(layer)]
		clear(byRow)
		for j, target := range s.back[i].targets[:len(sums)] {
			active := 0
			if layer[target] > 0 {
				active = 1
			}
			byRow[target] = gate[active] * sums[j]
		}
	}
	s.back[0].addTo(w, dv, byRow)
}
