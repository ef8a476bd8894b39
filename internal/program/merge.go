package program

import (
	"cmp"
	"slices"
)

// merge makes one operation of short elementwise ones, or of small products, that
// are of one kind and equally far from the arguments. So the links of a thousand
// outputs are a few operations, and several small networks are one. A product's
// bias and ReLU, which a target may fuse with it, merge only as the product does.
func merge(p *Program) *Program {
	const longest, mostEntries = 256, 1024
	type level struct {
		kind          Kind
		depth, checks int // checks must stay in order
		fusible       bool
	}
	groups, levels, checks := map[level][]Value{}, make([]level, len(p.Ops)), 0
	fusible, alone := make([]bool, len(p.Ops)), make([]bool, len(p.Ops))
	for v, op := range p.Ops {
		l := level{kind: op.Kind, checks: checks}
		for _, a := range op.Args {
			from := p.Ops[a].Kind
			l.depth = max(l.depth, levels[a].depth)
			if from == Product || op.Kind == Max && from == Add && fusible[a] {
				fusible[v], l.fusible, alone[v] = true, true, alone[v] || alone[a]
			}
		}
		if op.Kind == Check {
			checks++
		} else if op.Args != nil && op.Kind != Gather && op.Kind != Concat {
			l.depth++
		}
		if m := op.Matrix; op.Kind == Product {
			alone[v] = op.Transposed || m.Narrow || m.Outer*m.Inner > 1 || m.Entries() > mostEntries
		} else if !op.Kind.Elementwise() || op.Kind == Check {
			alone[v] = true
		}
		if levels[v] = l; !alone[v] && op.Size <= longest && op.Nudges == nil {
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
		args := make([][]Value, len(op.Args)) // of each member
		for k := range args {
			parts := make([]Value, len(group))
			for i, member := range group {
				parts[i] = move(p.Ops[member].Args[k])
			}
			args[k] = parts
		}
		whole, first := b.merged(pick(p.Ops, group), args), 0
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

// merged returns the results of some operations of one kind, end to end. The k-th
// argument of member i is args[k][i].
func (b *Builder) merged(members []Op, args [][]Value) Value {
	if members[0].Kind != Product {
		joined := make([]Value, len(args))
		for k, parts := range args {
			joined[k] = b.join(parts)
		}
		return b.Apply(members[0].Kind, joined...)
	}
	// The matrices become blocks, which share columns if they share their argument.
	m, firsts := &Matrix{Outer: 1, Inner: 1}, map[Value]int{}
	var distinct []Value
	for i, x := range args[0] {
		if _, ok := firsts[x]; !ok {
			distinct, firsts[x], m.Cols = append(distinct, x), m.Cols, m.Cols+b.Size(x)
		}
		for _, row := range members[i].Matrix.Rows {
			moved := Row{Values: row.Values}
			for k := 0; k < len(row.Values) && (firsts[x] > 0 || row.Columns != nil); k++ {
				moved.Columns = append(moved.Columns, int32(firsts[x]+row.Column(k)))
			}
			m.Rows = append(m.Rows, moved)
		}
	}
	return b.Product(m, false, b.join(distinct))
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
