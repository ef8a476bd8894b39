// Package unroll writes a small polynomial surrogate, and its Jacobian, as
// straight-line Go for single points.
//
// Every product that is added to something here is wrapped in float64(), which
// forbids fused multiply-adds, so that all platforms write the same digits.
package unroll

import (
	"fmt"
	"math"
	"slices"

	"github.com/opgen/opgen/emit/rounding"
	"github.com/opgen/opgen/surrogate"
)

// maxOperations is the cost beyond which a polynomial is left to the tables:
// about 400 terms in 8 inputs, or 200 in 100. Unrolled code saves a fixed 40 ns
// or so, since for each term the vector kernels are as quick. That is still a
// quarter of the time here; at twice the size it is a sixth, the gradient costs
// over 4 evaluations, and the code is too long to review. Up to here one
// function compiles to code as good as that of several short ones.
const maxOperations = 900

// A Plan is a surrogate rewritten for few operations.
type Plan struct {
	coordinates []coordinate
	values      []value // the flattened outputs
}

type coordinate struct {
	surrogate.Coordinate
	name  string
	basis *basis
}

// A value is one number of an output, with the decoder multiplied out.
type value struct {
	name   string
	output int
	link   surrogate.Link
	sign   float64 // to which the sum is clamped, or 0
	terms  []term  // in canonical order

	// original holds the terms in the orthonormal bases.
	original []term
	// growth is the factor by which rounding may grow to save operations.
	growth float64
}

type term struct {
	index       surrogate.Index
	coefficient float64
}

// New returns the plan for a surrogate, or nil if tables serve it better.
// Comments spell the name of an input or output as the function does.
func New(s *surrogate.Surrogate, name func(string) string) *Plan {
	if !small(s) {
		return nil
	}
	p := &Plan{}
	for i := range s.Outputs {
		out := &s.Outputs[i]
		for k := range out.Size() {
			terms, link, sign := decode(out, k), out.Link, out.Sign
			if k >= out.Rank() {
				link = surrogate.Link{} // the value is padding, and no component
			}
			if link.Kind != "" {
				sign = 0 // the link keeps it
			}
			p.values = append(p.values, value{
				name: member(name(out.Name), out.Count, k), output: i, link: link, sign: sign, terms: terms, original: terms,
				// Stay three digits below the error, and give up at most 12 bits.
				growth: min(max(out.Accuracy.Error*0x1p42, 4), 0x1p12),
			})
		}
	}
	degrees := p.degrees(s.NumInputs())
	for _, in := range s.Inputs {
		for k, c := range in.Coordinates {
			own := monic(c.Basis, degrees[len(p.coordinates)])
			p.coordinates = append(p.coordinates, coordinate{c, member(name(in.Name), in.Count, k), own})
		}
	}
	p.chooseBases(degrees)
	if p.cost() > maxOperations || slices.ContainsFunc(p.values, value.overflows) {
		return nil
	}
	return p
}

// member names value k of a variable, which is a scalar if count is 0.
func member(name string, count, k int) string {
	if count == 0 {
		return name
	}
	return fmt.Sprintf("%s[%d]", name, k)
}

// small reports whether the surrogate is a polynomial in plain parameters, and
// within the limits to [Plan.cost] and to its Jacobian before any planning.
func small(s *surrogate.Surrogate) bool {
	size := 4 * s.NumInputs()
	for i := range s.Outputs {
		out := &s.Outputs[i]
		if out.Synthesis != nil {
			return false
		}
		size += out.Size() * (1 + 2*len(out.Terms))
	}
	plain := !slices.ContainsFunc(s.Inputs, func(in surrogate.Input) bool { return in.Encoder != nil })
	jacobian := float64(s.NumInputs()) * float64(s.NumOutputs())
	return plain && s.Network == nil && size <= maxOperations && jacobian <= maxOperations && !slices.ContainsFunc(s.Coordinates(), nearPole)
}

// nearPole reports whether a coordinate may take the logarithm of a subnormal
// number, which the unrolled code cannot.
func nearPole(c surrogate.Coordinate) bool {
	return c.Map.Log && min(math.Abs(c.Distribution.Lo-c.Map.Pole), math.Abs(c.Distribution.Hi-c.Map.Pole)) < 0x1p-1022
}

// Elementary reports whether the functions may call log or exp.
func (p *Plan) Elementary() bool {
	return slices.ContainsFunc(p.coordinates, func(c coordinate) bool { return c.Map.Log }) ||
		slices.ContainsFunc(p.values, func(v value) bool { return v.link.Kind == surrogate.Exponential })
}

// decode returns the terms of an output's value k.
func decode(out *surrogate.Output, k int) []term {
	terms := []term{{nil, entry(out.Offset, k)}}
	for _, t := range out.Terms {
		var c float64
		if out.Modes == nil {
			c = entry(t.Coefficients, k)
		} else {
			for j, component := range t.Coefficients {
				c += float64(component * entry(out.Modes[j], k))
			}
		}
		terms = append(terms, term{t.Index, c})
	}
	return collect(terms)
}

// entry returns v[k], where v is padded with zeros.
func entry(v []float64, k int) float64 {
	if k < len(v) {
		return v[k]
	}
	return 0
}

// collect sorts terms, adds those of one index and drops zeros.
func collect(terms []term) []term {
	slices.SortStableFunc(terms, func(a, b term) int { return a.index.Compare(b.index) })
	var sums []term
	for _, t := range terms {
		if n := len(sums) - 1; n >= 0 && sums[n].index.Compare(t.index) == 0 {
			sums[n].coefficient += t.coefficient
		} else {
			sums = append(sums, t)
		}
	}
	return slices.DeleteFunc(sums, func(t term) bool { return t.coefficient == 0 })
}

// degrees returns the highest degree of each of n coordinates.
func (p *Plan) degrees(n int) []int {
	degrees := make([]int, n)
	for _, v := range p.values {
		for _, t := range v.terms {
			for _, f := range t.index {
				degrees[f.Coordinate] = max(degrees[f.Coordinate], int(f.Degree))
			}
		}
	}
	return degrees
}

// chooseBases rewrites the terms, one coordinate at a time, in powers if that
// saves operations and rounds well enough, and else in monic polynomials.
func (p *Plan) chooseBases(degrees []int) {
	limits := make([]float64, len(p.values))
	for i, v := range p.values {
		limits[i] = v.growth * p.magnitude(v)
	}
	for j, degree := range degrees {
		if degree == 0 {
			continue
		}
		own := p.with(j, p.coordinates[j].basis)
		plain := p.with(j, powers(p.coordinates[j].Basis, degree))
		better := plain.cost() <= own.cost()
		for i, v := range p.values {
			better = better && plain.magnitude(v) <= limits[i]
		}
		if *p = *own; better {
			*p = *plain
		}
	}
}

// with returns the plan with the orthonormal polynomials of coordinate j
// expanded in a basis.
func (p *Plan) with(j int, b *basis) *Plan {
	q := &Plan{slices.Clone(p.coordinates), slices.Clone(p.values)}
	q.coordinates[j].basis = b
	for i, v := range p.values {
		var terms []term
		for _, t := range v.terms {
			at := slices.IndexFunc(t.index, func(f surrogate.Factor) bool { return int(f.Coordinate) == j })
			if at < 0 {
				terms = append(terms, t)
				continue
			}
			for m, weight := range b.expansion[t.index[at].Degree] {
				index := slices.Clone(t.index)
				if index[at].Degree = int32(m); m == 0 {
					index = slices.Delete(index, at, at+1)
				}
				if weight != 0 {
					terms = append(terms, term{index, float64(weight * t.coefficient)})
				}
			}
		}
		q.values[i].terms = collect(terms)
	}
	return q
}

// cost estimates the operations of one evaluation: four to check an input, two
// for a term, and one for a power or three for a step of a recurrence.
func (p *Plan) cost() int {
	cost := 4 * len(p.coordinates)
	for _, v := range p.values {
		cost += 1 + 2*len(v.terms)
	}
	for j, degree := range p.degrees(len(p.coordinates)) {
		if p.coordinates[j].basis.powers() {
			cost += degree
		} else {
			cost += 3 * degree
		}
	}
	return cost
}

// magnitude bounds the sum of the absolute values of a value's terms, bar the
// constant one.
func (p *Plan) magnitude(v value) (sum float64) {
	for _, t := range v.original {
		if len(t.index) > 0 {
			sum += p.size(t)
		}
	}
	return sum
}

// size bounds the absolute values of what an original term expands to.
func (p *Plan) size(t term) float64 {
	size := math.Abs(t.coefficient)
	for _, f := range t.index {
		size *= p.coordinates[f.Coordinate].basis.size[f.Degree]
	}
	return float64(size)
}

func (v value) overflows() bool {
	return slices.ContainsFunc(v.terms, func(t term) bool { return !(math.Abs(t.coefficient) <= math.MaxFloat64) })
}

// Rounding bounds what the plan's bases add to the rounding error in each
// output, before its link.
func (p *Plan) Rounding(outputs int) []float64 {
	errs := make([]float64, outputs)
	for _, v := range p.values {
		var sum float64
		for _, t := range v.original {
			sum += float64(p.size(t) * (rounding.Sum(len(v.terms)) + float64(4*t.index.Degree())))
		}
		errs[v.output] = max(errs[v.output], 0x1p-53*sum)
	}
	return errs
}
