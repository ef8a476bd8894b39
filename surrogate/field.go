package surrogate

import (
	"errors"
	"slices"
)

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
