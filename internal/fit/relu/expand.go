package relu

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/surrogate"
)

// expand writes the polynomials of s as a circuit, in whichever of two ways
// takes fewer products: Horner's scheme for each component, which suits a few
// components, or a product for each term, which all components share.
func expand(s *surrogate.Composition) *circuit {
	shared := newExpansion(s)
	for k := range s.Outputs {
		shared.addShared(&s.Outputs[k].Polynomial)
	}
	nested := newExpansion(s)
	for k := range s.Outputs {
		if !nested.addNested(&s.Outputs[k].Polynomial, len(shared.products)) {
			return &shared.circuit
		}
	}
	return &nested.circuit
}

type expansion struct {
	circuit
	counts    []int // how many terms hold each coordinate
	chebyshev map[surrogate.Factor]int
	factors   map[surrogate.Factor]int
	products  map[[2]int]int // of factors or of sums of them, by operands
}

func newExpansion(s *surrogate.Composition) *expansion {
	e := &expansion{
		circuit:   circuit{coordinates: s.Coordinates()},
		chebyshev: map[surrogate.Factor]int{},
		factors:   map[surrogate.Factor]int{},
		products:  map[[2]int]int{},
	}
	e.counts = make([]int, len(e.coordinates))
	for k := range s.Outputs {
		for _, t := range s.Outputs[k].Terms {
			for _, f := range t.Index {
				e.counts[f.Coordinate]++
			}
		}
	}
	return e
}

// compare puts the commonest coordinates first, so that terms share the
// longest prefixes.
func (e *expansion) compare(a, b surrogate.Factor) int {
	return cmp.Or(e.counts[b.Coordinate]-e.counts[a.Coordinate], int(a.Coordinate-b.Coordinate), int(a.Degree-b.Degree))
}

// ordered returns a copy of the terms, with their factors and themselves in
// the order of compare.
func (e *expansion) ordered(terms []surrogate.Term) []surrogate.Term {
	terms = slices.Clone(terms)
	for i := range terms {
		terms[i].Index = slices.SortedFunc(slices.Values(terms[i].Index), e.compare)
	}
	slices.SortFunc(terms, func(a, b surrogate.Term) int { return slices.CompareFunc(a.Index, b.Index, e.compare) })
	return terms
}

func (e *expansion) multiply(a, b int) int {
	key := [2]int{a, b}
	if _, ok := e.products[key]; !ok {
		e.products[key] = e.product(a, b)
	}
	return e.products[key]
}

// addShared adds an output whose components are sums of tensor products.
func (e *expansion) addShared(p *surrogate.Polynomial) {
	sums := make([]form, p.Rank())
	for _, t := range e.ordered(p.Terms) {
		tensor := form{constant: 1}
		for i, f := range t.Index {
			if i == 0 {
				tensor = single(e.factor(f))
			} else {
				tensor = single(e.multiply(tensor.terms[0].source, e.factor(f)))
			}
		}
		for j, coefficient := range t.Coefficients {
			sums[j].add(coefficient, tensor)
		}
	}
	var components []int
	for _, f := range sums {
		components = append(components, e.link(p.Link, e.sum(f)))
	}
	e.outputs = append(e.outputs, components)
}

// addNested adds an output by Horner's scheme, and reports whether the circuit
// still has at most limit products.
func (e *expansion) addNested(p *surrogate.Polynomial, limit int) bool {
	var components []int
	terms := e.ordered(p.Terms)
	for j := range p.Rank() {
		terms = slices.DeleteFunc(terms, func(t surrogate.Term) bool { return len(t.Coefficients) <= j })
		components = append(components, e.link(p.Link, e.sum(e.horner(terms, j, 0))))
		if len(e.products) > limit {
			return false
		}
	}
	e.outputs = append(e.outputs, components)
	return true
}

// horner returns component j of the ordered terms, without the first depth
// factors, which they all share.
func (e *expansion) horner(terms []surrogate.Term, j, depth int) (f form) {
	if len(terms[0].Index) == depth {
		f.constant, terms = terms[0].Coefficients[j], terms[1:]
	}
	for len(terms) > 0 {
		first, count := terms[0].Index[depth], 1
		for count < len(terms) && terms[count].Index[depth] == first {
			count++
		}
		factor, rest := e.factor(first), e.horner(terms[:count], j, depth+1)
		f.add(rest.constant, single(factor))
		if len(rest.terms) > 0 {
			f.add(1, single(e.multiply(factor, e.sum(form{terms: rest.terms}))))
		}
		terms = terms[count:]
	}
	return f
}

// factor returns the node of a univariate polynomial. It is a sum of
// Chebyshev polynomials, which stay within [−1, 1] whatever the basis.
func (e *expansion) factor(f surrogate.Factor) int {
	if id, ok := e.factors[f]; ok {
		return id
	}
	c := e.coordinates[f.Coordinate]
	series := chebyshevSeries(c.Basis, mappedRange(c).reach(), int(f.Degree))
	p := form{constant: series[0]}
	for k := int32(1); k <= f.Degree; k++ {
		if series[k] != 0 {
			p.add(series[k], single(e.chebyshevT(surrogate.Factor{Coordinate: f.Coordinate, Degree: k})))
		}
	}
	id := e.sum(p)
	e.nodes[id].interval = e.nodes[id].within(chebyshevRange(series))
	e.factors[f] = id
	return id
}

// chebyshevT returns the node of T_n, by T_{i+j} = 2 · T_i · T_j − T_{j−i}.
func (e *expansion) chebyshevT(f surrogate.Factor) int {
	if id, ok := e.chebyshev[f]; ok {
		return id
	}
	t := func(n int32) int { return e.chebyshevT(surrogate.Factor{Coordinate: f.Coordinate, Degree: n}) }
	var id int
	switch half := f.Degree / 2; {
	case half == 0:
		c := e.coordinates[f.Coordinate]
		c.Map.Scale /= mappedRange(c).reach()
		id = e.add(node{operation: mapped, a: int(f.Coordinate), mapping: c.Map})
	case f.Degree%2 == 0:
		id = e.sum(form{-1, []term{{e.product(t(half), t(half)), 2}}})
	default:
		id = e.sum(form{0, []term{{e.product(t(half), t(half+1)), 2}, {t(1), -1}}})
	}
	e.nodes[id].interval = interval{-1, 1}
	e.chebyshev[f] = id
	return id
}

// mappedRange is [−1, 1], but for the rounding of the coordinate's map.
func mappedRange(c surrogate.Coordinate) interval {
	return between(c.Map.Apply(c.Distribution.Lo), c.Map.Apply(c.Distribution.Hi))
}

// chebyshevSeries returns the c with p_degree(scale · u) = Σ c[k] · T_k(u).
func chebyshevSeries(basis surrogate.Basis, scale float64, degree int) []float64 {
	p, next := make([]float64, degree+1), make([]float64, degree+1)
	p[0] = 1
	var behind float64
	for n := range degree {
		alpha, beta := basis.Recurrence(n)
		floats.Scale(-behind, next) // it holds p_{n−1}
		floats.AddScaled(next, -alpha, p)
		for k, c := range p[:n+1] {
			next[k+1] += scale * c / 2
			next[max(k-1, 1-k)] += scale * c / 2
		}
		floats.Scale(1/beta, next)
		p, next, behind = next, p, beta
	}
	return p
}

// chebyshevRange encloses Σ c[k] · cos(kθ). Between samples that are h apart,
// a function strays from its chord by at most h²/8 of its second derivative.
func chebyshevRange(c []float64) interval {
	steps := 16 * len(c)
	h := math.Pi / float64(steps)
	values := point(floats.Sum(c))
	for i := range steps + 1 {
		u := math.Cos(h * float64(i))
		var b1, b2 float64 // Clenshaw's recurrence
		for _, ck := range slices.Backward(c) {
			b1, b2 = ck+2*u*b1-b2, b1
		}
		values = interval{min(values.lo, b1-u*b2), max(values.hi, b1-u*b2)}
	}
	var curvature float64
	for k, ck := range c {
		curvature += float64(k*k) * math.Abs(ck)
	}
	return values.widen(curvature * h * h / 8)
}
