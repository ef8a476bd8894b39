package piecewise

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// merged returns starts in which one of the node's parts stands for it.
func (s site) merged() (starts []*model) {
	n := s.trace().node
	if len(n.parts) < 2 {
		return nil
	}
	for i := len(n.parts) - 2; i < len(n.parts); i++ {
		starts = append(starts, s.change(func(old *node) *node {
			if old.parts[i].rule == zero {
				return leafOf(new(polynomial))
			}
			return old.parts[i]
		}))
	}
	return starts
}

// converted returns starts in which a step has become a kink, or a kink a step.
func (s site) converted() (starts []*model) {
	switch t := s.trace(); t.rule {
	case blend:
		for _, r := range []rule{larger, smaller} {
			starts = append(starts, s.change(func(old *node) *node { return &node{rule: r, parts: old.parts[1:], softness: 0.05} }))
		}
	case larger, smaller:
		g := t.boundary().polynomial(s.design, s.lowTerms(t.node))
		g.scale(5 * math.Pow(10, s.random.Float64()))
		starts = append(starts, s.change(func(old *node) *node { return branch(blend, leafOf(g), old.parts[0], old.parts[1]) }))
	}
	return starts
}

// lowTerms returns the linear terms, and the quadratic ones of a node's polynomials.
func (s site) lowTerms(n *node) []term {
	terms := linearTerms(len(s.laws))
	for _, p := range n.pieces() {
		if own, ok := p.(*polynomial); ok {
			for _, t := range own.terms {
				if t.degree() == 2 && !slices.Contains(terms, t) {
					terms = append(terms, t)
				}
			}
		}
	}
	return terms
}

// restarted returns starts in which the node is a plain piece of low degree, or the exponential of one.
func (s site) restarted() (starts []*model) {
	t := s.trace()
	terms, weights := s.lowTerms(t.node), s.support(t)
	if s.random.IntN(2) == 0 {
		terms = linearTerms(len(s.laws))
	}
	n := leafOf(regressed(s.design, terms, t.values, weights, steadying))
	if linked := s.exponentialOf(terms, t.values, weights); linked != nil && t.rule != exponential && s.random.IntN(3) > 0 {
		n = linked
	}
	return []*model{s.change(func(*node) *node { return n })}
}

// support weighs the rows at which a node counts, and the others a little.
func (s site) support(t *trace) []float64 {
	weights, floor := slices.Clone(t.adjoints), 1e-3*floats.Norm(t.adjoints, math.Inf(1))+1e-100
	for i, a := range weights {
		weights[i] = math.Abs(a) + floor
	}
	return weights
}

// rewarped returns a start that has logarithms of the coordinates if the model has none, and else none.
func (s site) rewarped() []*model {
	m := s.clone()
	m.bases, m.free, m.shifts = s.logarithmic(), nil, prior{}
	if slices.Equal(m.bases, s.bases) {
		m.bases = make([]float64, len(m.bases))
	}
	m.design = m.design.warped(m.bases)
	for i, n := range m.root.nodes() {
		if _, ok := n.piece.(*polynomial); ok {
			n.piece = regressed(m.design, s.lowTerms(n), s.traces[i].values, s.support(s.traces[i]), steadying)
		}
	}
	return []*model{m}
}

// truncate keeps only the terms up to a degree, so that the polynomials no
// longer imitate what a new part is to do.
func (m *model) truncate(degree int) {
	for _, p := range m.root.pieces() {
		if own, ok := p.(*polynomial); ok {
			for k, t := range slices.Backward(own.terms) {
				if t.degree() > degree {
					own.remove(k)
				}
			}
		}
	}
}

// soften flattens each step until the rows on its wrong side can move it.
func (m *model) soften() {
	t, residuals := m.evaluate()
	for _, t := range t.reverse(m.design.ones()) {
		if t.rule != blend {
			continue
		}
		var depths []float64
		for i, g := range t.below[0].values {
			flip := t.adjoints[i] * (t.below[1].values[i] + t.below[2].values[i] - 2*t.values[i])
			if r := residuals[i]; math.Abs(g) > 2 && r*r > 9*m.noise && math.Abs(r-flip) < math.Abs(r)/2 {
				depths = append(depths, math.Abs(g))
			}
		}
		if depths == nil {
			continue
		}
		for _, p := range t.parts[0].pieces() {
			if own, ok := p.(*polynomial); ok {
				own.scale(1.5 / slices.Max(depths))
			}
		}
	}
}
