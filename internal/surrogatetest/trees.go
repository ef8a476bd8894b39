package surrogatetest

import (
	"maps"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/surrogate"
)

// RandomTrees returns a composition with three outputs of order 1: a tree, a
// polynomial, and a vector that is decoded from two more trees. The trees have
// the given rules, or else all rules and networks too. Half the blends are jumps.
func RandomTrees(seed uint64, rules ...surrogate.Rule) *surrogate.Composition {
	shape := Shape{Inputs: 2 + int(seed%5), Terms: 6, Outputs: 3, Maps: true}
	c := RandomComposition(seed, shape)
	g := &treeGenerator{generator{Rand: rand.New(rand.NewPCG(seed, 4)), Shape: shape, coordinates: c.Coordinates()}, rules, rules == nil}
	if rules == nil {
		g.rules = slices.Sorted(maps.Keys(Rules))
	}
	c.Outputs[0].Core = g.tree(1)
	vector := &c.Outputs[2]
	vector.Count, vector.Core, vector.Decoder = 5, surrogate.Cores{g.tree(1), g.tree(3)}, g.decoder(4, 5)
	return c
}

type treeGenerator struct {
	generator
	rules    []surrogate.Rule
	networks bool
}

func (g *treeGenerator) tree(size int) (t surrogate.Tree) {
	for _, c := range g.coordinates {
		d := c.Distribution
		t.Maps = append(t.Maps, []surrogate.Map{c.Map, surrogate.Warp(d.Lo, d.Hi, d.Lo-0.5)}[g.IntN(2)])
	}
	t.Root = g.inner(size, 1)
	return t
}

// inner returns a rule with up to depth more below it.
func (g *treeGenerator) inner(size, depth int) surrogate.Node {
	n := surrogate.Node{Rule: g.rules[g.IntN(len(g.rules))]}
	if n.Rule == surrogate.Blend {
		gate, steepness := g.series(1), []float64{3, 1e9}[g.IntN(2)]
		for _, t := range gate.Terms {
			floats.Scale(steepness, t.Coefficients)
		}
		n.Parts = append(n.Parts, gate)
	}
	for _, size := range []int{size, []int{1, size}[g.IntN(2)]} {
		var part surrogate.Node
		switch kind := g.IntN(8); {
		case kind < 2 && depth > 0:
			part = g.inner(size, depth-1)
		case kind == 2 && g.networks:
			g.Layers = 3
			part.Network = &surrogate.Network{Activation: surrogate.Tanh, Layers: g.layers(len(g.coordinates), size)}
		case kind == 3:
			part.Terms = []surrogate.Term{{Coefficients: g.vector(size, 0.5)}}
		case kind == 4:
			part = g.series(2)
			part.Decoder = g.decoder(2, size)
		default:
			part = g.series(size)
		}
		if g.IntN(4) == 0 {
			part.Link = surrogate.Link{Kind: surrogate.Exponential, Sign: 1, Lo: -3, Hi: 1}
		}
		n.Parts = append(n.Parts, part)
	}
	return n
}

// series returns a polynomial leaf that takes both signs.
func (g *treeGenerator) series(size int) surrogate.Node {
	terms := g.polynomial(size).Terms
	floats.Scale(0.05, terms[0].Coefficients)
	return surrogate.Node{Terms: terms}
}
