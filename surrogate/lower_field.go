package surrogate

import "github.com/opgen/opgen/runtime"

// lower returns at least one stage, which together take in values and give out.
func (l Linear) lower(in, out int) []runtime.Stage {
	var stages []runtime.Stage
	for _, s := range l {
		if s.In() != in {
			stages = append(stages, resize(in, s.In()).lower())
		}
		stages, in = append(stages, s.lower()), s.Out()
	}
	if in != out || stages == nil {
		stages = append(stages, resize(in, out).lower())
	}
	return stages
}

// resize returns the stage that pads or cuts in values to out.
func resize(in, out int) Kronecker {
	s := Kronecker{Outer: 1, Inner: 1, Matrix: Matrix{Cols: in, Rows: make([]Row, out)}}
	for i := range min(in, out) {
		s.Rows[i] = Row{Columns: []int32{int32(i)}, Values: []float64{1}}
	}
	return s
}

func (s Kronecker) lower() runtime.Stage {
	lowered := runtime.Stage{Outer: s.Outer, Rows: len(s.Rows), Cols: s.Cols, Inner: s.Inner}
	entries := 0
	for _, r := range s.Rows {
		entries += len(r.Values)
	}
	// The dense kernel is fast enough to pay for two zeros in three.
	if entries == 0 || 3*entries < len(s.Rows)*s.Cols {
		lowered.Sparse = lowerRows[float64](s.affineRows(nil))
		return lowered
	}
	lowered.Dense = make([]float64, len(s.Rows)*s.Cols)
	for i, r := range s.Rows {
		for k, v := range r.Values {
			lowered.Dense[i*s.Cols+r.Column(k)] += v
		}
	}
	return lowered
}

// An Interpolator evaluates fields between the points at which they are given.
type Interpolator interface {
	// At returns the value at point of the field that has the given values.
	// Outside the domain its error matches [runtime.ErrOutOfRange].
	At(values []float64, point ...float64) (float64, error)
}

// Interpolator returns the domain as a [*runtime.Grid] or a [*runtime.Mesh].
func (d *Domain) Interpolator() Interpolator {
	if m := d.Mesh; m != nil {
		return &runtime.Mesh{X: m.X, Y: m.Y, Triangles: m.Triangles}
	}
	g := &runtime.Grid{}
	for _, a := range d.Axes {
		g.Axes = append(g.Axes, runtime.Axis{
			Periodic: a.Kind == Periodic, Spectral: a.Kind == Spectral, Lo: a.Lo, Hi: a.Hi, Nodes: a.Nodes,
		})
	}
	return g
}
