package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/opgen/opgen/emit/bundle"
	"github.com/opgen/opgen/emit/literal"
	"github.com/opgen/opgen/emit/rounding"
	"github.com/opgen/opgen/surrogate"
)

// tables adds the surrogate as the runtime evaluates it.
func (g *generator) tables() error {
	return g.data("tables", "tables", "tables is the surrogate in the form that the kernels evaluate.", g.Evaluator())
}

// data adds the file name.go, which declares a variable with a value, and
// name.bin if that is large.
func (g *generator) data(name, variable, comment string, value any) error {
	// The zero byte makes git take the file as binary, and leave its line ends alone.
	const header = marker + "\x00"
	p := literal.Printer{TypePrefix: bundle.Prefix, Variable: variable + "Data", Block: []byte(header)}
	expression := p.Print(value)
	embedded := len(p.Block) > len(header)
	if embedded {
		g.files[Prefix+name+".bin"] = p.Block
		if err := g.execute("unpack.go", g); err != nil {
			return err
		}
	}
	return g.build(name+".go", func(file *jen.File) {
		if embedded {
			file.Anon("embed")
			file.Comment("//go:embed " + Prefix + name + ".bin")
			file.Var().Id(variable + "File").Index().Byte().Line()
			file.Var().Id(p.Variable).Op("=").Id("intact").Call(jen.Id(variable+"File"), jen.Lit(len(p.Block))).Line()
		}
		file.Comment(comment)
		file.Var().Id(variable).Op("=").Add(expression)
	})
}

// Runs holds model runs in rows. The generated test declares its twin.
type Runs struct{ Points, Values []float64 }

// test adds the generated test and its data.
func (g *generator) test() error {
	// Enough for every run of plain parameters, and a few of a large field.
	const mostNumbers, fewestRuns = 1 << 13, 2
	var runs Runs
	for i, sample := range g.Samples {
		if i >= fewestRuns && len(runs.Points)+len(runs.Values) > mostNumbers {
			break
		}
		runs.Points, runs.Values = append(runs.Points, g.point(sample.X)...), append(runs.Values, sample.Values...)
	}
	if runs.Points == nil {
		var middle []float64
		for _, c := range g.Coordinates() {
			middle = append(middle, float64(c.Distribution.Lo/2)+float64(c.Distribution.Hi/2))
		}
		runs.Points = g.point(middle)
	}
	if err := g.data("runs_test", "storedRuns", "storedRuns are runs of the model.", runs); err != nil {
		return err
	}
	return g.execute("test.go", g)
}

// point is [surrogate.Surrogate.Point] with the same bits on every platform.
func (g *generator) point(x []float64) (point []float64) {
	for _, in := range g.Surrogate.Inputs {
		own := x[:len(in.Coordinates)]
		x = x[len(own):]
		if in.Encoder != nil {
			own = field(in.Encoder, own)
		}
		point = append(point, own...)
	}
	return point
}

func field(e *surrogate.Encoder, x []float64) []float64 {
	a := slices.Clone(x)
	for _, stage := range e.Synthesis {
		a = rounding.Apply(stage, a, func(weight float64) float64 { return weight })
	}
	for i := range a {
		a[i] += e.Mean[i%len(e.Mean)]
	}
	return a
}
