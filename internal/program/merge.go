package program

import (
	"cmp"
	"slices"
)

// merge makes one operation of short elementwise ones that are of one kind and
// equally far from the arguments, so that the links of a thousand outputs are a
// few operations. It leaves a product's bias and ReLU, which a target may fuse.
func merge(p *Program) *Program {
	const longest = 256
	type level struct {
		kind          Kind
		depth, checks int // checks must stay in order
	}
	groups, levels, checks := map[level][]Value{}, make([]level, len(p.Ops)), 0
	fusible := make([]bool, len(p.Ops))
	for v, op := range p.Ops {
		l := level{kind: op.Kind, checks: checks}
		for _, a := range op.Args {
			from := p.Ops[a].Kind
			l.depth = max(l.depth, levels[a].depth)
			fusible[v] = fusible[v] || from == Product || op.Kind == Max && from == Add && fusible[a]
		}
		if op.Kind == Check {
			checks++
		} else if op.Args != nil && op.Kind != Gather && op.Kind != Concat {
			l.depth++
		}
		if levels[v] = l; op.Kind.Elementwise() && op.Kind != Check && op.Size <= longest && !fusible[v] && op.Nudges == nil {
			groups[l] = append(groups[l], Value(v))
		} else {
			levels[v].kind = Argument // which has no group
		}
	}

	var b Builder
	moved := slices.Repeat([]Value{-1}, len(p.Ops))
	var move func(v Value) Value
	move = func(v Value) Value {
		if moved[v] >= 0 {
			return moved[v]
		}
		op, group := p.Ops[v], groups[levels[v]]
		if op.Args = slices.Clone(op.Args); len(group) < 2 {
			for k, a := range op.Args {
				op.Args[k] = move(a)
			}
			moved[v] = b.Append(op)
			return moved[v]
		}
		for k := range op.Args {
			parts := make([]Value, len(group))
			for i, member := range group {
				parts[i] = move(p.Ops[member].Args[k])
			}
			op.Args[k] = b.join(parts)
		}
		whole, first := b.Apply(op.Kind, op.Args...), 0
		for _, member := range group {
			moved[member], first = b.Slice(whole, first, p.Size(member)), first+p.Size(member)
		}
		return moved[v]
	}
	for v := range p.Ops {
		move(Value(v))
	}
	q := b.Program(moved[p.Result])
	q.Inputs, q.Outputs = p.Inputs, p.Outputs
	return q
}

// join is Concat, but makes one constant of constants, and one Gather of many
// parts that come from few values.
func (b *Builder) join(parts []Value) Value {
	if !slices.ContainsFunc(parts, func(v Value) bool { return b.ops[v].Kind != Constant }) {
		joined := Op{Kind: Constant}
		for _, part := range parts {
			op := &b.ops[part]
			joined.Size, joined.Name, joined.Slack = joined.Size+op.Size, cmp.Or(joined.Name, op.Name), max(joined.Slack, op.Slack)
			for i := range op.Size {
				joined.Numbers = append(joined.Numbers, op.Number(i))
			}
		}
		if joined.Name == "" && slices.Min(joined.Numbers) == slices.Max(joined.Numbers) {
			joined.Numbers = joined.Numbers[:1]
		}
		return b.Append(joined)
	}
	const manyParts = 8
	var sources []Value
	firsts, size := map[Value]int32{}, 0
	source := func(part Value) Value {
		if b.ops[part].Kind == Gather {
			return b.ops[part].Args[0]
		}
		return part
	}
	for _, part := range parts {
		if _, ok := firsts[source(part)]; !ok {
			sources, firsts[source(part)], size = append(sources, source(part)), int32(size), size+b.Size(source(part))
		}
	}
	if len(sources) > 1 && (len(parts) < manyParts || 2*len(sources) > len(parts)) {
		return b.Concat(parts...)
	}
	var indices []int32
	for _, part := range parts {
		own := b.ops[part].Indices
		if b.ops[part].Kind != Gather {
			own = Span(0, b.Size(part))
		}
		for _, i := range own {
			indices = append(indices, firsts[source(part)]+i)
		}
	}
	return b.Gather(b.Concat(sources...), indices)
}
