// Package onnx writes a ReLU surrogate as an ONNX model, with its encoders and
// decoders, in standard operators of opset 13.
//
// The model has one input, "inputs", and one output, "outputs". Each holds a
// flattened point in each of any number of rows.
package onnx

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// maxSize is the most bytes that a protocol buffer may have.
const maxSize = math.MaxInt32

// Model returns the model in the form that ONNX Runtime runs fastest, with
// sparse layers gathered. A point that is out of range gives a row of NaN.
func Model(s *surrogate.Surrogate) ([]byte, error) { return write(s, false) }

// Dense returns the model as a plain chain of Gemm and Relu, which tools for
// optimisation and verification expect. It does not check the ranges.
func Dense(s *surrogate.Surrogate) ([]byte, error) { return write(s, true) }

func write(s *surrogate.Surrogate, dense bool) ([]byte, error) {
	if s.Network == nil {
		return nil, errors.New("only a ReLU network can be written as ONNX: set `form: relu` in opgen.yaml and run opgen generate")
	}
	g := &graph{element: elementDouble, dense: dense}
	if s.Precision == surrogate.Float32 && fitsFloat32(s) {
		g.element = elementFloat
	}
	if dense {
		var weights int
		for _, layer := range s.Network.Layers {
			weights += len(layer.Rows) * layer.Cols
		}
		if weights > maxSize/8 {
			return nil, fmt.Errorf("%d dense weights are too many for an ONNX file; export the sparse form", weights)
		}
	}

	v, margins := g.encoders(vector{name: "inputs", size: s.NumInputs()}, s)
	for l, layer := range s.Network.Layers {
		if l > 0 {
			v = g.apply("Relu", v)
		}
		if len(layer.Rows) > 0 { // the last is empty if all outputs are constant
			v = g.affine(v, layer.Matrix, layer.Bias)
		}
	}
	v = g.transposed(g.ordered(g.signs(g.decoders(v, s), s)), false)
	if len(margins) > 0 {
		// The square root of a negative margin is NaN, and stays so when multiplied by 0.
		roots := g.total(g.apply("Sqrt", g.concat(margins)))
		g.combine("Add", v, g.combine("Mul", roots, g.like(roots, 0)))
	}

	body := g.encode("outputs").
		string(graphName, s.Package).
		bytes(graphInput, batchOf("inputs", g.element, s.NumInputs())).
		bytes(graphOutput, batchOf("outputs", g.element, s.NumOutputs()))
	model := message{}.
		int(modelIRVersion, irVersion).
		string(modelProducer, "opgen").
		string(modelDoc, describe(s, dense)).
		bytes(modelGraph, body).
		bytes(modelOpset, message{}.int(opsetVersion, opset))
	if len(model) > maxSize {
		return nil, fmt.Errorf("the model takes %d bytes, and an ONNX file holds at most %d", len(model), maxSize)
	}
	return model, nil
}

// fitsFloat32 reports whether float32 resolves the inputs and the outputs well
// within the surrogate's error. It does not if one varies little about a large value.
func fitsFloat32(s *surrogate.Surrogate) bool {
	var ratio float64 // the largest of a value to its variation
	for _, c := range s.Coordinates() {
		d := c.Distribution
		ratio = max(ratio, max(-d.Lo, d.Hi)/(d.Hi-d.Lo))
	}
	least, bias := math.Inf(1), s.Network.Layers[s.Network.Depth()].Bias
	for i := range s.Outputs {
		out := &s.Outputs[i]
		if out.Accuracy.Spread > 0 {
			for _, centre := range out.Decode(bias[:out.Rank()]) {
				ratio = max(ratio, math.Abs(centre)/out.Accuracy.Spread)
			}
			least = min(least, out.Accuracy.Error)
		}
		bias = bias[out.Rank():]
	}
	return ratio*0x1p-24 <= max(min(least/4, 1e-3), 2e-6)
}

// encoders returns the coordinates of the inputs and, unless the graph is
// dense, margins that are negative for a point out of range.
func (g *graph) encoders(inputs vector, s *surrogate.Surrogate) (x vector, margins []vector) {
	slack := 0x1p-48 // of a field's norm, for rounding
	if g.element == elementFloat {
		slack = 0x1p-19
	}
	var parts []vector
	for first, rest := 0, s.Inputs; len(rest) > 0; {
		// Take one field, or a run of plain inputs.
		run := surrogate.Surrogate{Inputs: rest[:1]}
		for n := 1; n < len(rest) && rest[0].Encoder == nil && rest[n].Encoder == nil; n++ {
			run.Inputs = rest[:n+1]
		}
		v, e := g.slice(inputs, first, run.NumInputs()), rest[0].Encoder
		first, rest = first+v.size, rest[len(run.Inputs):]

		var lo, hi []float64
		for _, c := range run.Coordinates() {
			least, most := c.Accepted()
			lo, hi = append(lo, least), append(hi, most)
		}
		if e == nil {
			if !g.dense {
				margins = append(margins, g.combine("Min", g.combine("Sub", v, g.like(v, lo...)), g.combine("Sub", g.like(v, hi...), v)))
			}
			parts = append(parts, v)
			continue
		}

		centred := g.combine("Sub", v, g.like(v, e.Mean...))
		x := g.slice(g.linear(centred, e.Analysis), 0, len(lo))
		x = g.combine("Min", g.combine("Max", x, g.like(x, lo...)), g.like(x, hi...))
		parts = append(parts, x)
		if !g.dense {
			weights := g.like(v, e.Weights...)
			norm := func(v vector) vector {
				return g.apply("Sqrt", g.total(g.combine("Mul", g.combine("Mul", v, v), weights)))
			}
			remainder := g.combine("Sub", centred, g.linear(x, e.Synthesis))
			allowed := g.combine("Add", g.combine("Mul", norm(v), g.like(v, slack)), g.like(v, e.Allowance))
			margins = append(margins, g.combine("Sub", allowed, norm(remainder)))
		}
	}
	return g.concat(parts), margins
}

// decoded reports whether some output is more than its components.
func decoded(s *surrogate.Surrogate) bool {
	return slices.ContainsFunc(s.Outputs, func(out surrogate.Output) bool {
		return out.Offset != nil || out.Modes != nil || out.Synthesis != nil || out.Rank() != out.Size()
	})
}

// decoders returns the values of the outputs for their components z.
func (g *graph) decoders(z vector, s *surrogate.Surrogate) vector {
	if !decoded(s) {
		return z
	}
	var parts []vector
	first := 0
	for i := range s.Outputs {
		out := &s.Outputs[i]
		width, rank := out.Size(), out.Rank()
		if len(out.Synthesis) > 0 {
			width = out.Synthesis[0].In()
		}
		m := selection(width, first, rank)
		if out.Modes != nil {
			clear(m.Rows)
			for j, mode := range out.Modes {
				for r, weight := range mode {
					m.Rows[r].Columns, m.Rows[r].Values = append(m.Rows[r].Columns, int32(first+j)), append(m.Rows[r].Values, weight)
				}
			}
		}
		offset := make([]float64, width)
		copy(offset, out.Offset)
		parts = append(parts, g.linear(g.affine(z, m, offset), out.Synthesis))
		first += rank
	}
	return g.concat(parts)
}
