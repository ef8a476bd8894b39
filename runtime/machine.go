package runtime

import "sync"

// A Machine is a function and its derivatives, as programs. A method needs only
// the programs that are named for it.
//
// Its methods are safe for concurrent use and do not allocate once warm. Their
// arguments must not overlap.
type Machine struct {
	NumInputs, NumOutputs int
	Labels                []Label // name the inputs in errors; optional

	Value     *Program // of in: for Eval and EvalBatch
	Gradient  *Program // of in and weights: for VectorJacobian, and Jacobian by rows
	Tangent   *Program // of in and a direction: for Jacobian by columns, unless nil
	Halves    *Halves  // for Jacobian by both, unless nil
	Curvature *Program // of in, weights and a direction: for Hessian

	Encoder, Inner, Decoder *Program // for Encode, Core and Decode
}

// Eval writes the outputs at the point in to out.
func (m *Machine) Eval(out, in []float64) error { return m.Value.apply(m.Labels, out, in, nil) }

// EvalBatch does what Eval does for each row of in and out. After an error,
// the contents of out are unspecified.
func (m *Machine) EvalBatch(out, in []float64) error {
	if len(in) == m.NumInputs && len(out) == m.NumOutputs {
		return m.Eval(out, in)
	}
	n := len(in) / m.NumInputs
	if len(in) != n*m.NumInputs || int64(len(out)) != int64(n)*int64(m.NumOutputs) {
		return batchLengthError(len(out), len(in), m.NumOutputs, m.NumInputs)
	}
	return m.Value.batch(m.Labels, out, nil, in, n)
}

// Jacobian writes the derivatives at the point in to jac, which has a row of
// NumInputs for each output. At a kink it gives those of one side.
func (m *Machine) Jacobian(jac, in []float64) error {
	if len(in) != m.NumInputs || int64(len(jac)) != int64(m.NumOutputs)*int64(m.NumInputs) {
		return lengthError(len(jac), len(in), m.NumOutputs*m.NumInputs, m.NumInputs)
	}
	if m.Halves != nil {
		return m.Halves.jacobian(m.Labels, jac, in)
	}
	if m.Tangent != nil {
		return m.Tangent.matrix(m.Labels, jac, true, in, nil)
	}
	return m.Gradient.matrix(m.Labels, jac, false, in, nil)
}

// Halves are a function f(g(in)), where g has few values. The Jacobian of f comes
// by columns, and each of its rows then weights a gradient of g.
type Halves struct {
	Value, Gradient *Program // of g
	Tangent         *Program // of f

	pool sync.Pool
}

func (h *Halves) jacobian(labels []Label, jac, in []float64) error {
	memory, ok := h.pool.Get().(*buffer[float64])
	if !ok {
		memory = new(buffer[float64])
	}
	defer h.pool.Put(memory)
	both := memory.take(h.Value.Result * (1 + h.Tangent.Result))
	g, rows := both[:h.Value.Result], both[h.Value.Result:]
	if err := h.Value.apply(labels, g, in, nil); err != nil {
		return err
	}
	if err := h.Tangent.matrix(labels, rows, true, g, nil); err != nil {
		return err
	}
	return h.Gradient.batch(labels, jac, in, rows, h.Tangent.Result)
}

// VectorJacobian writes to gradient that of Σ_i weights[i] · out[i] at the
// point in. It costs a few evaluations, however many inputs and outputs there are.
func (m *Machine) VectorJacobian(gradient, weights, in []float64) error {
	if len(in) == m.NumInputs && len(gradient) == m.NumInputs && len(weights) != m.NumOutputs {
		return countError(len(weights), m.NumOutputs, "weights")
	}
	return m.Gradient.apply(m.Labels, gradient, in, weights)
}

// Hessian writes to h the NumInputs × NumInputs second derivatives of
// Σ_i weights[i] · out[i] at the point in.
func (m *Machine) Hessian(h, weights, in []float64) error {
	if len(in) != m.NumInputs || int64(len(h)) != int64(m.NumInputs)*int64(m.NumInputs) {
		return lengthError(len(h), len(in), m.NumInputs*m.NumInputs, m.NumInputs)
	}
	if len(weights) != m.NumOutputs {
		return countError(len(weights), m.NumOutputs, "weights")
	}
	return m.Curvature.matrix(m.Labels, h, false, in, weights)
}

// Encode writes the coordinates of the point in to x.
func (m *Machine) Encode(x, in []float64) error { return m.Encoder.apply(m.Labels, x, in, nil) }

// Core writes the components of all outputs at the coordinates x to z. A
// [RangeError] gives the position in x.
func (m *Machine) Core(z, x []float64) error { return m.Inner.apply(nil, z, x, nil) }

// Decode writes the outputs that have the components z to out.
func (m *Machine) Decode(out, z []float64) error { return m.Decoder.apply(nil, out, z, nil) }
