package surrogate

import "gonum.org/v1/gonum/floats"

// A Matrix is a list of rows, each dense or sparse.
type Matrix struct {
	Cols int   `json:"cols"`
	Rows []Row `json:"rows"`
}

// A Row holds Values in the ascending Columns or, if Columns is nil, in its
// leading columns. Its other entries are zero.
type Row struct {
	Columns []int32
	Values  []float64
}

// Column returns the column of Values[k].
func (r Row) Column(k int) int {
	if r.Columns == nil {
		return k
	}
	return int(r.Columns[k])
}

// A Stage is the Kronecker product I_Outer ⊗ Matrix ⊗ I_Inner: it applies the
// matrix along the middle axis of a row-major Outer × Cols × Inner array.
type Stage struct {
	Outer int `json:"outer"`
	Inner int `json:"inner"`
	Matrix
}

// In is the length of the stage's argument.
func (s Stage) In() int { return s.Outer * s.Cols * s.Inner }

// Out is the length of the stage's result.
func (s Stage) Out() int { return s.Outer * len(s.Rows) * s.Inner }

// A Linear map applies its stages in order; the empty one is the identity.
// A separable basis takes a dense stage for each axis, and a multilevel frame
// a sparse stage for each level, so neither needs its full matrix.
type Linear []Stage

// Apply returns the map's value at v, which is padded with zeros as needed.
// This is the map's definition, and is not meant for hot loops. It fuses no
// product with a sum, and so has the same bits on every platform.
func (l Linear) Apply(v []float64) []float64 {
	for _, s := range l {
		in, out := pad(v, s.In()), make([]float64, s.Out())
		for o := range s.Outer {
			for i, row := range s.Rows {
				sum := out[(o*len(s.Rows)+i)*s.Inner:][:s.Inner]
				for k, weight := range row.Values {
					for j, x := range in[(o*s.Cols+row.Column(k))*s.Inner:][:len(sum)] {
						sum[j] += float64(weight * x)
					}
				}
			}
		}
		v = out
	}
	return v
}

// pad returns a copy of v that has the length n.
func pad(v []float64, n int) []float64 {
	padded := make([]float64, n)
	copy(padded, v)
	return padded
}

// A Decoder turns an output's components z into its values:
//
//	Synthesis(Offset + Σ_j z_j · Modes[j])
//
// Without Modes the sum is z itself, padded with zeros; a missing Offset is
// zero. So the zero Decoder is the identity. Modes have one length, which
// Offset shares, and there are as many as the polynomial has components.
type Decoder struct {
	Offset    Vector   `json:"offset,omitempty"`
	Modes     []Vector `json:"modes,omitempty"`
	Synthesis Linear   `json:"synthesis,omitempty"` // from a field's frame coefficients to its grid
}

// Decode returns the output's values for the components z, before [Output.Clamp].
// This is the decoder's definition, and is not meant for hot loops.
func (out *Output) Decode(z []float64) []float64 {
	width := out.Size()
	if len(out.Synthesis) > 0 {
		width = out.Synthesis[0].In()
	}
	v := pad(out.Offset, width)
	for j, component := range z {
		if out.Modes == nil {
			v[j] += component
		} else {
			floats.AddScaled(v[:len(out.Modes[j])], component, out.Modes[j])
		}
	}
	return out.Synthesis.Apply(v)
}
