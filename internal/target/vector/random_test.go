package vector

import (
	"math"
	"math/rand/v2"

	"github.com/opgen/opgen/internal/program"
)

// randomProgram returns an unrolled program of about so many steps, whose inputs
// and values lie in [−1, 1]. Each step reads any earlier ones, so that many
// values are live at once.
func randomProgram(seed uint64, inputs, outputs, steps int) *program.Program {
	var b program.Builder
	random := rand.New(rand.NewPCG(seed, 1))
	ranges := make([]program.Range, inputs)
	for j := range ranges {
		ranges[j] = program.Range{Min: -random.Float64(), Max: random.Float64()}
	}
	in := b.Check(b.Argument("in", inputs), ranges)
	var values []value
	for j := range inputs {
		values = append(values, b.Slice(in, j, 1))
	}
	literal := func(x float64) value { return b.Literal(x, 1) }
	fitted := func() value { return b.Fitted("weight", 1, random.Float64()-0.5) }
	shared := fitted()
	pick := func() value {
		switch random.IntN(12) {
		case 0:
			return fitted()
		case 1:
			return shared
		case 2, 3, 4:
			return values[len(values)-1]
		}
		return values[random.IntN(len(values))]
	}
	half := func(x value) value { return b.Mul(x, literal(0.5)) }
	kinds := []func(x, y value) value{
		func(x, y value) value { return b.Add(b.Mul(fitted(), x), b.Mul(y, fitted())) },
		func(x, y value) value { return b.Add(fitted(), b.Mul(x, fitted())) },
		func(x, y value) value { return half(b.Add(b.Mul(x, y), pick())) },
		func(x, y value) value { return b.Add(half(x), half(y)) },
		func(x, y value) value { return half(b.Add(x, y)) },
		func(x, y value) value { return half(b.Sub(x, y)) },
		b.Mul,
		func(x, y value) value { return b.Apply(program.Div, x, b.Add(y, literal(3))) },
		func(x, y value) value { return b.Apply(program.Min, x, y) },
		func(x, y value) value { return b.Apply(program.Max, x, y) },
		func(x, y value) value { return b.Apply(program.Select, x, y, pick(), pick()) },
		func(x, _ value) value { return half(b.Apply(program.Log, b.Add(x, literal(2)))) },
		func(x, _ value) value { return half(half(b.Apply(program.Exp, x))) },
		func(x, _ value) value { return half(b.Apply(program.Sqrt, b.Sub(literal(2), x))) },
		func(x, _ value) value { return b.Check(x, []program.Range{{Min: -1, Max: 1}}) },
	}
	for range steps {
		values = append(values, kinds[random.IntN(len(kinds))](pick(), pick()))
	}
	// The first result needs every step. The others may repeat, or be inputs or constants.
	results := []value{b.Sum(values[min(inputs, len(values)-1):]...)}
	for range outputs - 1 {
		results = append(results, pick())
	}
	return program.Unroll(b.Program(b.Concat(results...)))
}

// elementary returns the program of log(in[0]) and exp(in[1]), on their whole domains.
func elementary() *program.Program {
	var b program.Builder
	in := b.Check(b.Argument("in", 2), []program.Range{{Min: 0x1p-1022, Max: math.MaxFloat64}, {Min: -700, Max: 700}})
	return program.Unroll(b.Program(b.Concat(b.Apply(program.Log, b.Slice(in, 0, 1)), b.Apply(program.Exp, b.Slice(in, 1, 1)))))
}

// inputRanges returns what the first checks of a program accept.
func inputRanges(p *program.Program) []program.Range {
	ranges := make([]program.Range, p.Size(0))
	for v := len(p.Ops) - 1; v > 0; v-- {
		if op := p.Ops[v]; op.Kind == program.Check && p.Ops[op.Args[0]].Kind == program.Gather {
			ranges[p.Ops[op.Args[0]].Indices[0]] = op.Ranges[0]
		}
	}
	return ranges
}

// randomRows returns rows in a program's ranges. The first two are at their ends.
func randomRows(p *program.Program, n int) [][]float64 {
	rows, random, ranges := make([][]float64, n), rand.New(rand.NewPCG(1, 2)), inputRanges(p)
	for i := range rows {
		for _, r := range ranges {
			x := r.Min + random.Float64()*(r.Max-r.Min)
			if i < 2 {
				x = []float64{r.Min, r.Max}[i]
			}
			rows[i] = append(rows[i], x)
		}
	}
	return rows
}
