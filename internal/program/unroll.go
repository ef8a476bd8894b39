package program

import (
	"fmt"
	"math"
	"slices"
)

// Unroll returns the program in scalars. Apart from the arguments and a last
// Concat of the results, each operation then has size 1 and is a Constant,
// elementwise, or a Gather from an argument. The program must hold no Series.
func Unroll(p *Program) *Program {
	u := unroller{Builder: &Builder{}, entries: make([][]Value, len(p.Ops)), weights: map[*Matrix][][]Value{}, counts: map[string]int{}}
	for _, op := range p.Ops[:p.NumArguments()] {
		u.Append(op)
	}
	about := describe(p)
	for v, op := range p.Ops {
		u.entries[v] = u.unroll(Value(v), &op, about)
	}
	q := u.Program(u.Concat(u.entries[p.Result]...))
	q.Inputs, q.Outputs = p.Inputs, p.Outputs
	return q
}

// Results returns the scalars that make up the result of an unrolled program.
func (p *Program) Results() []Value {
	if op := &p.Ops[p.Result]; op.Kind == Concat {
		return op.Args
	}
	return slices.Repeat([]Value{p.Result}, p.Size(p.Result))
}

type unroller struct {
	*Builder
	entries [][]Value             // of each value of the old program
	weights map[*Matrix][][]Value // by row
	counts  map[string]int        // of the constants that have had each name
}

func (u *unroller) unroll(v Value, op *Op, about [][]subject) []Value {
	r, args := make([]Value, op.Size), pick(u.entries, op.Args)
	switch op.Kind {
	case Gather:
		r = pick(args[0], op.Indices)
	case Concat:
		return slices.Concat(args...)
	case Scatter:
		terms := make([][]Value, op.Size)
		for i, index := range op.Indices {
			terms[index] = append(terms[index], args[0][i])
		}
		r = u.sums(terms)
	case Product:
		terms, weights := make([][]Value, op.Size), u.matrix(op.Matrix)
		op.Matrix.each(op.Transposed, func(to, from, row, k int) {
			terms[to] = append(terms[to], u.Mul(weights[row][k], args[0][from]))
		})
		r = u.sums(terms)
	case Basis:
		r = r[:0]
		for j, recurrence := range op.Bases {
			r = append(r, u.recurrence(recurrence, op.Order, args[0][j], about[op.Args[0]][j])...)
		}
	default:
		for i := range r {
			r[i] = u.entry(v, op, args, i, about[v][i])
		}
	}
	if op.Size == 1 && op.Name != "" && op.Kind != Argument {
		u.Name(r[0], op.Name, op.Note)
	}
	for i := range op.Nudges {
		u.Nudge(r[i], op.Nudges[i:i+1])
	}
	if op.Preaccumulate || op.Detached {
		for _, entry := range r {
			u.ops[entry].Preaccumulate, u.ops[entry].Detached = op.Preaccumulate, op.Detached
		}
	}
	return r
}

// entry returns entry i of an argument, a constant or an elementwise operation.
func (u *unroller) entry(v Value, op *Op, args [][]Value, i int, about subject) Value {
	switch {
	case op.Kind == Argument:
		return u.Append(Op{Kind: Gather, Size: 1, Args: []Value{v}, Indices: Span(i, 1)})
	case op.Kind == Constant && op.Name == "":
		return u.Literal(op.Number(i), 1)
	case op.Kind == Constant && op.Note != "": // a scalar that has its name already
		return u.Append(*op)
	case op.Kind == Constant:
		return u.constant(op.Name, op.Number(i), about)
	case op.Kind == Check:
		return u.Check(args[0][i], op.Ranges[i:i+1])
	case op.Kind == Max && u.is(args[1][i], 0) && u.nonNegative(args[0][i]):
		return args[0][i] // as where a network passes a value on
	}
	entries := make([]Value, len(args))
	for k, a := range args {
		entries[k] = a[i]
	}
	return u.Apply(op.Kind, entries...)
}

// nonNegative reports whether v cannot be negative, whatever the fitted numbers are.
func (u *unroller) nonNegative(v Value) bool {
	op := &u.ops[v]
	if literal, ok := op.Literal(); ok {
		return literal >= 0
	}
	if op.Kind == Add || op.Kind == Mul {
		return u.nonNegative(op.Args[0]) && u.nonNegative(op.Args[1])
	}
	return op.Kind == Max && u.is(op.Args[1], 0)
}

// constant returns a fitted number, named by its subject's place and by its role.
// A small multiple of ½ is no result of fitting but structure, such as a symmetry
// or a network's wiring, and becomes a literal that can be folded.
func (u *unroller) constant(role string, number float64, about subject) Value {
	if math.Abs(number) <= 16 && math.Mod(number, 0.5) == 0 {
		return u.Literal(number, 1)
	}
	name, note := fmt.Sprintf("c%d_%s", about.place, role), role
	if u.counts[name]++; u.counts[name] > 1 {
		name += fmt.Sprint(u.counts[name])
	}
	if about.text != "" {
		note += " of " + about.text
	}
	return u.Append(Op{Kind: Constant, Size: 1, Numbers: []float64{number}, Name: name, Note: note})
}

func (u *unroller) sums(terms [][]Value) []Value {
	sums := make([]Value, len(terms))
	for i := range terms {
		if sums[i] = u.Literal(0, 1); terms[i] != nil {
			sums[i] = u.Sum(terms[i]...)
		}
	}
	return sums
}

// matrix returns a matrix's weights as constants.
func (u *unroller) matrix(m *Matrix) [][]Value {
	if u.weights[m] == nil {
		rows := make([][]Value, len(m.Rows))
		for i, row := range m.Rows {
			for k, weight := range row.Values {
				about := subject{fmt.Sprintf("matrix %d at (%d, %d)", len(u.weights), i, row.Column(k)), len(u.weights)}
				rows[i] = append(rows[i], u.constant("weight", weight, about))
			}
		}
		u.weights[m] = rows
	}
	return u.weights[m]
}

// recurrence returns the derivatives of an order of p_1, p_2, … at y, as
// [Recurrence.values] does.
func (u *unroller) recurrence(r Recurrence, order int, y Value, about subject) []Value {
	zero, variable := u.Literal(0, 1), u.Op(y)
	rows := make([][]Value, order+1) // of each order: p_{−1}, p_0, p_1, …
	for m := range rows {
		rows[m] = []Value{zero, zero}
	}
	rows[0][1] = u.Literal(1, 1)
	for k, s := range r {
		about.text = fmt.Sprintf("p%d%s", k+1, variable.Note)
		alpha, gamma := u.constant("alpha", s.Alpha, about), u.constant("gamma", s.Gamma, about)
		factor := u.Add(u.Mul(alpha, y), u.constant("beta", s.Beta, about))
		for m, p := range rows {
			next := u.Add(u.Mul(factor, p[k+1]), u.Mul(gamma, p[k]))
			if m > 0 {
				next = u.Add(next, u.Mul(u.Mul(u.Literal(float64(m), 1), alpha), rows[m-1][k+1]))
			} else if variable.Name != "" {
				u.Name(next, fmt.Sprintf("%sp%d", variable.Name, k+1), "")
			}
			rows[m] = append(p, next)
		}
	}
	return rows[order][2:]
}
