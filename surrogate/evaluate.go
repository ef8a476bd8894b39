package surrogate

// An Evaluator computes a surrogate with the kernels and tables of its
// generated package. It is safe for concurrent use. Slices of the wrong length
// give an error, and inputs out of range a [*runtime.RangeError].
type Evaluator interface {
	// Eval writes the outputs at the point in to out.
	Eval(out, in []float64) error

	// EvalBatch does so for each row of in and out.
	EvalBatch(out, in []float64) error
}

// Evaluator lowers s, which must be valid and is not to change while the result
// is in use. That is a [*runtime.Program] of float32 or float64.
func (s *Surrogate) Evaluator() Evaluator {
	if s.Precision == Float32 {
		return Lower[float32](s)
	}
	return Lower[float64](s)
}
