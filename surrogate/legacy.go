package surrogate

// Composition returns s, which must be one, for the back ends that do not yet read its Program.
func (s *Surrogate) Composition() *Composition {
	c := &Composition{Precision: Float64}
	if s.Summary().Precision == Float32 {
		c.Precision = Float32
	}
	for _, in := range s.Inputs {
		c.Inputs = append(c.Inputs, Encoding{Label: in.Label, Count: in.Count, Field: in.Field})
	}
	var coordinates []Coordinate
	for i, stage := range s.Stages {
		switch stage := stage.(type) {
		case *RemainderGuard:
			in := &s.Inputs[stage.Input]
			c.Inputs[stage.Input].Encoder = &Encoder{stage.Allowance, in.Mean, stage.Weights, s.Stages[i-2].(*LinearStage).Factors, in.Synthesis}
		case *PolynomialStage:
			for j, law := range s.Laws() {
				coordinates = append(coordinates, Coordinate{law, s.Stages[i-1].(*MapStage).Maps[j], stage.basis(j)})
			}
		case *NetworkStage:
			c.Network = &stage.Network
		}
	}
	for i, in := range s.Inputs {
		c.Inputs[i].Coordinates, coordinates = coordinates[:len(in.Laws)], coordinates[len(in.Laws):]
	}
	for _, e := range s.Expansions() {
		c.Outputs = append(c.Outputs, *e)
	}
	return c
}

// NumInputs is the length of a flattened point.
func (c *Composition) NumInputs() (n int) {
	for i := range c.Inputs {
		n += c.Inputs[i].Size()
	}
	return n
}

// NumOutputs is the length of a flattened result.
func (c *Composition) NumOutputs() (n int) {
	for i := range c.Outputs {
		n += c.Outputs[i].Size()
	}
	return n
}
