package c

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/opgen/opgen/internal/program"
)

// A looper writes a tabulated program as loops and calls of kernels. Entry i of a
// stored value lies at i·points + l for lane l. An elementwise value that is used
// once is not stored, but computed within the loop that uses it.
type looper struct {
	*source
	memory
	p      *program.Program
	points int
	uses   []int
	stored map[program.Value]place
	homes  map[program.Value]place // where to store a value so that a Concat need not copy it
	body   strings.Builder
}

// loops returns the body of a tabulated program's function, and the size of its work.
func (s *source) loops(p *program.Program, points int) (code string, size int) {
	l := looper{source: s, p: p, points: points, uses: p.Uses(), stored: map[program.Value]place{}, homes: map[program.Value]place{}}
	// The parts of the result go straight to the caller's array.
	joinsResult := func(v program.Value) bool { return v == p.Result && p.Ops[v].Kind == program.Concat && l.uses[v] == 1 }
	for v := program.Value(len(p.Ops) - 1); v >= 0; v-- {
		if p.Ops[v].Kind == program.Concat && !joinsResult(v) {
			l.house(v)
		}
	}
	for v, op := range p.Ops {
		switch v := program.Value(v); {
		case op.Kind == program.Argument && points == 1:
			l.stored[v] = place{array: &array{name: op.Name}}
		case op.Kind == program.Check:
			l.stored[v] = l.store(op.Args[0])
			if values := l.pointer(l.stored[v]); points == 1 {
				l.add(s.check(values, op.Ranges))
			} else {
				l.add(s.checkLanes(values, op.Ranges))
			}
		case !l.inline(v) && !joinsResult(v):
			l.store(v)
		}
	}
	parts, first := []program.Value{p.Result}, 0
	if joinsResult(p.Result) {
		parts = p.Ops[p.Result].Args
	}
	for _, part := range parts {
		l.prepare(part)
		l.add(l.each(p.Size(part), l.row("out", p.Size(p.Result), shifted(first, "i"))+" = "+l.entry(part, "i", false)+";\n"))
		first += p.Size(part)
	}
	declarations, size := l.allocate(points)
	return declarations + l.body.String() + "return 0;\n", size
}

// house finds a Concat its place, and its parts theirs within it. If the parts have
// places side by side already, as a table's have that grows, it takes those.
func (l *looper) house(v program.Value) {
	parts := l.p.Ops[v].Args
	home, adjacent := l.homes[parts[0]]
	for next, k := home, 0; adjacent && k < len(parts); k++ {
		adjacent, next = l.homes[parts[k]] == next, next.plus(l.p.Size(parts[k]))
	}
	if own, ok := l.homes[v]; ok {
		home = own
	} else if !adjacent {
		home = l.newArray(v, l.p.Size(v))
	}
	l.homes[v] = home
	for _, part := range parts {
		if _, ok := l.homes[part]; !ok {
			l.homes[part] = home
		}
		home = home.plus(l.p.Size(part))
	}
}

// inline reports whether the entries of a value are computed where they are used.
func (l *looper) inline(v program.Value) bool {
	switch op := &l.p.Ops[v]; {
	case op.Kind == program.Argument || op.Kind == program.Constant:
		return true
	case op.Kind == program.Gather:
		return l.uses[v] == 1 || isSpan(op.Indices) && !l.inline(op.Args[0])
	default:
		return op.Kind.Elementwise() && op.Kind != program.Check && l.uses[v] == 1
	}
}

// add appends a statement, which uses all arrays that were named since the last.
func (l *looper) add(statement string) {
	l.body.WriteString(statement)
	l.time++
}

// store returns where a value lies, and first computes it there if need be.
func (l *looper) store(v program.Value) place {
	op := &l.p.Ops[v]
	if at, ok := l.stored[v]; ok {
		return at
	}
	at, housed := l.homes[v]
	if op.Kind == program.Gather && isSpan(op.Indices) {
		if whole, ok := l.stored[op.Args[0]]; ok && !housed {
			return whole.plus(int(op.Indices[0]))
		}
	}
	if !housed {
		at = l.newArray(v, op.Size)
	}
	switch op.Kind {
	case program.Concat:
		next := at
		for _, part := range op.Args {
			if l.homes[part] != next || l.store(part) != next {
				l.assign(next, part)
			}
			next = next.plus(l.p.Size(part))
		}
	case program.Scatter, program.Product, program.Basis:
		from := l.store(op.Args[0])
		l.add(l.kernel(op, l.pointer(at), l.pointer(from)))
	default:
		l.assign(at, v)
	}
	l.stored[v] = at
	return at
}

func (l *looper) kernel(op *program.Op, to, from string) string {
	switch op.Kind {
	case program.Product:
		return l.product(op, to, from, l.points)
	case program.Scatter:
		return l.call("scatter", to, from, l.indices("places", op.Indices), len(op.Indices), l.points, op.Size) + ";\n"
	}
	var steps []float64
	var degrees []int32
	for _, recurrence := range op.Bases {
		degrees = append(degrees, int32(len(recurrence)))
		for _, step := range recurrence {
			steps = append(steps, step.Alpha, step.Beta, step.Gamma)
		}
	}
	args := []any{to, from, l.numbers("steps", steps), l.indices("degrees", degrees), len(degrees)}
	switch {
	case l.points > 1 && op.Order == 0:
		return l.call("basis_lanes", args...) + ";\n"
	case l.points == 1 && op.Order <= 1:
		return l.call("basis", append(args, op.Order)...) + ";\n"
	}
	panic("c: the library has only first derivatives, at single points")
}

// assign computes a value's entries at a place.
func (l *looper) assign(at place, v program.Value) {
	l.prepare(v)
	entry, size := l.entry(v, "i", false), l.p.Size(v)
	if l.points == 1 {
		l.add(l.each(size, l.element(at, "i")+" = "+entry+";\n"))
		return
	}
	l.add(loop("i", size, l.call("STORE", l.element(at, "i"), entry)+";\n"))
}

// prepare stores what a value's entries would otherwise compute several times.
func (l *looper) prepare(v program.Value) {
	if _, ok := l.stored[v]; ok {
		return
	}
	op := &l.p.Ops[v]
	for _, a := range op.Args {
		if op.Kind == program.Gather && !isSpan(op.Indices) && l.p.Ops[a].Kind != program.Constant {
			l.stored[a] = l.store(a)
		}
		l.prepare(a)
	}
}

var operators = map[program.Kind]string{program.Add: " + ", program.Sub: " - ", program.Mul: " * ", program.Div: " / "}

// entry returns the expression of a value's entry i, in lane l. An operand is in
// parentheses if it needs them.
func (l *looper) entry(v program.Value, i string, operand bool) string {
	if at, ok := l.stored[v]; ok {
		return l.element(at, i)
	}
	switch op := &l.p.Ops[v]; {
	case op.Kind == program.Argument:
		return l.row(op.Name, op.Size, i)
	case op.Kind == program.Constant && len(op.Numbers) == 1:
		return number(op.Numbers[0])
	case op.Kind == program.Constant:
		return l.numbers(cmp.Or(op.Name, "literals"), op.Numbers) + "[" + i + "]"
	case op.Kind == program.Gather && isSpan(op.Indices):
		return l.entry(op.Args[0], shifted(int(op.Indices[0]), i), operand)
	case op.Kind == program.Gather:
		return l.entry(op.Args[0], l.indices("places", op.Indices)+"["+i+"]", operand)
	default:
		operator, infix := operators[op.Kind]
		args := make([]string, len(op.Args))
		for k, a := range op.Args {
			args[k] = l.entry(a, i, infix)
		}
		if !infix {
			return l.call(functionNames[op.Kind], strings.Join(args, ", "))
		} else if operand {
			return "(" + strings.Join(args, operator) + ")"
		}
		return strings.Join(args, operator)
	}
}

// each returns the loop of a statement over n entries i, and over the lanes l.
func (l *looper) each(n int, statement string) string {
	if l.points > 1 {
		statement = loop("l", "LANES", statement)
	}
	return loop("i", n, statement)
}

// row returns entry i of lane l in an array of the caller's, whose rows have a length.
func (l *looper) row(name string, length int, i string) string {
	if l.points == 1 {
		return name + "[" + i + "]"
	}
	return fmt.Sprintf("%s[l * %d + %s]", name, length, i)
}

// element returns entry i of lane l from a place on.
func (l *looper) element(at place, i string) string {
	if i = shifted(at.offset, i); l.points == 1 {
		return l.use(at.array) + "[" + i + "]"
	} else if strings.Contains(i, " ") {
		i = "(" + i + ")"
	}
	return l.use(at.array) + "[" + i + " * LANES + l]"
}

func (l *looper) pointer(at place) string {
	if at.offset == 0 {
		return l.use(at.array)
	}
	return fmt.Sprint(l.use(at.array), " + ", at.offset*l.points)
}

func shifted(offset int, i string) string {
	if offset == 0 {
		return i
	}
	return fmt.Sprint(offset, " + ", i)
}

// isSpan reports whether each index follows the one before.
func isSpan(indices []int32) bool {
	return len(indices) == 0 || slices.Equal(indices, program.Span(int(indices[0]), len(indices)))
}
