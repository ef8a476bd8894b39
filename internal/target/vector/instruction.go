package vector

import (
	"slices"

	"github.com/opgen/opgen/internal/program"
)

type value = program.Value

// An operation is a macro that each instruction set defines.
type operation struct {
	name string

	// It issues in about cost times the time of one multiply-add, and its result
	// takes latency cycles.
	cost, latency int

	inPlace     bool // the result replaces the last argument
	commutative bool // in its first two arguments
	temporaries int  // registers that it overwrites
}

var (
	readOne  = &operation{name: "Read", cost: 2, latency: 10}
	readTwo  = &operation{name: "ReadTwo", cost: 4, latency: 12}
	writeOne = &operation{name: "Write"}
	writeTwo = &operation{name: "WriteTwo"}
	check    = &operation{name: "Check", cost: 1}
	fused    = &operation{name: "AddProduct", cost: 1, latency: 4, inPlace: true, commutative: true}
	horner   = &operation{name: "Horner", inPlace: true} // fused, in place of a factor

	arithmetic = map[program.Kind]*operation{
		program.Add:    {name: "Add", cost: 1, latency: 3, commutative: true},
		program.Sub:    {name: "Sub", cost: 1, latency: 3},
		program.Mul:    {name: "Mul", cost: 1, latency: 4, commutative: true},
		program.Div:    {name: "Div", cost: 4, latency: 14},
		program.Min:    {name: "Min", cost: 1, latency: 2},
		program.Max:    {name: "Max", cost: 1, latency: 2},
		program.Sqrt:   {name: "Sqrt", cost: 4, latency: 20},
		program.Select: {name: "Select", cost: 2, latency: 5},
		program.Log:    {name: "Log", cost: 12, latency: 50, inPlace: true, temporaries: 3},
		program.Exp:    {name: "Exp", cost: 14, latency: 50, inPlace: true, temporaries: 2},
	}
)

// An instruction applies an operation to values of a program.
type instruction struct {
	*operation
	results, args []value
	column        int           // the first that it reads or writes
	accepted      program.Range // by a check
	note          string
}

// selectInstructions returns the instructions that check the rows and compute
// the results, and those that then write them.
func selectInstructions(p *program.Program) (compute, write []*instruction) {
	uses, columns := p.Uses(), make([]value, p.Size(0))
	for v, op := range p.Ops {
		if op.Kind == program.Gather {
			columns[op.Indices[0]] = value(v)
		}
	}
	// A column that nothing reads has the value 0, which is the argument.
	for j := 0; j < len(columns); j++ {
		if columns[j] == 0 {
			continue
		}
		read := &instruction{operation: readOne, results: columns[j : j+1], column: j}
		if j+1 < len(columns) && columns[j+1] != 0 {
			read.operation, read.results = readTwo, columns[j:j+2]
			j++
		}
		compute = append(compute, read)
	}

	for v, op := range p.Ops {
		in := &instruction{operation: arithmetic[op.Kind], results: []value{value(v)}, args: unchecked(p, op.Args), note: op.Name}
		switch op.Kind {
		case program.Check:
			in.operation, in.results, in.accepted = check, nil, op.Ranges[0]
		case program.Add:
			// It absorbs a product that has no other use: of two, a chain's new term.
			for i, term := range op.Args {
				if product := p.Ops[term]; product.Kind == program.Mul && uses[term] == 1 {
					in.operation, in.args = fused, unchecked(p, []value{product.Args[0], product.Args[1], op.Args[1-i]})
				}
			}
		}
		if in.operation != nil {
			compute = append(compute, in)
		}
	}

	for some := range slices.Chunk(unchecked(p, p.Results()), 2) {
		write = append(write, &instruction{operation: []*operation{1: writeOne, 2: writeTwo}[len(some)], args: some, column: 2 * len(write)})
	}
	return compute, write
}

// unchecked replaces each check by the value that it passes on.
func unchecked(p *program.Program, values []value) []value {
	values = slices.Clone(values)
	for i := range values {
		for p.Ops[values[i]].Kind == program.Check {
			values[i] = p.Ops[values[i]].Args[0]
		}
	}
	return values
}
