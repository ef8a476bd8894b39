package piecewise

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/fit"
	"github.com/opgen/opgen/surrogate"
)

// A rule is what a node computes from its parts.
type rule uint8

const (
	leaf        rule = iota // its piece
	zero                    // the constant 0
	larger                  // of a and b
	smaller                 // of a and b
	sum                     // a + b
	blend                   // σ(g)·a + (1 − σ(g))·b, for the parts g, a and b
	exponential             // sign · exp(a)
)

// A node is a function of the warped coordinates.
type node struct {
	rule  rule
	parts []*node
	piece piece
	sign  float64

	// softness rounds off the kink of a new larger or smaller, so that runs on
	// either side of it pull at both parts. Training takes it to zero.
	softness float64
}

// A piece is a smooth function with parameters.
type piece interface {
	parameters() *prior
	clone() piece

	// evaluate returns the values, and a function that differentiates their
	// products with the weights: it sets a row for each parameter, and adds the
	// derivative in coordinate j to slopes[j] unless that is nil.
	evaluate(d *design) (values []float64, differentiate func(weights []float64, rows, slopes [][]float64))

	// adapt updates the prior, given the share of each parameter's prior variance that the runs leave.
	adapt(unknown []float64)

	// export returns the piece times a scale, plus a shift.
	export(scale, shift float64) surrogate.Node
}

// A prior holds parameters, which are independent and normal about zero.
type prior struct{ values, variances []float64 }

func (p *prior) parameters() *prior { return p }

func (p *prior) copy() prior {
	return prior{slices.Clone(p.values), slices.Clone(p.variances)}
}

func branch(r rule, parts ...*node) *node { return &node{rule: r, parts: parts} }

func (n *node) clone() *node {
	c := *n
	c.parts = make([]*node, len(n.parts))
	for i, part := range n.parts {
		c.parts[i] = part.clone()
	}
	if n.rule == leaf {
		c.piece = n.piece.clone()
	}
	return &c
}

// nodes lists the tree, each node before its parts.
func (n *node) nodes() []*node {
	all := []*node{n}
	for _, part := range n.parts {
		all = append(all, part.nodes()...)
	}
	return all
}

func (n *node) pieces() (all []piece) {
	for _, n := range n.nodes() {
		if n.rule == leaf {
			all = append(all, n.piece)
		}
	}
	return all
}

// A trace is a node's values at some points.
type trace struct {
	*node
	values        []float64
	below         []*trace
	shares        []float64 // of a in the result, for a rule that chooses
	adjoints      []float64 // the root's derivatives by the values
	differentiate func(weights []float64, rows, slopes [][]float64)
}

// Past these an exponential is clamped: it is lost in rounding, or far above all the runs.
const minExponent, maxExponent = -40, 12

func (n *node) evaluate(d *design) *trace {
	t := &trace{node: n}
	if n.rule == leaf {
		t.values, t.differentiate = n.piece.evaluate(d)
		return t
	}
	for _, part := range n.parts {
		t.below = append(t.below, part.evaluate(d))
	}
	t.values = make([]float64, d.size)
	switch n.rule {
	case sum:
		floats.AddTo(t.values, t.below[0].values, t.below[1].values)
	case exponential:
		for i, a := range t.below[0].values {
			t.values[i] = n.sign * math.Exp(min(max(a, minExponent), maxExponent))
		}
	case larger, smaller:
		t.shares = make([]float64, d.size)
		side := 1.0
		if n.rule == smaller {
			side = -1
		}
		for i, a := range t.below[0].values {
			b := t.below[1].values[i]
			if lead := side * (a - b) / 2; n.softness > 0 {
				root := math.Sqrt(lead*lead + n.softness*n.softness)
				t.values[i], t.shares[i] = (a+b)/2+side*root, (1+lead/root)/2
			} else if t.values[i] = b; lead > 0 {
				t.values[i], t.shares[i] = a, 1
			}
		}
	case blend:
		t.shares = make([]float64, d.size)
		for i, g := range t.below[0].values {
			share := fit.Logistic(g)
			t.values[i], t.shares[i] = share*t.below[1].values[i]+(1-share)*t.below[2].values[i], share
		}
	}
	return t
}

// reverse hands the adjoints down, and returns all the traces, in the order of [node.nodes].
func (t *trace) reverse(adjoints []float64) []*trace {
	t.adjoints = adjoints
	product := func(factors []float64) []float64 {
		return floats.MulTo(make([]float64, len(adjoints)), adjoints, factors)
	}
	var down [][]float64
	switch t.rule {
	case sum:
		down = [][]float64{adjoints, adjoints}
	case exponential:
		down = [][]float64{product(t.values)}
	case larger, smaller, blend:
		a := product(t.shares)
		down = [][]float64{a, floats.SubTo(make([]float64, len(a)), adjoints, a)}
		if t.rule == blend {
			g := make([]float64, len(a))
			for i, share := range t.shares {
				g[i] = a[i] * (1 - share) * (t.below[1].values[i] - t.below[2].values[i])
			}
			down = slices.Insert(down, 0, g)
		}
	}
	all := []*trace{t}
	for i, part := range t.below {
		all = append(all, part.reverse(down[i])...)
	}
	return all
}
