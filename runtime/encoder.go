package runtime

import "math"

// An Encoder turns the field a, which is the Size inputs from Position on, into
// the Count coordinates from First on: x = clamp(Analysis(a − Mean)). The field
// is in range if r = a − Mean − Synthesis(x) has √(Σ Weights[i]·r_i²) ≤ Allowance.
type Encoder struct {
	Position, Size      int
	First, Count        int
	Allowance           float64
	Mean, Weights       []float64 // on the grid, or one value for all of it
	Analysis, Synthesis Linear

	mean, weights []float64 // on the grid
}

func (e *Encoder) prepare() {
	e.Analysis.prepare()
	e.Synthesis.prepare()
	e.mean, e.weights = make([]float64, e.Size), make([]float64, e.Size)
	for i := range e.Size {
		e.mean[i], e.weights[i] = e.Mean[i%len(e.Mean)], e.Weights[i%len(e.Weights)]
	}
}

func (e *Encoder) encode(s *scratch, x, in []float64, count int, all []Coordinate) *RangeError {
	stride, chunk := len(in)/count, e.Analysis.chunk()
	for first := 0; first < count; first += chunk {
		n := min(chunk, count-first)
		both := s.field.take(n * (2*e.Size + e.Count))
		centred, kept, modes := both[:n*e.Size], both[n*e.Size:][:n*e.Size], both[2*n*e.Size:]
		for i := range n {
			subtract(centred[i*e.Size:][:e.Size], in[(first+i)*stride+e.Position:], e.mean)
		}
		e.Analysis.apply(s, modes, e.Count, centred, n)
		for i := range n {
			own := modes[i*e.Count:][:e.Count]
			for j := range own {
				c := &all[e.First+j]
				own[j] = clamp(own[j], c.Lo, c.Hi)
			}
			copy(x[(first+i)*len(all)+e.First:], own)
		}
		e.Synthesis.apply(s, kept, e.Size, modes, n)
		for i := range n {
			if lost := distance(centred[i*e.Size:], kept[i*e.Size:], e.weights); !(lost <= e.Allowance) {
				return &RangeError{Input: e.Position, Value: lost, Hi: e.Allowance, Field: true}
			}
		}
	}
	return nil
}

func (e *Encoder) reverse() { e.Analysis.reverse() }

func (e *Encoder) adjoint(s *scratch, gradient, byX, x []float64, all []Coordinate) {
	own := s.field.take(e.Count)
	for j := range own {
		own[j] = 0 // where it is clamped
		if i := e.First + j; all[i].Lo < x[i] && x[i] < all[i].Hi {
			own[j] = byX[i]
		}
	}
	e.Analysis.adjoint(s, gradient[e.Position:][:e.Size], own)
}

func subtract(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}

// distance returns √(Σ weights[i] · (a[i] − b[i])²).
func distance(a, b, weights []float64) float64 {
	var even, odd float64
	a, b = a[:len(weights)], b[:len(weights)]
	for i, w := range weights {
		d := a[i] - b[i]
		even, odd = odd, even+w*d*d
	}
	return math.Sqrt(even + odd)
}
