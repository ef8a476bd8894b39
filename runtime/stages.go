package runtime

// Encode writes the coordinates of the point in to x.
func (p *Program[F]) Encode(x, in []float64) error {
	if len(in) != p.NumInputs || len(x) != len(p.Coordinates) {
		return lengthError(len(x), len(in), len(p.Coordinates), p.NumInputs)
	}
	w := p.acquire()
	defer p.pool.Put(w)
	coordinates, err := p.encode(w, borrow(in), 1)
	if err == nil {
		err = p.check(coordinates)
	}
	if err != nil {
		return err
	}
	copy(x, coordinates)
	return nil
}

// Core writes the components of all outputs at the coordinates x to z. A
// [RangeError] gives the position in x.
func (p *Program[F]) Core(z, x []float64) error {
	w := p.acquire()
	defer p.pool.Put(w)
	if len(x) != len(p.Coordinates) || len(z) != p.components {
		return lengthError(len(z), len(x), p.components, len(p.Coordinates))
	}
	for i := range p.Coordinates {
		if c := &p.Coordinates[i]; !c.accepts(x[i]) {
			return &RangeError{Input: i, Value: x[i], Lo: c.Lo, Hi: c.Hi}
		}
	}
	p.core(w, borrow(x))
	for i := range p.Outputs {
		o := &p.Outputs[i]
		for j := range o.Rank {
			z[j] = o.component(j, w.single[o.Slot+j])
		}
		z = z[o.Rank:]
	}
	return nil
}

// Decode writes the outputs that have the components z to out.
func (p *Program[F]) Decode(out, z []float64) error {
	w := p.acquire()
	defer p.pool.Put(w)
	if len(z) != p.components || len(out) != p.NumOutputs {
		return lengthError(len(out), len(z), p.NumOutputs, p.components)
	}
	for i := range p.Outputs {
		o := &p.Outputs[i]
		if own := out[o.Position:][:o.Size]; o.Link != nil {
			clear(own[copy(own, z[:o.Rank]):])
		} else {
			for j, component := range z[:o.Rank] {
				w.single[o.Slot+j] = F((component - entry(o.Shift, j)) / o.Scale)
			}
			o.write(&w.scratch, borrow(out), w.single, 1, 1)
		}
		z = z[o.Rank:]
	}
	return nil
}
