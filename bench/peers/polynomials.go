package main

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/bench/python"
	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

// A shape has all terms up to a total degree or, without one, so many terms that
// favour the first inputs.
type shape struct {
	inputs, degree, terms int
	unseen                bool // no code was tuned on it
}

var shapes = []shape{
	{inputs: 5, degree: 3}, {inputs: 10, terms: 100}, {inputs: 8, terms: 200}, {inputs: 2, degree: 8}, {inputs: 3, terms: 80},
	{inputs: 4, degree: 5, unseen: true}, {inputs: 12, terms: 400, unseen: true}, {inputs: 6, degree: 2, unseen: true},
	{inputs: 7, degree: 4, unseen: true}, {inputs: 16, degree: 2, unseen: true}, {inputs: 40, terms: 150, unseen: true},
}

// samePolynomials compares with C on polynomials that both sides are given.
func samePolynomials(peers *python.Process, set instructionSet) {
	harness.Table("One and the same polynomial in batches, in nanoseconds a point. Both sides get the same points of the cube, and only opgen checks them. "+
		"No code was tuned on the polynomials marked *.", "Inputs | Terms | Vectorised C | opgen | Ratio")
	var ratios []float64
	for _, shape := range shapes {
		c := shape.composition()
		m := models.Model{Outputs: 1, Run: c.Surrogate().Evaluator().Eval}
		for _, coordinate := range c.Coordinates() {
			m.Inputs = append(m.Inputs, coordinate.Distribution)
		}
		var series [][]any
		for _, t := range c.Outputs[0].Terms {
			degrees := make([]int32, shape.inputs)
			for _, f := range t.Index {
				degrees[f.Coordinate] = f.Degree
			}
			series = append(series, []any{degrees, t.Coefficients[0]})
		}
		peer := contest{results: peers.Pose(m, harness.TruthAt(m, 1024), map[string]any{"series": series})}.finest("Vectorised C")
		if !(peer.Error < 1e-9) {
			harness.Check(fmt.Errorf("the C for %+v differs by %g", shape, peer.Error))
		}
		own := measure(c.Surrogate(), 0, variant{"opgen", set.tags})[0]
		ratios = append(ratios, peer.Batch/own.Batch)
		terms := fmt.Sprint(len(series))
		if shape.unseen {
			terms += " *"
		}
		harness.Row(shape.inputs, terms, peer.Batch, own.Batch, peer.Batch/own.Batch)
	}
	harness.Row("Geometric mean", []float64{3: stat.GeometricMean(ratios, nil)})
}

// composition returns a polynomial of the shape, on the cube [−1, 1]ᵈ that the peers work on.
func (s shape) composition() *surrogate.Composition {
	c := surrogatetest.RandomComposition(1, surrogatetest.Shape{Inputs: s.inputs, Terms: s.terms})
	cube := surrogate.Distribution{Kind: surrogate.Uniform, Lo: -1, Hi: 1}
	for _, in := range c.Inputs {
		for j := range in.Coordinates {
			in.Coordinates[j] = surrogate.NewCoordinate(cube, cube.Map(), 0)
		}
	}
	if s.degree == 0 {
		return c
	}
	indices := []surrogate.Index{nil}
	for j := range int32(s.inputs) {
		for _, ix := range indices {
			for k := range int32(s.degree - ix.Degree()) {
				indices = append(indices, append(slices.Clip(ix), surrogate.Factor{Coordinate: j, Degree: k + 1}))
			}
		}
	}
	out := &c.Outputs[0]
	out.Terms = nil
	for i, ix := range indices {
		out.Terms = append(out.Terms, surrogate.Term{Index: ix, Coefficients: []float64{math.Cos(float64(i)) / float64(i+1)}})
	}
	out.Sort()
	return c
}
