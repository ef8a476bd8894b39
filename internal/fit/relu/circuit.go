package relu

import (
	"math"

	"github.com/opgen/opgen/surrogate"
)

// A circuit computes the components of a surrogate exactly. A node's operands
// precede it.
type circuit struct {
	coordinates []surrogate.Coordinate
	nodes       []node
	outputs     [][]int // for each output, the node of each component
}

type operation uint8

const (
	mapped  operation = iota // mapping(x[a])
	sum                      // constant + Σ terms
	product                  // nodes[a] · nodes[b]
	linked                   // link(nodes[a])
	larger                   // max(nodes[a], nodes[b])
)

type node struct {
	operation
	a, b     int
	form     // of a sum, over nodes
	mapping  surrogate.Map
	link     surrogate.Link
	interval // holds all of the node's values
}

func (c *circuit) add(n node) int {
	c.nodes = append(c.nodes, n)
	return len(c.nodes) - 1
}

func (c *circuit) sum(f form) int {
	if len(f.terms) == 1 && f.terms[0].weight == 1 && f.constant == 0 {
		return f.terms[0].source
	}
	values := point(f.constant)
	for _, t := range f.terms {
		values = values.plus(c.nodes[t.source].times(point(t.weight)))
	}
	return c.add(node{operation: sum, form: f, interval: values})
}

func (c *circuit) product(a, b int) int {
	values := c.nodes[a].times(c.nodes[b].interval)
	if a == b {
		values.lo = max(values.lo, 0)
	}
	return c.add(node{operation: product, a: a, b: b, interval: values})
}

func (c *circuit) larger(a, b int) int {
	p, q := c.nodes[a].interval, c.nodes[b].interval
	return c.add(node{operation: larger, a: a, b: b, interval: interval{max(p.lo, q.lo), max(p.hi, q.hi)}})
}

func (c *circuit) link(l surrogate.Link, a int) int {
	if l.Kind == "" {
		return a
	}
	return c.add(node{operation: linked, a: a, link: l, interval: between(l.Apply(c.nodes[a].lo), l.Apply(c.nodes[a].hi))})
}

// A form is an affine function of numbered sources: nodes, or neurons.
type form struct {
	constant float64
	terms    []term
}

type term struct {
	source int
	weight float64
}

func single(source int) form { return form{terms: []term{{source, 1}}} }

// add adds weight · g to f.
func (f *form) add(weight float64, g form) {
	f.constant += weight * g.constant
	for _, t := range g.terms {
		f.terms = append(f.terms, term{t.source, weight * t.weight})
	}
}

// affine returns scale · f + shift.
func (f form) affine(scale, shift float64) form {
	g := form{constant: shift}
	g.add(scale, f)
	return g
}

type interval struct{ lo, hi float64 }

func point(v float64) interval      { return interval{v, v} }
func between(a, b float64) interval { return interval{min(a, b), max(a, b)} }

func (a interval) width() float64           { return a.hi - a.lo }
func (a interval) reach() float64           { return max(math.Abs(a.lo), math.Abs(a.hi)) }
func (a interval) clamp(v float64) float64  { return min(max(v, a.lo), a.hi) }
func (a interval) widen(d float64) interval { return interval{a.lo - d, a.hi + d} }
func (a interval) plus(b interval) interval { return interval{a.lo + b.lo, a.hi + b.hi} }

// within returns what becomes of a when it is clamped to b.
func (a interval) within(b interval) interval { return interval{b.clamp(a.lo), b.clamp(a.hi)} }

func (a interval) times(b interval) interval {
	p, q := between(a.lo*b.lo, a.lo*b.hi), between(a.hi*b.lo, a.hi*b.hi)
	return interval{min(p.lo, q.lo), max(p.hi, q.hi)}
}
