package runtime

// Squares sets one value to Σ_i Weights[i] · (A[i] − B[i])². It cannot work on lanes.
type Squares struct {
	To, A, B Place
	Weights  []float64

	weights []float64
	sum     func(weights, a, b []float64) float64
}

func (s *Squares) prepare() {
	s.weights, s.sum = repeated(s.Weights, len(s.Weights)), squaresKernel.best()
}

func (s *Squares) points(c *call) bool {
	for i := range c.count {
		yield(i)
		c.at(s.To, i)[0] = s.sum(s.weights, c.at(s.A, i), c.at(s.B, i))
	}
	return true
}

func (s *Squares) block(*call) bool { return false }

var squaresKernel = kernel[func(weights, a, b []float64) float64]{"portable": squaresGo}

func squaresGo(weights, a, b []float64) float64 {
	var even, odd float64
	a, b = a[:len(weights)], b[:len(weights)]
	for i, w := range weights {
		d := a[i] - b[i]
		even, odd = odd, even+w*d*d
	}
	return even + odd
}
