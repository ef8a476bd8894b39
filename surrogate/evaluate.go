package surrogate

import (
	"slices"

	"github.com/opgen/opgen/runtime"
)

// An Evaluator computes a surrogate with the kernels and tables of its
// generated package. It is safe for concurrent use. Slices of the wrong length
// give an error, and inputs out of range a [*runtime.RangeError].
type Evaluator interface {
	// Eval writes the outputs at the point in to out.
	Eval(out, in []float64) error

	// EvalBatch does so for each row of in and out.
	EvalBatch(out, in []float64) error

	// Jacobian writes the derivatives at in to jac, a row for each output.
	Jacobian(jac, in []float64) error

	// VectorJacobian writes to gradient that of Σ_i weights[i] · out[i] at in.
	VectorJacobian(gradient, weights, in []float64) error

	// Encode, Core and Decode are the stages of Eval. They pass on the
	// coordinates x and the components z of all outputs.
	Encode(x, in []float64) error
	Core(z, x []float64) error
	Decode(out, z []float64) error
}

// Evaluator lowers s, which must be valid and is not to change while the result
// is in use. That is a [*runtime.Program] of float32 or float64, within a
// [*runtime.Signed] if an output needs one.
func (s *Surrogate) Evaluator() Evaluator {
	c := s.Composition()
	if c.Precision == Float32 {
		return evaluator[float32](c)
	}
	return evaluator[float64](c)
}

func evaluator[F runtime.Float](s *Composition) Evaluator {
	signs := make([]float64, len(s.Outputs))
	for i := range s.Outputs {
		// A link keeps the sign by itself, but a network only approximates the link.
		if out := &s.Outputs[i]; out.Link.Kind == "" || s.Network != nil {
			signs[i] = out.Sign
		}
	}
	if slices.Min(signs) == 0 && slices.Max(signs) == 0 {
		return Lower[F](s)
	}
	return &runtime.Signed[F]{Signs: signs, Program: Lower[F](s)}
}
