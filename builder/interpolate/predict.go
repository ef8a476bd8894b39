package interpolate

import (
	"math"

	"github.com/opgen/opgen/builder/interpolate/newton"
)

// tiny stands in for a size of zero, whose logarithm would not do.
const tiny = 1e-18

// A predictor guesses the size of a term from the sizes of those below it.
type predictor struct {
	grid       *newton.Grid
	importance []float64

	sizes    []float64 // for each index: its size, or its largest descendant's
	logs     []float64 // their logarithms
	linear   []float64 // for each untried coordinate: the size expected of degree 1
	coupling []float64 // for each coordinate: size(e_i + e_j) ≈ size(e_i)·coupling[i] · size(e_j)·coupling[j]
	parents  []int32   // scratch
}

func newPredictor(g *newton.Grid, importance []float64) predictor {
	if importance == nil {
		importance = make([]float64, len(g.Axes))
	}
	p := predictor{grid: g, importance: importance}
	p.learn([]float64{0})
	return p
}

// blind reports whether nothing but a run can tell how much coordinate j matters.
func (p *predictor) blind(j int32) bool { return p.importance[j] == 0 || p.importance[j] >= 1 }

// untried counts the blind coordinates that no run has varied.
func (p *predictor) untried() (n int) {
	for j := range int32(len(p.importance)) {
		if _, tried := p.grid.Child(0, j); !tried && p.blind(j) {
			n++
		}
	}
	return n
}

// learn takes, and keeps, the sizes of all the grid's terms.
func (p *predictor) learn(sizes []float64) {
	// A term that is smaller than one above it is so by accident.
	kappa := 1.0
	p.sizes, p.logs = sizes, make([]float64, len(sizes))
	for i := len(sizes) - 1; i > 0; i-- {
		sizes[i] = max(sizes[i], tiny)
		p.logs[i] = math.Log(sizes[i])
		for _, parent := range p.grid.Parents(i) {
			sizes[parent] = max(sizes[parent], kappa*sizes[i])
		}
	}
	p.learnLinear()
	p.learnCoupling()
}

// learnLinear expects of a field's mode the same size for its amplitude as
// the tried modes before it had.
func (p *predictor) learnLinear() {
	p.linear = make([]float64, len(p.importance))
	var sum, weight float64
	for j, importance := range p.importance {
		if importance == 0 || importance >= 1 && j > 0 && p.importance[j-1] < 1 {
			sum, weight = 0, 0 // another input begins
		}
		switch i, tried := p.grid.Child(0, int32(j)); {
		case tried && importance > 0:
			sum, weight = 0.8*sum+square(p.sizes[i]/importance), 0.8*weight+1
		case p.blind(int32(j)):
			p.linear[j] = 1 / math.Sqrt(float64(len(p.importance)))
		case weight > 0:
			p.linear[j] = importance * math.Sqrt(sum/weight)
		default:
			p.linear[j] = importance
		}
	}
}

// learnCoupling fits the sizes of the terms e_i + e_j. Its averages are of
// cube roots, so that a few zeros mark a coordinate as additive, while one
// zero among others does little.
func (p *predictor) learnCoupling() {
	pw := 1.0 / 3
	prior := math.Pow(0.3, pw)
	d := len(p.importance)
	sums, counts := make([]float64, d), make([]float64, d)
	sum, count := prior, 1.0
	for i := range p.sizes {
		if ix := p.grid.At(i); len(ix) == 2 && ix.Degree() == 2 {
			parents := p.grid.Parents(i)
			expected := p.sizes[parents[0]] * p.sizes[parents[1]]
			if expected < 1e-15 {
				continue // lost in rounding
			}
			ratio := math.Pow(min(p.sizes[i]/expected, 30), pw)
			sum, count = sum+ratio, count+1
			for _, f := range ix {
				sums[f.Coordinate] += ratio
				counts[f.Coordinate]++
			}
		}
	}
	mean := sum / count
	p.coupling = make([]float64, d)
	k := 2.0
	for j := range p.coupling {
		own := (sums[j] + k*mean) / (counts[j] + k)
		p.coupling[j] = math.Pow(own/math.Sqrt(mean), 1/pw)
	}
}

// assume takes the size of the grid's newest index on trust.
func (p *predictor) assume(size float64) {
	size = max(size, tiny)
	p.sizes, p.logs = append(p.sizes, size), append(p.logs, math.Log(size))
}

// predict returns the size expected of index i raised in coordinate j.
func (p *predictor) predict(i int, j int32) float64 {
	ix := p.grid.At(i)
	switch {
	case i == 0:
		return p.linear[j]
	case len(ix) == 1 && ix[0].Coordinate == j:
		return p.alongAxis(i)
	}
	p.parents = p.grid.AppendParents(p.parents[:0], i, j)
	var largest float64
	for _, parent := range p.parents {
		largest = max(largest, p.sizes[parent])
	}
	if len(ix) == 1 && ix[0].Degree == 1 {
		return min(largest, p.sizes[p.parents[0]]*p.sizes[p.parents[1]]*p.coupling[j]*p.coupling[ix[0].Coordinate])
	}
	// Two parents and their common parent span a square, whose fourth corner is
	// exactly predictable if the model is a product of functions of one input.
	var sum, count float64
	for a, parent := range p.parents {
		for b, corner := range p.grid.Parents(int(parent))[:a] {
			sum += p.logs[parent] + p.logs[p.parents[b]] - p.logs[corner]
			count++
		}
	}
	return min(largest, math.Exp(sum/count))
}

// alongAxis predicts the term after i in the same coordinate. It looks two
// terms back, since symmetry may cancel every other one.
func (p *predictor) alongAxis(i int) float64 {
	size := p.sizes[i]
	if below := p.grid.Parents(i)[0]; below > 0 {
		size = max(size, 0.3*p.sizes[below])
	}
	return size * 0.5
}
