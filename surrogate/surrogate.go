// Package surrogate defines the one type that every fitting method yields and
// everything downstream reads, with its lock file, evaluation and statistics.
//
// A surrogate is the composition D ∘ G ∘ E:
//
//	inputs ─E─► coordinates x ─G─► components z ─D─► outputs
//
// The encoder E and the decoder D are affine; for plain parameters E is the
// identity. The core G is a sparse polynomial in mapped coordinates, or a ReLU
// network that emulates that polynomial.
package surrogate

// A Surrogate stands in for a model. Its inputs, its coordinates and its
// outputs are each flattened in the order listed.
type Surrogate struct {
	Package   string    `json:"package"`
	Precision Precision `json:"precision"`
	Build     Build     `json:"build"`
	Inputs    []Input   `json:"inputs"`
	Outputs   []Output  `json:"outputs"`

	// Network, if present, is the core. The outputs' polynomials then serve
	// only for statistics.
	Network *Network `json:"network,omitempty"`

	// Samples are model runs kept for the generated test and the report.
	Samples []Sample `json:"samples,omitempty"`
}

// Precision is the floating-point type of the evaluator's tables and
// arithmetic. The API is float64 either way.
type Precision string

const (
	Float64 Precision = "float64"
	Float32 Precision = "float32"
)

// A Label is what the user calls an input or an output. It is arbitrary text,
// and no number depends on it.
type Label struct {
	Name        string `json:"name"`
	Unit        string `json:"unit,omitempty"`
	Description string `json:"description,omitempty"`
}

// An Input is a named scalar, vector or field.
type Input struct {
	Label
	Count   int      `json:"count,omitempty"`   // values in a vector or field; 0 for a scalar
	Field   *Domain  `json:"field,omitempty"`   // where a field's values lie
	Encoder *Encoder `json:"encoder,omitempty"` // present exactly for a field

	// Coordinates has an entry for each value or, in a field, for each mode.
	Coordinates []Coordinate `json:"coordinates"`
}

// An Output is a named scalar, vector or field.
type Output struct {
	Label
	Count    int      `json:"count,omitempty"` // values in a vector or field; 0 for a scalar
	Accuracy Accuracy `json:"accuracy"`
	Field    *Domain  `json:"field,omitempty"` // where a field's values lie
	Polynomial
	Decoder

	// Sign, if 1 or −1, is one that the output keeps: after the link or the
	// decoder, a value of the other sign becomes 0. Statistics ignore that.
	Sign float64 `json:"sign,omitempty"`
}

// Clamp returns v, or 0 if the output's Sign rules v out.
func (out *Output) Clamp(v float64) float64 {
	if out.Sign*v < 0 {
		return 0
	}
	return v
}

// Size is the number of values that the input takes.
func (in *Input) Size() int { return max(in.Count, 1) }

// Size is the number of values that the output gives.
func (out *Output) Size() int { return max(out.Count, 1) }

// NumInputs is the length of a flattened point.
func (s *Surrogate) NumInputs() (n int) {
	for i := range s.Inputs {
		n += s.Inputs[i].Size()
	}
	return n
}

// NumOutputs is the length of a flattened result.
func (s *Surrogate) NumOutputs() (n int) {
	for i := range s.Outputs {
		n += s.Outputs[i].Size()
	}
	return n
}

// Coordinates lists the coordinates of all inputs. A [Factor] names one by its
// position in this list.
func (s *Surrogate) Coordinates() []Coordinate {
	var all []Coordinate
	for i := range s.Inputs {
		all = append(all, s.Inputs[i].Coordinates...)
	}
	return all
}

// Point returns the flattened inputs that have the coordinates x.
func (s *Surrogate) Point(x []float64) []float64 {
	point := make([]float64, 0, s.NumInputs())
	for i := range s.Inputs {
		in := &s.Inputs[i]
		own := x[:len(in.Coordinates)]
		x = x[len(own):]
		if in.Encoder != nil {
			own = in.Encoder.Field(own)
		}
		point = append(point, own...)
	}
	return point
}

// NumTerms counts the distinct multi-indices of all outputs.
func (s *Surrogate) NumTerms() int {
	seen := map[string]bool{}
	for i := range s.Outputs {
		for _, t := range s.Outputs[i].Terms {
			seen[t.Index.Key()] = true
		}
	}
	return len(seen)
}

// NumCoefficients counts the polynomial coefficients of all outputs: the N of
// Herrmann, Schwab and Zech.
func (s *Surrogate) NumCoefficients() (n int) {
	for i := range s.Outputs {
		for _, t := range s.Outputs[i].Terms {
			n += len(t.Coefficients)
		}
	}
	return n
}
