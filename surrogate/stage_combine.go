package surrogate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/opgen/opgen/internal/program"
)

// A Rule combines several parts, entry by entry. A part of one value stands for
// as many as the others have.
type Rule string

const (
	Larger  Rule = "larger" // of two or more parts
	Smaller Rule = "smaller"
	Sum     Rule = "sum"
	Product Rule = "product"

	// Blend takes three parts g, p and q to σ(g)·p + (1 − σ(g))·q, where
	// σ(g) = 1/(1 + exp(−g)). A jump is a blend with a steep g. From |g| = 64 on,
	// where the lesser weight is below 2e-28, the result is exactly p or q.
	Blend Rule = "blend"
)

// saturation is the |g| from which a [Blend] is one of its sides.
const saturation = 64

// folds has the operation of each rule that takes any number of parts.
var folds = map[Rule]program.Kind{Larger: program.Max, Smaller: program.Min, Sum: program.Add, Product: program.Mul}

// A CombineStage applies a rule to its parts.
type CombineStage struct {
	Rule  Rule    `json:"rule"`
	Parts []Spans `json:"parts"`
}

func init() { register(new(CombineStage)) }

func (*CombineStage) kind() string   { return "combine" }
func (c *CombineStage) reads() Spans { return slices.Concat(c.Parts...) }

func (c *CombineStage) size() (n int) {
	for _, part := range c.Parts {
		n = max(n, part.Size())
	}
	return n
}

func (c *CombineStage) validate(*validation) error {
	_, folded := folds[c.Rule]
	switch n := c.size(); {
	case !folded && c.Rule != Blend:
		return fmt.Errorf("%w: the rule %.40q", errUnknown, c.Rule)
	case len(c.Parts) < 2 || c.Rule == Blend && len(c.Parts) != 3:
		return errors.New("a blend needs three parts, and any other rule at least two")
	case n == 0 || slices.ContainsFunc(c.Parts, func(part Spans) bool { return part.Size() != n && part.Size() != 1 }):
		return errors.New("its parts must have one size, or one value")
	case n > maxLength/len(c.Parts):
		return errors.New("it reads too many values")
	}
	return nil
}

func (c *CombineStage) lower(b *lowering, all program.Value) program.Value {
	n := c.size()
	if c.Rule == Blend {
		g, p, q := b.read(c.Parts[0]), b.broadcast(b.read(c.Parts[1]), n), b.broadcast(b.read(c.Parts[2]), n)
		if b.sharp[c] {
			return b.Apply(program.Select, b.broadcast(g, n), b.Literal(0, n), q, p)
		}
		return b.blend(g, p, q)
	}
	if c.Rule == Sum && n == 1 && len(c.Parts) > 2 { // one operation, as for the mean of several networks
		return b.Scatter(all, make([]int32, len(c.Parts)), 1)
	}
	v := b.broadcast(b.read(c.Parts[0]), n)
	for _, part := range c.Parts[1:] {
		v = b.Apply(folds[c.Rule], v, b.broadcast(b.read(part), n))
	}
	return v
}

// broadcast returns v, or n copies of its one entry.
func (b *lowering) broadcast(v program.Value, n int) program.Value {
	if b.Size(v) == n {
		return v
	}
	return b.Gather(v, make([]int32, n))
}

// blend starts from the side that weighs more, and adds σ(−|g|) of the way to the
// other. So neither the value nor a derivative is a difference of large numbers.
func (b *lowering) blend(g, p, q program.Value) program.Value {
	n := b.Size(p)
	zero, one, limit := b.Literal(0, b.Size(g)), b.Literal(1, b.Size(g)), b.Literal(saturation, b.Size(g))
	g = b.Clamp(g, b.Negative(limit), limit)
	distance := b.Apply(program.Select, g, zero, b.Negative(g), g)
	weight := b.Apply(program.Select, distance, limit, b.Apply(program.Div, one, b.Add(one, b.Apply(program.Exp, distance))), zero)
	g, zero = b.broadcast(g, n), b.Literal(0, n)
	near, far := b.Apply(program.Select, g, zero, q, p), b.Apply(program.Select, g, zero, p, q)
	return b.Add(near, b.Mul(b.broadcast(weight, n), b.Sub(far, near)))
}

func (c *CombineStage) summarise(to *Summary, _ func(Spans) string) string {
	to.Work += c.size() * len(c.Parts)
	st := c.outline(to.outlining, Span{})
	return st.description()
}

func (c *CombineStage) outline(o *outlining, _ Span) Structure {
	st := Structure{Rule: c.Rule, Jump: o.jumps()[c]}
	for _, part := range c.Parts {
		st.Parts = append(st.Parts, o.structure(part))
	}
	return *st.complete()
}
