package tables

import (
	"slices"

	"github.com/opgen/opgen/internal/program"
)

// halves cuts p into outer(inner(in)) where that makes its Jacobian much cheaper
// than by rows or by columns, and otherwise returns nil. It then takes a tangent
// of outer for each value at the cut, and a gradient of inner for each output.
func halves(p *program.Program) (inner, outer *program.Program) {
	// The last reader of each value that the result needs, and that varies.
	lastRead, varies := make([]int, len(p.Ops)), make([]bool, len(p.Ops))
	for v, op := range p.Ops {
		varies[v] = v == 0 || slices.ContainsFunc(op.Args, func(a program.Value) bool { return varies[a] })
	}
	lastRead[p.Result] = len(p.Ops)
	costs, total := make([]float64, len(p.Ops)), 0.0
	for v, op := range slices.Backward(p.Ops) {
		if lastRead[v] > 0 {
			costs[v] = float64(op.Cost())
			total += costs[v]
			for _, a := range op.Args {
				lastRead[a] = max(lastRead[a], v)
			}
		}
	}
	inputs, outputs := float64(p.Size(0)), float64(p.Size(p.Result))
	cut, least := -1, min(inputs, outputs)*total/2
	ending, width, before := make([]int, len(p.Ops)+1), 0, 0.0
	for v, op := range p.Ops {
		if varies[v] && lastRead[v] > 0 {
			width, ending[lastRead[v]] = width+op.Size, ending[lastRead[v]]+op.Size
		}
		if v > 0 {
			width -= ending[v]
		}
		before += costs[v]
		if cost := float64(float64(width)*(total-before)) + float64(outputs*(before+float64(width))); cost < least && width > 0 {
			cut, least = v, cost
		}
	}
	if cut < 0 {
		return nil, nil
	}

	var front, back program.Builder
	var crossing []program.Value
	moved, size := make([]program.Value, len(p.Ops)), 0
	for v, op := range p.Ops {
		moved[v] = front.Append(withArguments(op, moved))
		if v <= cut && varies[v] && lastRead[v] > cut {
			crossing, size = append(crossing, moved[v]), size+op.Size
		}
	}
	z, first := back.Argument("z", size), 0
	for v, op := range p.Ops {
		switch {
		case lastRead[v] == 0 || varies[v] && lastRead[v] <= cut:
		case varies[v] && v <= cut:
			moved[v], first = back.Slice(z, first, op.Size), first+op.Size
		case op.Kind == program.Check: // inner makes them all
			moved[v] = moved[op.Args[0]]
		default:
			moved[v] = back.Append(withArguments(op, moved))
		}
	}
	return front.Program(front.Concat(crossing...)), back.Program(moved[p.Result])
}

func withArguments(op program.Op, moved []program.Value) program.Op {
	op.Args = slices.Clone(op.Args)
	for k, a := range op.Args {
		op.Args[k] = moved[a]
	}
	return op
}
