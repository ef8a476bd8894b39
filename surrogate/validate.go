package surrogate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Limits on a surrogate, which bound the memory that a lock file can claim.
const (
	MaxDegree = 1000    // of a polynomial in one coordinate
	maxLength = 1 << 26 // of any vector between two stages
)

// Validate reports whether the surrogate's parts fit together, as evaluating
// and emitting assume. Every surrogate from the builder or a lock file passes.
func (s *Surrogate) Validate() error {
	if len(s.Inputs) == 0 || len(s.Outputs) == 0 {
		return errors.New("a surrogate needs inputs and outputs")
	}
	if s.Precision != Float64 && s.Precision != Float32 {
		return fmt.Errorf("unknown precision %q", s.Precision)
	}
	names := map[string]bool{}
	for i := range s.Inputs {
		in := &s.Inputs[i]
		if err := cmp.Or(claim(names, in.Name), in.validate()); err != nil {
			return fmt.Errorf("input %q: %w", in.Name, err)
		}
	}
	clear(names)
	coordinates := s.Coordinates()
	probes, components := 0, 0
	for i := range s.Outputs {
		out := &s.Outputs[i]
		if err := cmp.Or(claim(names, out.Name), out.validate(coordinates)); err != nil {
			return fmt.Errorf("output %q: %w", out.Name, err)
		}
		probes, components = probes+len(out.Accuracy.Probes), components+out.Rank()
	}
	for _, sample := range s.Samples {
		if len(sample.X) != len(coordinates) || len(sample.Values) != probes || !finite(sample.X...) || !finite(sample.Values...) {
			return errors.New("a sample does not match the coordinates and probes")
		}
	}
	for _, step := range s.Build.History {
		if len(step.Errors) != len(s.Outputs) || !finite(step.Errors...) {
			return errors.New("the history does not match the outputs")
		}
	}
	if s.Network != nil {
		return s.Network.validate(len(coordinates), components, len(s.Outputs))
	}
	return nil
}

// claim adds a name to those taken, unless it is among them.
func claim(taken map[string]bool, name string) error {
	if taken[name] {
		return errors.New("another has the same name")
	}
	taken[name] = true
	return nil
}

func (in *Input) validate() error {
	if in.Count < 0 || in.Count > maxLength {
		return errors.New("its count is out of range")
	}
	for _, c := range in.Coordinates {
		if err := c.validate(); err != nil {
			return err
		}
	}
	size, modes := in.Size(), len(in.Coordinates)
	switch e := in.Encoder; {
	case (e == nil) != (in.Field == nil):
		return errors.New("a field and an encoder go together")
	case e == nil && modes != size:
		return errors.New("it needs a coordinate for each value")
	case e == nil:
		return nil
	case len(e.Mean) != 1 && len(e.Mean) != size, len(e.Weights) != 1 && len(e.Weights) != size,
		!finite(e.Mean...), !finite(e.Weights...):
		return errors.New("its encoder does not match its grid")
	default:
		return errors.Join(in.Field.validate(size), e.Analysis.validate(size, modes), e.Synthesis.validate(modes, size))
	}
}

func (c Coordinate) validate() error {
	d, m, b := c.Distribution, c.Map, c.Basis
	switch {
	case !finite(d.Lo, d.Hi, d.A, d.B) || d.Lo >= d.Hi || !d.lawful():
		return fmt.Errorf("invalid distribution %v", d)
	case !finite(m.Pole, m.Centre, m.Scale) || m.Scale == 0 || m.Log && d.Lo <= m.Pole && m.Pole <= d.Hi:
		return fmt.Errorf("invalid map %v", m)
	case len(b.A) != len(b.B) || !finite(b.A...) || !finite(b.B...) || slices.Contains(b.B, 0):
		return errors.New("invalid recurrence")
	}
	return nil
}

// lawful reports whether the parameters suit the kind.
func (d Distribution) lawful() bool {
	switch d.Kind {
	case LogUniform:
		return d.Lo > 0
	case Normal:
		return d.B > 0
	case LogNormal:
		return d.Lo > 0 && d.B > 0
	case Beta:
		return d.A > 0 && d.B > 0
	case Triangular:
		return d.Lo <= d.A && d.A <= d.Hi
	}
	return d.Kind == Uniform
}

func (out *Output) validate(coordinates []Coordinate) error {
	if out.Count < 0 || out.Count > maxLength {
		return errors.New("its count is out of range")
	}
	size := out.Size()
	if out.Field != nil {
		if err := out.Field.validate(size); err != nil {
			return err
		}
	}
	if a := out.Accuracy; !within(a.Probes, size) || a.Pointwise != nil && len(a.Pointwise) != size || !finite(a.Pointwise...) {
		return errors.New("its accuracy does not match its size")
	}
	if out.Link != (Link{}) && (out.Offset != nil || out.Modes != nil || out.Synthesis != nil) {
		return errors.New("it has both a link and a decoder")
	}
	if out.Sign != 0 && math.Abs(out.Sign) != 1 || out.Sign*out.Link.Sign < 0 {
		return errors.New("its sign must be 0, 1 or -1, and not the opposite of its link's")
	}
	return errors.Join(out.Polynomial.validate(coordinates), out.Decoder.validate(out.Rank(), size))
}

func (p *Polynomial) validate(coordinates []Coordinate) error {
	if l := p.Link; l != (Link{}) {
		known := l.Kind == Exponential || l.Kind == Reciprocal && l.Lo > 0
		if !known || math.Abs(l.Sign) != 1 || l.Lo > l.Hi || !finite(l.Lo, l.Hi, l.Apply(l.Lo), l.Apply(l.Hi)) {
			return fmt.Errorf("invalid link %v", l)
		}
	}
	for i, t := range p.Terms {
		if i > 0 && p.Terms[i-1].Index.Compare(t.Index) >= 0 {
			return fmt.Errorf("term %d is out of order", i)
		}
		if len(t.Coefficients) == 0 || !finite(t.Coefficients...) {
			return fmt.Errorf("term %d needs finite coefficients", i)
		}
		previous := int32(-1)
		for _, f := range t.Index {
			if f.Coordinate <= previous || int(f.Coordinate) >= len(coordinates) || f.Degree < 1 || f.Degree > MaxDegree {
				return fmt.Errorf("term %d has an invalid factor", i)
			}
			if b := coordinates[f.Coordinate].Basis; b.A != nil && int(f.Degree) > len(b.A) {
				return fmt.Errorf("term %d has a degree beyond its basis", i)
			}
			previous = f.Coordinate
		}
	}
	return nil
}

func (d *Decoder) validate(rank, size int) error {
	width := size
	if len(d.Synthesis) > 0 {
		width = d.Synthesis[0].In()
	}
	length := len(d.Offset)
	if d.Modes == nil {
		length = max(length, rank)
	} else if len(d.Modes) != rank {
		return errors.New("it needs a mode for each component")
	}
	for _, mode := range d.Modes {
		if len(mode) != len(d.Modes[0]) || !finite(mode...) {
			return errors.New("its modes must be finite and of one length")
		}
		length = max(length, len(mode))
	}
	if length > width || !finite(d.Offset...) {
		return errors.New("its decoder does not match its size")
	}
	return d.Synthesis.validate(width, size)
}

// validate checks that the map takes vectors of one length to those of another.
func (l Linear) validate(from, to int) error {
	for _, s := range l {
		// In floating point, since the product of three lengths may overflow.
		longest := float64(s.Outer) * float64(max(s.Cols, len(s.Rows))) * float64(s.Inner)
		if min(s.Outer, s.Inner, s.Cols, len(s.Rows)) < 1 || longest > maxLength || s.In() < from {
			return errors.New("the stages of a linear map do not fit together")
		}
		if err := s.Matrix.validate(); err != nil {
			return err
		}
		from = s.Out()
	}
	if from != to {
		return fmt.Errorf("a linear map gives %d values instead of %d", from, to)
	}
	return nil
}

func (m Matrix) validate() error {
	for i, r := range m.Rows {
		sparse := len(r.Columns) == len(r.Values) && slices.IsSorted(r.Columns) && within(r.Columns, m.Cols)
		dense := r.Columns == nil && len(r.Values) <= m.Cols
		if !sparse && !dense || !finite(r.Values...) {
			return fmt.Errorf("row %d of a matrix is invalid", i)
		}
	}
	return nil
}

func (d *Domain) validate(size int) error {
	if m := d.Mesh; m != nil {
		if d.Axes != nil || len(m.X) != size || len(m.Y) != size || len(m.Triangles) == 0 || len(m.Triangles)%3 != 0 || !within(m.Triangles, size) {
			return errors.New("its mesh does not match its size")
		}
		return nil
	}
	points := 1.0
	for _, a := range d.Axes {
		if !slices.Contains([]AxisKind{Periodic, Spectral, Piecewise}, a.Kind) || a.Lo >= a.Hi || !slices.IsSorted(a.Nodes) {
			return errors.New("it has an invalid axis")
		}
		points *= float64(len(a.Nodes))
	}
	if len(d.Axes) == 0 || points != float64(size) {
		return errors.New("its grid does not match its size")
	}
	return nil
}

func (n *Network) validate(coordinates, components, outputs int) error {
	width := coordinates
	for i, layer := range n.Layers {
		if layer.Cols != width || len(layer.Bias) != len(layer.Rows) || !finite(layer.Bias...) {
			return fmt.Errorf("layer %d of the network does not fit", i)
		}
		if err := layer.Matrix.validate(); err != nil {
			return fmt.Errorf("layer %d of the network: %w", i, err)
		}
		width = len(layer.Rows)
	}
	if len(n.Layers) == 0 || width != components || len(n.Bounds) != outputs || len(n.Errors) != outputs {
		return errors.New("the network does not match the outputs")
	}
	return nil
}

func finite(values ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
}

// within reports whether all positions lie in [0, n).
func within(positions []int32, n int) bool {
	return !slices.ContainsFunc(positions, func(i int32) bool { return i < 0 || int(i) >= n })
}
