package builder

import (
	"cmp"
	"slices"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/fit"
	"github.com/opgen/opgen/internal/space/field"
	"github.com/opgen/opgen/surrogate"
)

// A space translates between the model's inputs and outputs and the
// coordinates and blocks that fitting methods see.
type space struct {
	problem fit.Problem
	bare    surrogate.Composition // with inputs and outputs, but no core
	fields  []*field.Input        // by input; nil for plain parameters
	charts  []charts              // by output
	starts  []int                 // of each output among the flattened ones, and their end
}

// The charts of an output give its values as blocks: one to fit, and one whose
// Euclidean norm is the output's norm. They differ only for method apriori.
type charts struct{ fitted, isometric field.Chart }

func newSpace(s *spec.Spec) (*space, error) {
	sp := &space{
		starts:  []int{0},
		problem: fit.Problem{Noise: s.Noise, Cores: s.Form != spec.Polynomial, Emulated: s.Form == spec.ReLU, Seed: s.Seed},
		bare:    surrogate.Composition{Precision: surrogate.Float64},
	}
	for i := range s.Inputs {
		if err := sp.addInput(s, &s.Inputs[i]); err != nil {
			return nil, err
		}
	}
	for i := range s.Outputs {
		if err := sp.addOutput(s, &s.Outputs[i]); err != nil {
			return nil, err
		}
	}
	return sp, nil
}

func (sp *space) addInput(s *spec.Spec, in *spec.Input) (err error) {
	input := surrogate.Encoding{Label: in.Label(), Count: in.Count}
	var f *field.Input
	var laws []surrogate.Distribution
	var importance []float64
	if in.Field == nil {
		laws = slices.Repeat([]surrogate.Distribution{in.Distribution}, in.Size())
		importance = make([]float64, in.Size())
	} else {
		if f, err = field.NewInput(s, in); err != nil {
			return err
		}
		// The error is measured on the kept modes, so leaving out more is the user's decision.
		if in.Field.Modes == 0 && s.Model.Runnable() && f.Truncation > cmp.Or(s.Tolerance, 0.01) {
			return s.Errorf(&in.Field, "the default of %d modes leaves out %.2g%% of the variation of %q, which the error would not count; state modes, as many as your fields have",
				len(f.Distributions), 100*f.Truncation, in.Name)
		}
		laws, importance = f.Distributions, f.Importance
		input.Field, input.Encoder = f.Domain, f.Encoder(0)
	}
	input.Coordinates = make([]surrogate.Coordinate, len(laws))
	sp.bare.Inputs = append(sp.bare.Inputs, input)
	sp.fields = append(sp.fields, f)
	sp.problem.Distributions = append(sp.problem.Distributions, laws...)
	sp.problem.Importance = append(sp.problem.Importance, importance...)
	return nil
}

func (sp *space) addOutput(s *spec.Spec, out *spec.Output) error {
	output := surrogate.Expansion{Label: out.Label(), Count: out.Count}
	c, layout := charts{plain(out.Size()), plain(out.Size())}, fit.Line(out.Size())
	if out.Field != nil {
		f, err := field.NewOutput(s, out)
		if err != nil {
			return err
		}
		output.Field, c = f.Domain, charts{f.Isometric, f.Isometric}
		if layout.Places, layout.Scales = f.Nodes(); s.Method == spec.APriori {
			c.fitted, layout = f.Frame, fit.Layout{}
		}
	}
	sp.bare.Outputs = append(sp.bare.Outputs, output)
	sp.charts, sp.starts = append(sp.charts, c), append(sp.starts, sp.starts[len(sp.charts)]+out.Size())
	sp.problem.Blocks, sp.problem.Layouts = append(sp.problem.Blocks, c.fitted.Size()), append(sp.problem.Layouts, layout)
	return nil
}

// plain is the chart of a scalar or a vector: its own values.
type plain int

func (size plain) Size() int { return int(size) }

func (plain) Analyse(u []float64) []float64 { return u }

func (plain) Decoder(d surrogate.Decoder, _ surrogate.Polynomial, _ float64) surrogate.Decoder {
	return d
}

// points returns the model's inputs for each list of coordinates.
func (sp *space) points(xs [][]float64) [][]float64 {
	if !sp.hasFields() {
		return xs
	}
	points := make([][]float64, len(xs))
	for i, x := range xs {
		points[i] = sp.point(x)
	}
	return points
}

func (sp *space) point(x []float64) (point []float64) {
	for _, in := range sp.bare.Inputs {
		own := x[:len(in.Coordinates)]
		if x = x[len(own):]; in.Encoder != nil {
			own = in.Encoder.Field(own)
		}
		point = append(point, own...)
	}
	return point
}

func (sp *space) hasFields() bool {
	return slices.ContainsFunc(sp.fields, func(f *field.Input) bool { return f != nil })
}

// coordinates is the inverse of points, for one point. It also reports whether
// the point's fields are in range, which their encoders decide.
func (sp *space) coordinates(point []float64) (x []float64, encoded bool) {
	encoded = true
	for i, in := range sp.bare.Inputs {
		own := point[:in.Size()]
		point = point[in.Size():]
		if f := sp.fields[i]; f != nil {
			var accepted bool
			own, accepted = f.Encode(own)
			encoded = encoded && accepted
		}
		x = append(x, own...)
	}
	return x, encoded
}

// admit reports whether x lies in the ranges, and moves it there if it is
// outside only by the rounding of a saved file.
func (sp *space) admit(x []float64) bool {
	for j, d := range sp.problem.Distributions {
		slack := 1e-5 * (d.Hi - d.Lo)
		if x[j] < d.Lo-slack || x[j] > d.Hi+slack {
			return false
		}
		x[j] = min(max(x[j], d.Lo), d.Hi)
	}
	return true
}

// split cuts flattened outputs into the named ones.
func (sp *space) split(out []float64) [][]float64 {
	parts := make([][]float64, len(sp.charts))
	for k := range parts {
		parts[k] = out[sp.starts[k]:sp.starts[k+1]]
	}
	return parts
}

// fitted returns the runs' values as methods see them: the blocks in order.
func (sp *space) fitted(runs []run) [][]float64 {
	return column(runs, func(r run) (values []float64) {
		for k, part := range sp.split(r.out) {
			values = append(values, sp.charts[k].fitted.Analyse(part)...)
		}
		return values
	})
}

// blocks returns one output's block in each run.
func (sp *space) blocks(k int, runs []run) [][]float64 {
	return column(runs, func(r run) []float64 { return sp.charts[k].fitted.Analyse(r.out[sp.starts[k]:sp.starts[k+1]]) })
}

// assemble returns the composition that has the given blocks as its outputs.
// To be smaller, a field's decoder may move it by its allowance times its spread.
func (sp *space) assemble(coordinates []surrogate.Coordinate, blocks []fit.Block, allowances []float64) *surrogate.Composition {
	s := sp.bare
	s.Inputs, s.Outputs = slices.Clone(s.Inputs), slices.Clone(s.Outputs)
	degrees := make([]int, len(coordinates))
	for k, block := range blocks {
		s.Outputs[k].Polynomial, s.Outputs[k].Core = block.Polynomial, block.Core
		s.Outputs[k].Decoder = sp.charts[k].fitted.Decoder(block.Decoder, block.Moments(), allowances[k]*block.Spread())
		for _, term := range block.Terms {
			for _, f := range term.Index {
				degrees[f.Coordinate] = max(degrees[f.Coordinate], int(f.Degree))
			}
		}
	}
	coordinates = slices.Clone(coordinates)
	for j := range coordinates {
		coordinates[j].Basis = coordinates[j].Basis.Truncate(degrees[j])
	}
	for i := range s.Inputs {
		n := len(s.Inputs[i].Coordinates)
		s.Inputs[i].Coordinates, coordinates = coordinates[:n:n], coordinates[n:]
	}
	return &s
}
