package program

import "slices"

// Gradient differentiates in reverse. The new program takes p's arguments and
// then weights, and gives the gradient of Σ weights[i]·result[i] by one of p's
// arguments. It makes p's checks. At a kink it takes one side.
func Gradient(p *Program, by Value) *Program {
	n := p.NumArguments()
	name := [...]string{"weights", "direction"}[min(n-1, 1)]
	var weights Value
	return differentiate(p, func(b *Builder) { weights = b.Argument(name, p.Size(p.Result)) },
		func(s *sweep) Value { return s.adjoint(weights, by) })
}

// Tangent returns the program that takes p's one argument and a direction, and
// gives the result's derivative along it. The gradient is linear in its weights,
// so this is its gradient by them.
func Tangent(p *Program) *Program {
	const weights = 1
	return Rewrite(Gradient(Gradient(p, 0), weights), func(b *Builder, v Value, op Op) Value {
		if v == weights {
			return -1 // nothing depends on them
		}
		return b.Append(op)
	})
}

// Jacobian returns the program that gives, for each entry of p's result in turn,
// its gradient by the first argument. It grows with the product of their sizes,
// and so suits only programs that will be unrolled.
func Jacobian(p *Program) *Program {
	return differentiate(p, func(*Builder) {}, func(s *sweep) Value {
		rows := make([]Value, p.Size(p.Result))
		for i := range rows {
			rows[i] = s.adjoint(s.Scatter(s.Literal(1, 1), Span(i, 1), len(rows)), 0)
		}
		return s.Concat(rows...)
	})
}

// A sweep adds derivatives to a copy of a program.
type sweep struct {
	*Builder
	result Value
	active []bool   // whether a value depends on the argument
	shares []shares // of each value's adjoint
}

// shares add up to an adjoint. Those of a few entries are scattered all at once.
type shares struct {
	whole, parts []Value
	indices      []int32
}

func differentiate(p *Program, declare func(*Builder), derive func(*sweep) Value) *Program {
	s, n := sweep{Builder: &Builder{}}, p.NumArguments()
	moved := make([]Value, len(p.Ops))
	for v, op := range p.Ops {
		op.Args = pick(moved, op.Args)
		if moved[v] = s.Append(op); v == n-1 {
			declare(s.Builder)
		}
	}
	s.result = moved[p.Result]
	q := s.Program(derive(&s))
	q.Inputs = p.Inputs
	return q
}

// adjoint returns the gradient of seed·result by an argument.
func (s *sweep) adjoint(seed, by Value) Value {
	s.active, s.shares = make([]bool, max(s.result, by)+1), make([]shares, max(s.result, by)+1)
	for v := range s.active {
		op := &s.ops[v]
		args := op.Args
		if op.Kind == Select {
			args = args[2:]
		}
		s.active[v] = Value(v) == by || slices.ContainsFunc(args, func(a Value) bool { return s.active[a] })
	}
	s.add(s.result, seed)
	for v := s.result; v > by; v-- {
		if d := s.total(v); s.active[v] && !s.is(d, 0) {
			s.pullBack(v, d)
		}
	}
	return s.total(by)
}

func (s *sweep) add(v, d Value) { s.shares[v].whole = append(s.shares[v].whole, d) }

func (s *sweep) total(v Value) Value {
	own := s.shares[v]
	d := s.Sum(append(own.whole, s.Scatter(s.Concat(own.parts...), own.indices, s.Size(v)))...)
	if op := s.Op(v); op.Name != "" && op.Kind != Argument && op.Kind != Constant {
		s.Name(d, "d"+op.Name, "")
	}
	return d
}

// pullBack passes the adjoint d of v on to its arguments.
func (s *sweep) pullBack(v, d Value) {
	op, zero := s.Op(v), s.Literal(0, s.Size(v))
	a := op.Args
	// either passes d to x where first < second, and elsewhere to y.
	either := func(first, second, x, y Value) {
		s.add(x, s.Apply(Select, first, second, d, zero))
		s.add(y, s.Apply(Select, first, second, zero, d))
	}
	switch op.Kind {
	case Add:
		s.add(a[0], d)
		s.add(a[1], d)
	case Sub:
		s.add(a[0], d)
		s.add(a[1], s.Negative(d))
	case Mul:
		s.add(a[0], s.Mul(d, a[1]))
		s.add(a[1], s.Mul(d, a[0]))
	case Div:
		quotient := s.Apply(Div, d, a[1])
		s.add(a[0], quotient)
		s.add(a[1], s.Negative(s.Mul(quotient, v)))
	case Min:
		either(a[0], a[1], a[0], a[1])
	case Max:
		either(a[1], a[0], a[0], a[1])
	case Select:
		either(a[0], a[1], a[2], a[3])
	case Log:
		s.add(a[0], s.Apply(Div, d, a[0]))
	case Exp:
		s.add(a[0], s.Mul(d, v))
	case Sqrt:
		s.add(a[0], s.Apply(Div, d, s.Add(v, v)))
	case Check:
		s.add(a[0], d)
	case Gather:
		own := &s.shares[a[0]]
		own.parts, own.indices = append(own.parts, d), append(own.indices, op.Indices...)
	case Scatter:
		s.add(a[0], s.Gather(d, op.Indices))
	case Concat:
		first := 0
		for _, part := range a {
			s.add(part, s.Slice(d, first, s.Size(part)))
			first += s.Size(part)
		}
	case Product:
		s.add(a[0], s.Product(op.Matrix, !op.Transposed, d))
	case Basis:
		var owners []int32
		for j, r := range op.Bases {
			owners = append(owners, slices.Repeat([]int32{int32(j)}, len(r))...)
		}
		s.add(a[0], s.Scatter(s.Mul(d, s.Basis(op.Bases, op.Order+1, a[0])), owners, len(op.Bases)))
	default:
		panic("program: a polynomial must be factored before it is differentiated")
	}
}
