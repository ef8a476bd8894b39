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
	if len(in) != p.NumInputs || int64(len(jac)) != int64(p.NumOutputs)*int64(p.NumInputs) {
		return LengthError(len(jac), len(in), p.NumOutputs*p.NumInputs, p.NumInputs)
	}
	return p.jacobian(borrow(jac), borrow(in))
}

func (p *Program[F]) jacobian(jac, in []float64) error {
	w := p.acquire()
	defer p.pool.Put(w)
	x := p.forward(w, in)
	if x == nil {
		return p.Check(in)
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
	if len(in) != p.NumInputs || len(gradient) != p.NumInputs {
		return LengthError(len(gradient), len(in), p.NumInputs, p.NumInputs)
	}
	if len(weights) != p.NumOutputs {
		return countError(len(weights), p.NumOutputs, "weights")
	}
	return p.vectorJacobian(borrow(gradient), borrow(weights), borrow(in))
}

func (p *Program[F]) vectorJacobian(gradient, weights, in []float64) error {
	w := p.acquire()
	defer p.pool.Put(w)
	x := p.forward(w, in)
	if x == nil {
		return p.Check(in)
	}
	p.reverseOnce.Do(p.reverse)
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
	slopes := w.columns.take(len(x))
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

func (o *Output[F]) reverse() {
	if o.Modes != nil {
		o.transposed.pack(o.cpu, o.Modes, o.Width, o.Rank, 1, o.Width)
	}
	if o.Synthesis != nil {
		o.Synthesis.reverse()
	}
}

// slope returns the derivative of component j by its slot.
func (o *Output[F]) slope(j int, v []F) float64 {
	if o.Link == nil {
		return o.Scale
	}
	return o.Scale * o.Link.slope(entry(o.Shift, j)+o.Scale*float64(v[o.Slot+j]))
}

// pushForward writes the derivatives of the output's values by the coordinates
// to byX, given those of its slots by each y, and each dy/dx.
func (o *Output[F]) pushForward(w *workspace[F], byX []float64, byY []F, slopes []float64) {
	n := len(slopes)
	if o.Modes == nil && o.Synthesis == nil {
		for j := range o.Rank {
			scaleBy(byX[j*n:], o.slope(j, w.single), slopes, byY[j*n:])
		}
		clear(byX[o.Rank*n:])
		return
	}
	// The decoder is linear, and takes each coordinate's derivatives as a point.
	chunk := lanes
	if o.Synthesis != nil {
		chunk = o.Synthesis.chunk()
	}
	for first := 0; first < n; first += chunk {
		count := min(chunk, n-first)
		both := w.field.take(count * (o.Width + o.Size))
		values := both[:count*o.Width]
		if o.Modes != nil {
			o.modes.multiply(values, o.Width, nil, o.Gain, byY[first:], 1, n, count)
		} else {
			clear(values)
			for i := range count {
				for j := range o.Rank {
					values[i*o.Width+j] = o.Scale * float64(byY[j*n+first+i])
				}
			}
		}
		if o.Synthesis != nil {
			o.Synthesis.apply(&w.scratch, both[len(values):], o.Size, values, count)
			values = both[len(values):]
		}
		for j := range o.Size {
			row := byX[j*n+first:][:count]
			for i, slope := range slopes[first:][:count] {
				row[i] = slope * values[i*o.Size+j]
			}
		}
	}
}

// pullBack writes the derivatives of Σ_i weights[i] · out[i] by the output's
// slots to seeds.
func (o *Output[F]) pullBack(w *workspace[F], seeds, weights []float64) {
	if o.Synthesis != nil {
		both := w.field.take(o.Size + o.Width)
		copy(both, weights)
		weights = both[o.Size:]
		o.Synthesis.adjoint(&w.scratch, weights, both[:o.Size])
	}
	if o.Modes == nil {
		for j := range seeds {
			seeds[j] = weights[j] * o.slope(j, w.single)
		}
		return
	}
	scaled, scale := w.tangents.take(o.Width), largest(weights)
	divide(scaled, weights, scale)
	o.transposed.multiply(seeds, o.Rank, nil, o.Gain*scale, scaled, o.Width, 1, 1)
}

// transpose returns the transpose of m, without biases and empty rows, and the
// column of m that each of its rows stands for.
func (m *Matrix[F]) transpose() (t Matrix[F], targets []int32) {
	places := make([]int32, m.span()) // from 1
	for i, n := range m.Counts {
		for _, c := range m.Columns[m.Starts[i]:][:n] {
			if places[c] == 0 {
				targets, t.Counts = append(targets, c), append(t.Counts, 0)
				places[c] = int32(len(targets))
			}
			t.Counts[places[c]-1]++
		}
	}
	var start int32
	for _, n := range t.Counts {
		t.Starts, start = append(t.Starts, start), start+n
	}
	t.Bias, t.Values, t.Columns = make([]F, len(targets)), make([]F, start), make([]int32, start)
	next, values := append([]int32(nil), t.Starts...), m.Values
	for i, n := range m.Counts {
		for k, c := range m.Columns[m.Starts[i]:][:n] {
			at := &next[places[c]-1]
			t.Columns[*at], t.Values[*at] = int32(i), values[k]
			*at++
		}
		values = values[n:]
	}
	return t, targets
}

// A backMatrix takes derivatives by a matrix's rows to those by its columns.
type backMatrix[F Float] struct {
	sums    Matrix[F]
	targets []int32
}

func (b *backMatrix[F]) prepare(k *kernels[F], m *Matrix[F]) {
	b.sums, b.targets = m.transpose()
	b.sums.prepare(k)
}

// apply returns the derivative by each of the targets.
func (b *backMatrix[F]) apply(w *workspace[F], byRow []F) []F {
	sums := w.sums.take(roundUp(len(b.targets), PanelRows))
	b.sums.point(sums, byRow, noFloor[F]())
	return sums[:len(b.targets)]
}

// addTo adds the derivatives by the columns to dv.
func (b *backMatrix[F]) addTo(w *workspace[F], dv, byRow []F) {
	for i, d := range b.apply(w, byRow) {
		dv[b.targets[i]] += d
	}
}
