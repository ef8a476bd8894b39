package regimes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/fit"
	"github.com/opgen/opgen/internal/fit/compress"
	"github.com/opgen/opgen/internal/fit/dataset"
	"github.com/opgen/opgen/surrogate"
)

// A partition collects the regimes of a scalar tree.
type partition struct {
	*dataset.Set
	maps      []surrogate.Map
	steepness float64 // that makes a blend by the difference of two parts a choice

	shares     [][]float64 // of each regime, in each run
	boundaries int
}

// split returns the tree of blends and sums that has a node's boundaries, given the node's
// share in each run. Each of its pieces is an empty leaf, and adds a regime to the partition.
func (p *partition) split(n surrogate.Node, shares []float64) surrogate.Node {
	switch n.Rule {
	case "":
		p.shares = append(p.shares, shares)
		return surrogate.Node{}
	case surrogate.Blend:
		return p.blend(n.Parts[0], n.Parts[1], n.Parts[2], shares)
	case surrogate.Larger, surrogate.Smaller:
		first, rest, steepness := n.Parts[0], n.Parts[1], p.steepness
		if len(n.Parts) > 2 {
			rest = surrogate.Node{Rule: n.Rule, Parts: n.Parts[1:]}
		}
		if n.Rule == surrogate.Smaller {
			steepness = -steepness
		}
		return p.blend(surrogate.Node{Rule: surrogate.Sum, Parts: []surrogate.Node{times(first, steepness), times(rest, -steepness)}}, first, rest, shares)
	}
	// The pieces of a part that has boundaries can take up the smooth parts.
	sum := surrogate.Node{Rule: surrogate.Sum}
	for _, part := range n.Parts {
		if has(part, surrogate.Blend, surrogate.Larger, surrogate.Smaller) {
			sum.Parts = append(sum.Parts, p.split(part, shares))
		}
	}
	switch len(sum.Parts) {
	case 0:
		return p.split(surrogate.Node{}, shares)
	case 1:
		return sum.Parts[0]
	}
	return sum
}

// has reports whether a tree has any of the rules.
func has(n surrogate.Node, rules ...surrogate.Rule) (found bool) {
	n.Walk(func(n *surrogate.Node) { found = found || slices.Contains(rules, n.Rule) })
	return found
}

func times(n surrogate.Node, factor float64) surrogate.Node {
	return surrogate.Node{Rule: surrogate.Product, Parts: []surrogate.Node{n, {Terms: []surrogate.Term{{Coefficients: []float64{factor}}}}}}
}

func (p *partition) blend(gate, first, second surrogate.Node, shares []float64) surrogate.Node {
	above, below := slices.Clone(shares), slices.Clone(shares)
	for i, g := range (fit.Block{Core: surrogate.Tree{Maps: p.maps, Root: gate}}).Evaluate(p.Coordinates, 1, p.Points) {
		above[i], below[i] = above[i]/(1+math.Exp(-g[0])), below[i]/(1+math.Exp(g[0]))
	}
	// A regime needs runs: without them, its neighbour goes on in its place.
	const fewest = 0.5
	if floats.Sum(above) < fewest {
		return p.split(second, shares)
	}
	if floats.Sum(below) < fewest {
		return p.split(first, shares)
	}
	p.boundaries++
	return surrogate.Node{Rule: surrogate.Blend, Parts: []surrogate.Node{gate, p.split(first, above), p.split(second, below)}}
}

// A core is a partition's tree, with a polynomial for each piece.
type core struct {
	surrogate.Tree
	pieces []fit.Block
	mean   []float64 // that is added to them
}

// Append implements [surrogate.Core].
func (c core) Append(to *surrogate.Surrogate, coordinates surrogate.Spans) surrogate.Spans {
	pieces := c.pieces
	var fill func(n surrogate.Node, mean []float64) surrogate.Node
	fill = func(n surrogate.Node, mean []float64) surrogate.Node {
		if n.Rule == "" {
			offset := slices.Clone(mean)
			floats.Add(offset[:len(pieces[0].Offset)], pieces[0].Offset)
			n, pieces = surrogate.Node{Terms: pieces[0].Terms, Decoder: surrogate.Decoder{Offset: offset, Modes: pieces[0].Modes}}, pieces[1:]
			return n
		}
		n.Parts = slices.Clone(n.Parts)
		for i, part := range n.Parts {
			switch {
			case n.Rule == surrogate.Sum && i > 0:
				n.Parts[i] = fill(part, make([]float64, len(mean)))
			case n.Rule == surrogate.Sum || i > 0:
				n.Parts[i] = fill(part, mean)
			}
		}
		return n
	}
	return surrogate.Tree{Maps: c.Maps, Root: fill(c.Root, c.mean)}.Append(to, coordinates)
}

// Reduce implements [fit.Reducible]. It compresses each piece as if that held everywhere.
func (c core) Reduce(b fit.Block, allowance float64) fit.Block {
	limit := allowance * b.Spread() / math.Sqrt(float64(len(c.pieces)))
	c.pieces = slices.Clone(c.pieces)
	for i, piece := range c.pieces {
		if spread := piece.Spread(); spread > 0 {
			c.pieces[i] = compress.Block(piece, nil, limit/spread)
		}
	}
	b.Core = c
	return b
}
