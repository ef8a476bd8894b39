package surrogate

// An Encoder turns a field a, given on its grid, into coordinates:
//
//	x = clamp(Analysis(a − Mean))
//
// where each coordinate is clamped to its range. What that loses is the
// remainder r = a − Mean − Synthesis(x). The field is out of range unless
// √(Σ Weights[i] · r_i²) ≤ Allowance.
type Encoder struct {
	Allowance float64 `json:"allowance"`
	Mean      Vector  `json:"mean"`    // on the grid, or one value for all of it
	Weights   Vector  `json:"weights"` // of the field's norm; likewise
	Analysis  Linear  `json:"analysis"`
	Synthesis Linear  `json:"synthesis"`
}

// Field returns the field that has the coordinates x.
func (e *Encoder) Field(x []float64) []float64 {
	a := e.Synthesis.Apply(x)
	for i := range a {
		a[i] += e.Mean[i%len(e.Mean)]
	}
	return a
}

// A Domain says where a field's values lie, and what the field is between
// them. It has either Axes or a Mesh.
type Domain struct {
	Axes []Axis `json:"axes,omitempty"` // of a tensor grid, the slowest first
	Mesh *Mesh  `json:"mesh,omitempty"`
}

// An Axis is one direction of a tensor grid, over [Lo, Hi].
type Axis struct {
	Kind  AxisKind `json:"kind"`
	Lo    float64  `json:"lo"`
	Hi    float64  `json:"hi"`
	Nodes Vector   `json:"nodes"` // ascending
}

// AxisKind names the interpolant between an axis's nodes.
type AxisKind string

const (
	Periodic  AxisKind = "periodic"  // trigonometric, on equispaced nodes from Lo, with period Hi − Lo
	Spectral  AxisKind = "spectral"  // the polynomial through all nodes
	Piecewise AxisKind = "piecewise" // linear between neighbours
)

// A Mesh is a planar triangulation. The field has a value at each vertex and
// is linear on each triangle.
type Mesh struct {
	X         Vector   `json:"x"`
	Y         Vector   `json:"y"`
	Triangles Integers `json:"triangles"` // three vertices each, anticlockwise
}
