package piecewise

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/sampleuv"
)

// A site is a node of a trained model, where a change is to be made.
type site struct {
	*model
	*posterior
	at     int // among the tree's nodes
	random *rand.Rand
	known  []boundary // of the best trees so far
}

func (s site) trace() *trace { return s.traces[s.at] }

// change returns a copy of the model, in which f has replaced the site's node.
func (s site) change(f func(old *node) *node) *model {
	m := s.clone()
	n := m.root.nodes()[s.at]
	old := *n
	*n = *f(&old)
	return m
}

// wanted returns the values that the node should have, to first order, for the tree to meet the rows.
func (s site) wanted() []float64 {
	t := s.trace()
	wanted, negligible := slices.Clone(t.values), 1e-3*floats.Norm(t.adjoints, math.Inf(1))
	for i, a := range t.adjoints {
		wanted[i] += s.residuals[i] * a / (a*a + negligible*negligible + 1e-300)
	}
	return wanted
}

// misfit draws a row, by what the node could mend of its residual.
func (s site) misfit() int {
	weights := floats.MulTo(make([]float64, len(s.residuals)), s.residuals, s.trace().adjoints)
	floats.Mul(weights, weights)
	i, _ := sampleuv.NewWeighted(weights, s.random).Take()
	return max(i, 0)
}

func constant(v float64) *polynomial {
	return &polynomial{prior{[]float64{v}, []float64{v*v + 1e-4}}, []term{{}}}
}

func leafOf(p piece) *node { return &node{rule: leaf, piece: p} }

// plus adds a multiple of q to p, and returns p.
func (p *polynomial) plus(q *polynomial, factor float64) *polynomial {
	for k, t := range q.terms {
		if i := slices.Index(p.terms, t); i >= 0 {
			p.values[i] += factor * q.values[k]
			p.variances[i] += factor * factor * q.variances[k]
		} else {
			p.add(t, factor*q.values[k], factor*factor*q.variances[k])
		}
	}
	return p
}

// loosen lets all of p's coefficients move, and those of the linear terms too.
func (p *polynomial) loosen(coordinates int) *polynomial {
	for _, t := range linearTerms(coordinates) {
		if !slices.Contains(p.terms, t) {
			p.add(t, 0, 0)
		}
	}
	var energy float64
	for k, c := range p.values {
		energy += c * c * indicator(p.terms[k] != term{})
	}
	for k, c := range p.values {
		p.variances[k] = c*c + (energy+c*c)/float64(coordinates)*math.Pow(0.1, float64(max(p.terms[k].degree()-1, 0))) + 1e-6
	}
	return p
}

// fresh returns a linear piece or, by chance, the exponential of one, fitted to the targets.
func (s site) fresh(targets, weights []float64) *node {
	if s.random.IntN(2) == 0 {
		if n := s.exponentialOf(linearTerms(len(s.laws)), targets, weights); n != nil {
			return n
		}
	}
	return leafOf(regressed(s.design, linearTerms(len(s.laws)), targets, weights, steadying))
}

// exponentialOf returns ±exp of the polynomial that suits the targets, or nil if they have no one sign.
func (m *model) exponentialOf(terms []term, targets, weights []float64) *node {
	weights = floats.MulTo(make([]float64, len(weights)), weights, targets)
	sign, logs := math.Copysign(1, floats.Sum(weights)), make([]float64, len(targets))
	all := floats.Norm(weights, 2)
	for i, v := range targets {
		if sign*v > 0 {
			logs[i] = math.Log(sign * v)
		} else {
			weights[i] = 0
		}
	}
	if !(floats.Norm(weights, 2) > 0.98*all) {
		return nil
	}
	return &node{rule: exponential, sign: sign, parts: []*node{leafOf(regressed(m.design, terms, logs, weights, steadying))}}
}

// beyond returns a piece for the positive side of a cut, where the node lacks the difference.
func (s site) beyond(old *node, c cut, difference *polynomial) *node {
	if p, ok := old.piece.(*polynomial); ok && s.random.IntN(2) == 0 {
		return leafOf(p.clone().(*polynomial).plus(difference, 1))
	}
	targets, weights := s.wanted(), slices.Clone(s.trace().adjoints)
	added, _ := difference.evaluate(s.design)
	for i, g := range c.values {
		if g <= 0 { // these only steady a piece that has few rows
			targets[i], weights[i] = s.trace().values[i]+added[i], weights[i]*0.03
		}
	}
	return s.fresh(targets, weights)
}

// kinks returns starts in which the node has gained a kink.
func (s site) kinks() (starts []*model) {
	additive := s.random.IntN(3) == 0
	for _, c := range s.cuts(func(g float64) float64 { return max(g, 0) }) {
		c.g.scale(c.height)
		starts = append(starts, s.change(func(old *node) *node {
			kink := &node{rule: larger, softness: math.Abs(c.height) * s.random.Float64() / 2}
			if c.height < 0 {
				kink.rule = smaller
			}
			if additive {
				kink.parts = []*node{leafOf(c.g), branch(zero)}
				return branch(sum, old, kink)
			}
			kink.parts = []*node{old, s.beyond(old, c, c.g)}
			return kink
		}))
	}
	return starts
}

// steps returns starts in which the node has gained a step.
func (s site) steps() (starts []*model) {
	additive := s.random.IntN(3) == 0
	for _, c := range s.cuts(func(g float64) float64 { return indicator(g > 0) }) {
		c.g.scale(3 * math.Pow(8, s.random.Float64()))
		starts = append(starts, s.change(func(old *node) *node {
			if additive {
				return branch(sum, old, branch(blend, leafOf(c.g), leafOf(constant(c.height)), branch(zero)))
			}
			return branch(blend, leafOf(c.g), s.beyond(old, c, constant(c.height)), old)
		}))
	}
	return starts
}

// peaks returns starts in which the node has gained a Gaussian, at a row that it misses.
func (s site) peaks() (starts []*model) {
	for range startsOfMove {
		i := s.misfit()
		height := s.wanted()[i] - s.trace().values[i]
		sharpness := math.Pow(50, s.random.Float64()) * 2 / float64(len(s.laws))
		// log|height| − sharpness·Σ (y_j − c_j)², where y = p₁/√3 and y² = ⅓ + 2·p₂/(3√5).
		p := constant(math.Log(math.Abs(height) + 1e-9))
		for j, a := range s.design.axes {
			if c := a.y[i]; s.degrees[j] > 1 {
				p.values[0] -= sharpness * (1.0/3 + c*c)
				p.add(term{}.with(j, 1), 2*sharpness*c/math.Sqrt(3), sharpness*sharpness)
				p.add(term{}.with(j, 2), -2*sharpness/(3*math.Sqrt(5)), sharpness*sharpness)
			}
		}
		p.variances[0] = p.values[0]*p.values[0] + 1
		starts = append(starts, s.change(func(old *node) *node {
			return branch(sum, old, &node{rule: exponential, sign: math.Copysign(1, height), parts: []*node{leafOf(p)}})
		}))
	}
	return starts
}

// steadying is a ridge for the first fit of a piece, which may have fewer rows than terms.
const steadying = 1e-6
