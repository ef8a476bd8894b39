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

	cpu           *kernels[float64]
	mean, weights []float64 // on the grid
}

func (e *Encoder) prepare() {
	e.cpu = chooseKernels[float64]()
	e.Analysis.prepare()
	e.Synthesis.prepare()
	e.mean, e.weights = aligned[float64](e.Size), aligned[float64](e.Size)
	for i := range e.Size {
		e.mean[i], e.weights[i] = e.Mean[i%len(e.Mean)], e.Weights[i%len(e.Weights)]
	}
}

func (e *Encoder) encode(s *scratch, x, in []float64, count int, all []Coordinate) *RangeError {
	stride, chunk := len(in)/count, e.Analysis.chunk()
	for first := 0; first < count; first += chunk {
		n := min(chunk, count-first)
		size := roundUp(n*e.Size, 8) // whole cache lines
		both := s.field.take(2*size + n*e.Count)
		centred, kept, modes := both[:n*e.Size], both[size:][:n*e.Size], both[2*size:]
		for i := range n {
			e.cpu.subtract(centred[i*e.Size:][:e.Size], in[(first+i)*stride+e.Position:], e.mean)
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
			lost := math.Sqrt(e.cpu.squares(e.weights, centred[i*e.Size:], kept[i*e.Size:]))
			if !(lost <= e.Allowance) {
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
