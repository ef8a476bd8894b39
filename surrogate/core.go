package surrogate

import (
	"reflect"
	"slices"
)

// A Core stands in for an output's polynomial.
type Core interface {
	// Append adds the stages that compute the components from the coordinates,
	// which are unmapped and in their ranges.
	Append(s *Surrogate, coordinates Spans) Spans
}

// Cores is a [Core] that gives the components of each in turn.
type Cores []Core

// Append implements [Core].
func (cores Cores) Append(s *Surrogate, coordinates Spans) (components Spans) {
	for _, core := range cores {
		components = append(components, core.Append(s, coordinates)...)
	}
	return join(components...)
}

// A Tree is a [Core]: smooth pieces in mapped coordinates, and rules that combine them.
type Tree struct {
	Maps []Map // for each coordinate, onto [−1, 1]
	Root Node
}

// A Node combines its Parts by a Rule, or is a leaf: a Network if it has one, and
// otherwise the polynomial of its Terms, which is 0 if there are none.
type Node struct {
	Rule  Rule
	Parts []Node

	Terms   []Term   // in orthonormal Legendre polynomials of the mapped coordinates
	Network *Network // on the mapped coordinates

	Decoder Decoder // optional: turns the node's components into a longer vector
	Link    Link    // optional, and applied last
}

// Walk calls visit for n and then for all nodes below it.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for i := range n.Parts {
		n.Parts[i].Walk(visit)
	}
}

// varies reports whether the node is a polynomial that is not constant.
func (n *Node) varies() bool {
	return n.Rule == "" && n.Network == nil && slices.ContainsFunc(n.Terms, func(t Term) bool { return len(t.Index) > 0 })
}

// Append implements [Core]. All polynomials go into one stage, and so share their bases.
func (t Tree) Append(s *Surrogate, coordinates Spans) Spans {
	polynomials, leaves, used := new(PolynomialStage), map[*Node]Span{}, map[int]bool{}
	size := 0
	t.Root.Walk(func(n *Node) {
		if n.Network != nil {
			n.Network.mark(used)
		} else if n.varies() {
			p := Polynomial{Terms: slices.Clone(n.Terms)}
			p.Sort()
			series := Series{Terms: p.Terms}
			series.mark(used)
			polynomials.Sums, leaves[n] = append(polynomials.Sums, series), Span{First: size, Count: p.Rank()}
			size += p.Rank()
		}
	})
	var mapped Spans
	var all Span
	if len(used) > 0 || len(leaves) == 0 {
		mapped = join(t.mapped(s, coordinates, used))
	}
	if polynomials.From = mapped; size > 0 {
		all = s.Add(polynomials)
	}
	var add func(n *Node) Spans
	add = func(n *Node) Spans {
		var z Span
		switch {
		case n.Rule != "":
			stage := &CombineStage{Rule: n.Rule}
			for i := range n.Parts {
				stage.Parts = append(stage.Parts, add(&n.Parts[i]))
			}
			z = s.Add(stage)
		case n.Network != nil:
			z = s.Add(&NetworkStage{From: mapped, Network: *n.Network})
		case n.varies():
			z = all.Part(leaves[n].First, leaves[n].Count)
		default:
			return join(s.Add(n.constant()))
		}
		if d := n.Decoder; !reflect.ValueOf(d).IsZero() {
			z = s.Add(&LinearStage{From: join(z), Count: d.Width(z.Count), Offset: d.Offset, Modes: d.Modes, Factors: d.Synthesis})
		}
		if n.Link != (Link{}) {
			z = s.Add(&MapStage{From: join(z), Link: n.Link})
		}
		return join(z)
	}
	return add(&t.Root)
}

// constant returns the stage of a leaf that does not vary, decoded and linked.
func (n *Node) constant() *LinearStage {
	var z []float64
	if len(n.Terms) > 0 {
		z = n.Terms[0].Coefficients
	}
	values := (&Expansion{Count: n.Decoder.Width(len(z)), Decoder: n.Decoder}).Decode(z)
	for i, v := range values {
		values[i] = n.Link.Apply(v)
	}
	return &LinearStage{Count: len(values), Offset: values}
}

// mapped returns the coordinates, of which those in use are mapped. An earlier
// stage serves if it can, and a new one takes no logarithm of the others.
func (t Tree) mapped(s *Surrogate, coordinates Spans, used map[int]bool) Span {
	serves := func(stage Stage) bool {
		m, ok := stage.(*MapStage)
		if !ok || !m.onlyMaps(coordinates) || len(m.Maps) != len(t.Maps) {
			return false
		}
		for j := range t.Maps {
			if used[j] && m.Maps[j] != t.Maps[j] {
				return false
			}
		}
		return true
	}
	if i := slices.IndexFunc(s.Stages, serves); i >= 0 {
		return Span{Stage: i + 1, Count: coordinates.Size()}
	}
	maps, laws := slices.Clone(t.Maps), s.Laws()
	for j, law := range laws[:min(len(laws), len(maps))] {
		if !used[j] && maps[j].Log {
			maps[j] = Affine(law.Lo, law.Hi)
		}
	}
	return s.Add(&MapStage{From: coordinates, Maps: maps})
}
