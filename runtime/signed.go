package runtime

import "math"

// Signed is a [Program] whose outputs keep their signs: a value of the other
// sign becomes 0, and so do its derivatives. It wraps the program so that one
// without signs pays nothing for them.
type Signed[F Float] struct {
	Signs   []float64 // for each of the program's Outputs: 1, −1, or 0 for either
	Program *Program[F]
}

// Eval is [Program.Eval] with the signs kept.
func (s *Signed[F]) Eval(out, in []float64) error { return s.clamp(out, s.Program.Eval(out, in)) }

// EvalBatch is [Program.EvalBatch] with the signs kept.
func (s *Signed[F]) EvalBatch(out, in []float64) error {
	return s.clamp(out, s.Program.EvalBatch(out, in))
}

// Encode is [Program.Encode].
func (s *Signed[F]) Encode(x, in []float64) error { return s.Program.Encode(x, in) }

// Core is [Program.Core]. Components have no sign to keep.
func (s *Signed[F]) Core(z, x []float64) error { return s.Program.Core(z, x) }

// Decode is [Program.Decode] with the signs kept.
func (s *Signed[F]) Decode(out, z []float64) error { return s.clamp(out, s.Program.Decode(out, z)) }

// clamp gives the rows of out their signs, unless they come with an error.
func (s *Signed[F]) clamp(out []float64, err error) error {
	if err != nil {
		return err
	}
	for i, sign := range s.Signs {
		if sign == 0 {
			continue
		}
		o := &s.Program.Outputs[i]
		size, stride := o.Size, s.Program.NumOutputs
		if size == stride {
			size, stride = len(out), len(out)
		}
		for first := o.Position; first < len(out); first += stride {
			keepSign(out[first:][:size], sign)
		}
	}
	return nil
}

// keepSign zeroes the values of the other sign, and −0. It chooses between
// integers, since that needs no branch.
func keepSign(values []float64, sign float64) {
	for i, v := range values {
		bits := math.Float64bits(v)
		if sign*v <= 0 {
			bits = 0
		}
		values[i] = math.Float64frombits(bits)
	}
}

// Jacobian is [Program.Jacobian] with zeros in the rows of clamped values.
func (s *Signed[F]) Jacobian(jac, in []float64) error {
	p := s.Program
	w := p.acquire()
	defer p.pool.Put(w)
	err := p.jacobian(w, borrow(jac), borrow(in))
	if err == nil {
		s.zeroClamped(w, jac, p.NumInputs)
	}
	return err
}

// VectorJacobian is [Program.VectorJacobian] without the clamped values.
func (s *Signed[F]) VectorJacobian(gradient, weights, in []float64) error {
	return s.Program.vectorJacobian(borrow(gradient), borrow(weights), borrow(in), s.unclamped)
}

// unclamped returns weights with zeros for the values that are clamped at the last point.
func (s *Signed[F]) unclamped(w *workspace[F], weights []float64) []float64 {
	kept := w.weights.take(len(weights))
	copy(kept, weights)
	s.zeroClamped(w, kept, 1)
	return kept
}

// zeroClamped clears the row of each value that is clamped at the last point.
func (s *Signed[F]) zeroClamped(w *workspace[F], rows []float64, width int) {
	values := w.values.take(s.Program.NumOutputs)
	for i, sign := range s.Signs {
		if sign == 0 {
			continue
		}
		o := &s.Program.Outputs[i]
		o.write(&w.scratch, values, w.single, 1, 1)
		for j := o.Position; j < o.Position+o.Size; j++ {
			if sign*values[j] < 0 {
				clear(rows[j*width:][:width])
			}
		}
	}
}
