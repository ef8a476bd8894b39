package unroll

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/opgen/opgen/surrogate"
)

// A node stands for the terms whose indices begin with its own. Their sum,
// without those common factors, is
//
//	s(node) = coefficient + Σ_children factor(child) · s(child).
type node struct {
	term     // the coefficient is 0 if there is no such term
	id       string
	children []*node
}

// nest returns the root of the terms of value i.
func (p *Plan) nest(i int) *node {
	root := &node{id: fmt.Sprint(i)}
	for _, t := range p.values[i].terms {
		n := root
		for depth, f := range t.index {
			// In canonical order, a term shares its path only with the latest.
			if last := len(n.children) - 1; last < 0 || n.children[last].last() != f {
				child := &node{term: term{index: t.index[:depth+1]}, id: fmt.Sprint(n.id, "_y", f.Coordinate)}
				if f.Degree > 1 {
					child.id += fmt.Sprint("p", f.Degree)
				}
				n.children = append(n.children, child)
			}
			n = n.children[len(n.children)-1]
		}
		n.coefficient = t.coefficient
	}
	return root
}

// last is the factor that a node adds to its parent's.
func (n *node) last() surrogate.Factor { return n.index[len(n.index)-1] }

// constant names the node's coefficient.
func (n *node) constant() *jen.Statement {
	if len(n.index) == 0 {
		return jen.Id("c" + n.id + "_const") // a plain c0 could clash with a user's
	}
	return jen.Id("c" + n.id)
}

// sum names s(node).
func (n *node) sum() *jen.Statement {
	if n.children == nil && n.coefficient != 0 {
		return n.constant()
	}
	return jen.Id("s" + n.id)
}

// walk visits a node and then those below it.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
	}
}

// sums returns the statements that define s(node), innermost first.
func (f *function) sums(n *node) []jen.Code {
	if n.children == nil {
		return nil
	}
	statements := f.innerSums(n)
	var terms []jen.Code
	if n.coefficient != 0 {
		terms = append(terms, n.constant())
	}
	for _, child := range n.children {
		terms = append(terms, f.times(f.factor(child.last().Coordinate, child.last().Degree), child.sum()))
	}
	return append(statements, n.sum().Op(":=").Add(f.sum(terms)))
}

// innerSums returns the statements that define the sums of a node's children.
func (f *function) innerSums(n *node) (statements []jen.Code) {
	for _, child := range n.children {
		statements = append(statements, f.sums(child)...)
	}
	return statements
}

// describe spells an index with the inputs' names.
func (p *Plan) describe(index surrogate.Index) string {
	if len(index) == 0 {
		return "constant"
	}
	var factors []string
	for _, f := range index {
		switch c := p.coordinates[f.Coordinate]; {
		case !c.basis.powers():
			factors = append(factors, fmt.Sprintf("q%d(%s)", f.Degree, c.name))
		case f.Degree > 1:
			factors = append(factors, fmt.Sprintf("%s^%d", c.name, f.Degree))
		default:
			factors = append(factors, c.name)
		}
	}
	return strings.Join(factors, " · ")
}
