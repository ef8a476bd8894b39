package surrogate

// A Network is a strict ReLU network A_L ∘ ReLU ∘ … ∘ ReLU ∘ A_0. It takes
// the coordinates x and gives the components z of all outputs in order,
// [Polynomial.Rank] of them for each. It is the whole core: the coordinates'
// maps and the outputs' links are emulated within it, not applied around it.
type Network struct {
	// Bounds has, for each output, a proved bound on the Euclidean distance
	// between the network's components and the polynomial's, in exact
	// arithmetic and anywhere in the ranges.
	Bounds Vector `json:"bounds"`

	// Errors has, for each output, the root mean square of that distance at
	// random points, relative to the spread of the polynomial's components.
	Errors Vector `json:"errors"`

	Layers []Layer `json:"layers"`
}

// A Layer is the affine map Matrix · v + Bias.
type Layer struct {
	Bias Vector `json:"bias"`
	Matrix
}

// Size counts the weights and biases that are not zero.
func (n *Network) Size() (size int) {
	count := func(values []float64) {
		for _, v := range values {
			if v != 0 {
				size++
			}
		}
	}
	for _, layer := range n.Layers {
		count(layer.Bias)
		for _, row := range layer.Rows {
			count(row.Values)
		}
	}
	return size
}

// Depth is the number of hidden layers.
func (n *Network) Depth() int { return len(n.Layers) - 1 }

// Width is the number of neurons in the widest hidden layer.
func (n *Network) Width() (width int) {
	for _, layer := range n.Layers[:n.Depth()] {
		width = max(width, len(layer.Rows))
	}
	return width
}
