package runtime

import "math"

// reverse prepares what only derivatives need.
func (p *Program[F]) reverse() {
	for i, c := range p.Coordinates {
		if p.scales = append(p.scales, c.Scale); c.Log {
			p.logs = append(p.logs, i)
		}
	}
	for _, e := range p.Encoders {
		e.reverse()
	}
	for _, s := range p.Steps {
		s.reverse(p.cpu)
	}
	for i := range p.Outputs {
		p.Outputs[i].reverse()
	}
}

// Jacobian writes the derivatives at the point in to jac, which has a row of
// NumInputs for each output. At a kink, of a ReLU or of a clamp, it gives those
// of one side.
func (p *Program[F]) Jacobian(jac, in []float64) error {
	w := p.acquire()
	defer p.pool.Put(w)
	return p.jacobian(w, borrow(jac), borrow(in))
}

func (p *Program[F]) jacobian(w *workspace[F], jac, in []float64) error {
	if len(in) != p.NumInputs || int64(len(jac)) != int64(p.NumOutputs)*int64(p.NumInputs) {
		return lengthError(len(jac), len(in), p.NumOutputs*p.NumInputs, p.NumInputs)
	}
	x, err := p.forward(w, in)
	if err != nil {
		return err
	}
	p.reverseOnce.Do(p.reverse)
	n := len(x)
	for i := range p.Outputs {
		o := &p.Outputs[i]
		rows := jac[o.Position*p.NumInputs:][:o.Size*p.NumInputs]
		byX := rows
		if p.Encoders != nil {
			byX = w.byCoordinate.take(o.Size * n)
		}
		// One reverse sweep for each slot gives its derivatives by each y.
		byY := w.tangents.take(o.Rank*n + GroupSize)
		for j := range o.Rank {
			dv := w.adjoints.take(p.NumSlots)
			clear(dv)
			dv[o.Slot+j] = 1
			p.backward(w, byY[j*n:], dv)
		}
		o.pushForward(w, byX, byY, p.slopes(w, x))
		if p.Encoders != nil {
			for j := range o.Size {
				p.byInput(w, rows[j*p.NumInputs:][:p.NumInputs], byX[j*n:][:n], x)
			}
		}
	}
	return nil
}

// VectorJacobian writes to gradient that of Σ_i weights[i] · out[i] at the
// point in. It costs a few evaluations, however many inputs and outputs there are.
func (p *Program[F]) VectorJacobian(gradient, weights, in []float64) error {
	return p.vectorJacobian(borrow(gradient), borrow(weights), borrow(in), nil)
}

// vectorJacobian lets mask, unless nil, replace the weights once the slots are filled.
func (p *Program[F]) vectorJacobian(gradient, weights, in []float64, mask func(*workspace[F], []float64) []float64) error {
	if len(in) != p.NumInputs || len(gradient) != p.NumInputs {
		return lengthError(len(gradient), len(in), p.NumInputs, p.NumInputs)
	}
	if len(weights) != p.NumOutputs {
		return countError(len(weights), p.NumOutputs, "weights")
	}
	w := p.acquire()
	defer p.pool.Put(w)
	x, err := p.forward(w, in)
	if err != nil {
		return err
	}
	if p.reverseOnce.Do(p.reverse); mask != nil {
		weights = mask(w, weights)
	}
	seeds := w.byCoordinate.take(p.components)
	for i, rest := 0, seeds; i < len(p.Outputs); i++ {
		o := &p.Outputs[i]
		o.pullBack(w, rest[:o.Rank], weights[o.Position:][:o.Size])
		rest = rest[o.Rank:]
	}
	dv, scale := w.adjoints.take(p.NumSlots), largest(seeds)
	clear(dv)
	for i := range p.Outputs {
		o := &p.Outputs[i]
		divide(dv[o.Slot:], seeds[:o.Rank], scale)
		seeds = seeds[o.Rank:]
	}
	byY, slopes, byX := w.tangents.take(len(x)+GroupSize), p.slopes(w, x), gradient
	p.backward(w, byY, dv)
	if p.Encoders != nil {
		byX = w.byCoordinate.take(len(x))
	}
	scaleBy(byX, scale, slopes, byY)
	if p.Encoders != nil {
		p.byInput(w, gradient, byX, x)
	}
	return nil
}

// largest returns the greatest magnitude in v, or 1 if that is 0. Dividing by
// it brings v within the range of a float32.
func largest(v []float64) float64 {
	most := 0.0
	for _, value := range v {
		if math.Abs(value) > most {
			most = math.Abs(value)
		}
	}
	if most == 0 {
		return 1
	}
	return most
}

func divide[F Float](dst []F, v []float64, by float64) {
	for i, value := range v {
		dst[i] = F(value / by)
	}
}

// backward turns a function's derivatives dv by the slots of the last point
// into those by each coordinate's y.
func (p *Program[F]) backward(w *workspace[F], byY, dv []F) {
	for i := len(p.Steps) - 1; i >= 0; i-- {
		p.Steps[i].adjoint(w, w.single, dv)
	}
	p.cpu.contract(byY, w.single, dv, &p.expansion)
}

// slopes returns dy/dx for each coordinate.
func (p *Program[F]) slopes(w *workspace[F], x []float64) []float64 {
	if p.logs == nil {
		return p.scales
	}
	slopes := w.scratch.columns.take(len(x))
	copy(slopes, p.scales)
	for _, i := range p.logs {
		slopes[i] /= x[i] - p.Coordinates[i].Pole
	}
	return slopes
}

// scaleBy sets byX[i] to scale · slopes[i] · byY[i].
func scaleBy[F Float](byX []float64, scale float64, slopes []float64, byY []F) {
	byX, byY = byX[:len(slopes)], byY[:len(slopes)]
	for i, slope := range slopes {
		byX[i] = scale * float64(byY[i]) * slope
	}
}

// byInput turns derivatives by the coordinates x into those by the inputs.
func (p *Program[F]) byInput(w *workspace[F], gradient, byX, x []float64) {
	for i := range p.Coordinates {
		gradient[p.Coordinates[i].Position] = byX[i]
	}
	for _, e := range p.Encoders {
		e.adjoint(&w.scratch, gradient, byX, x, p.Coordinates)
	}
}
