package program

import (
	"cmp"
	"slices"
)

// describe says for each entry of each value what it is in the user's names, up
// to a shift, a scale and a clamp: "radius", "log(radius)" or "1/flow". It is ""
// for what is a function of several inputs and feeds several outputs. A constant
// has the description of what it is applied to.
func describe(p *Program) [][]string {
	about := make([][]string, len(p.Ops))
	for v, op := range p.Ops {
		about[v] = make([]string, op.Size)
	}
	about[0] = mentions(p.Inputs, p.Size(0))
	for v, op := range p.Ops {
		op.links(p, func(i int, from Value, k int) {
			about[v][i] = applied(op.Kind, Log, about[from][k])
		})
	}
	inherit(about[p.Result], mentions(p.Outputs, p.Size(p.Result)))
	for v, op := range slices.Backward(p.Ops) {
		op.links(p, func(i int, from Value, k int) {
			about[from][k] = cmp.Or(about[from][k], applied(op.Kind, Exp, about[v][i]))
		})
		for _, a := range op.Args {
			if op.Kind.Elementwise() && p.Ops[a].Kind == Constant {
				inherit(about[a], about[v])
			}
		}
	}
	return about
}

func inherit(to, from []string) {
	for i := range to {
		to[i] = cmp.Or(to[i], from[i])
	}
}

// applied describes the other side of an operation. Going forward a Log takes the
// logarithm, and going backward an Exp does.
func applied(kind, logarithm Kind, about string) string {
	switch {
	case about == "":
		return ""
	case kind == logarithm:
		return "log(" + about + ")"
	case kind == Log || kind == Exp:
		return "exp(" + about + ")"
	case kind == Div:
		return "1/" + about
	}
	return about
}

// links visits the entries i of the result that are a function of one entry k
// of one value, and of constants.
func (op *Op) links(p *Program, visit func(i int, from Value, k int)) {
	varying := slices.DeleteFunc(slices.Clone(op.Args), func(a Value) bool { return p.Ops[a].Kind == Constant })
	switch {
	case op.Kind == Gather:
		for i, k := range op.Indices {
			visit(i, op.Args[0], int(k))
		}
	case op.Kind == Concat:
		i := 0
		for _, a := range op.Args {
			for k := range p.Size(a) {
				visit(i+k, a, k)
			}
			i += p.Size(a)
		}
	case op.Kind.Elementwise() && len(varying) == 1 && (op.Kind != Div || varying[0] == op.Args[1]):
		for i := range op.Size {
			visit(i, varying[0], i)
		}
	}
}
