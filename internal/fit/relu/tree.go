package relu

import (
	"math"
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// Unemulable names the first thing in a core that [Construct] cannot emulate, such
// as "a blend", or returns "" if there is none. A nil core is a plain polynomial.
func Unemulable(core surrogate.Core) (thing string) {
	trees, ok := treesOf(core)
	if !ok {
		return "a core that is not made of polynomials"
	}
	for _, tree := range trees {
		tree.Root.Walk(func(n *surrogate.Node) {
			switch {
			case thing != "":
			case n.Rule == surrogate.Blend:
				thing = "a blend"
			case n.Network != nil:
				thing = "a " + n.Network.Activation.String() + " network"
			}
		})
	}
	return thing
}

// treesOf lists the trees of a core, and reports whether it has nothing else.
func treesOf(core surrogate.Core) (trees []surrogate.Tree, ok bool) {
	switch core := core.(type) {
	case surrogate.Tree:
		return []surrogate.Tree{core}, true
	case *surrogate.Tree:
		return treesOf(*core)
	case surrogate.Cores:
		for _, part := range core {
			some, ok := treesOf(part)
			if !ok {
				return nil, false
			}
			trees = append(trees, some...)
		}
		return trees, true
	}
	return nil, core == nil
}

// A variable is a coordinate, with one of the maps and bases that it has.
type variable struct {
	surrogate.Coordinate
	source int
}

// A forest is all that is to be emulated. Its factors are numbered by variable.
type forest struct {
	coordinates []surrogate.Coordinate
	variables   []variable
	roots       [][]surrogate.Node // of each output's components, in turn
}

func newForest(s *surrogate.Composition) *forest {
	f := &forest{coordinates: s.Coordinates(), roots: make([][]surrogate.Node, len(s.Outputs))}
	for j, c := range f.coordinates {
		f.variables = append(f.variables, variable{c, j})
	}
	for k, out := range s.Outputs {
		if out.Core == nil && len(out.Terms) > 0 {
			f.roots[k] = []surrogate.Node{{Terms: out.Terms, Link: out.Link}}
		}
		trees, _ := treesOf(out.Core)
		for _, tree := range trees {
			f.roots[k] = append(f.roots[k], f.renumbered(tree.Root, f.number(tree.Maps)))
		}
	}
	return f
}

// number returns the variable of each coordinate, so mapped and with Legendre's basis.
func (f *forest) number(maps []surrogate.Map) (numbers []int32) {
	for j, m := range maps {
		i := slices.IndexFunc(f.variables, func(v variable) bool { return v.source == j && v.Map == m && v.Basis.A == nil })
		if i < 0 {
			i, f.variables = len(f.variables), append(f.variables, variable{surrogate.Coordinate{Distribution: f.coordinates[j].Distribution, Map: m}, j})
		}
		numbers = append(numbers, int32(i))
	}
	return numbers
}

func (f *forest) renumbered(n surrogate.Node, numbers []int32) surrogate.Node {
	n.Parts, n.Terms = slices.Clone(n.Parts), slices.Clone(n.Terms)
	for i, part := range n.Parts {
		n.Parts[i] = f.renumbered(part, numbers)
	}
	for i, t := range n.Terms {
		n.Terms[i].Index = nil
		for _, factor := range t.Index {
			n.Terms[i].Index = append(n.Terms[i].Index, surrogate.Factor{Coordinate: numbers[factor.Coordinate], Degree: factor.Degree})
		}
	}
	return n
}

// tree adds a node, given how to add a polynomial, and returns its components.
func (c *circuit) tree(n *surrogate.Node, polynomial func(terms []surrogate.Term) []int) (z []int) {
	for i := range n.Parts {
		part := c.tree(&n.Parts[i], polynomial)
		if i > 0 {
			combined := make([]int, max(len(z), len(part)))
			for j := range combined {
				combined[j] = c.combine(n.Rule, z[j%len(z)], part[j%len(part)])
			}
			part = combined
		}
		z = part
	}
	if n.Rule == "" {
		z = polynomial(n.Terms)
	}
	z = c.decode(n.Decoder, z)
	for j := range z {
		z[j] = c.link(n.Link, z[j])
	}
	return z
}

func (c *circuit) combine(rule surrogate.Rule, a, b int) int {
	negative := func(id int) int { return c.sum(single(id).affine(-1, 0)) }
	switch rule {
	case surrogate.Larger:
		return c.larger(a, b)
	case surrogate.Smaller:
		return negative(c.larger(negative(a), negative(b)))
	case surrogate.Product:
		return c.product(a, b)
	}
	return c.sum(form{terms: []term{{a, 1}, {b, 1}}})
}

// decode applies a decoder. Where there are no components it gives a 0.
func (c *circuit) decode(d surrogate.Decoder, z []int) (values []int) {
	if d.Offset == nil && d.Modes == nil && d.Synthesis == nil && len(z) > 0 {
		return z
	}
	e := surrogate.Expansion{Count: d.Width(len(z)), Decoder: d}
	var sums []form
	for _, offset := range e.Decode(nil) {
		sums = append(sums, form{constant: offset})
	}
	e.Offset = nil
	for j, id := range z {
		for i, weight := range e.Decode(append(make([]float64, j), 1)) {
			sums[i].add(weight, single(id))
		}
	}
	for _, f := range sums {
		values = append(values, c.sum(f.merged()))
	}
	return values
}

// larger returns max(a, b) = b + max(0, a − b), which one neuron gives exactly. So
// it errs by no more than the worse of the two, but for the rounding of its weights.
func (g *graph) larger(a, b value, price float64) value {
	v := value{interval: interval{max(a.lo, b.lo), max(a.hi, b.hi)}, err: max(a.err, b.err)}
	switch {
	case a.hi <= b.lo:
		v.form = b.form
	case b.hi <= a.lo:
		v.form = a.form
	default:
		var excess form // in a unit that keeps the neuron near 1, and rounds nothing
		unit := math.Exp2(math.Ceil(math.Log2(a.hi - b.lo)))
		excess.add(1/unit, a.form)
		excess.add(-1/unit, b.form)
		excess = excess.merged()
		excess, rounding := g.shorten(excess, min(step(excess, price)/unit, 0.01))
		rounding = unit*rounding + ulps*(g.size(a.form)+g.size(b.form))
		v.add(1, b.form)
		v.add(unit, single(g.neuron(excess, 1+rounding/unit)))
		v.interval, v.err = v.widen(rounding), v.err+rounding
	}
	return v
}

// size bounds the sum of the absolute values of f's terms.
func (g *graph) size(f form) float64 {
	size := math.Abs(f.constant)
	for _, t := range f.terms {
		size += math.Abs(t.weight) * g.neurons[t.source].hi
	}
	return size
}
