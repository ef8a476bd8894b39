package unroll

import (
	"github.com/dave/jennifer/jen"

	"github.com/opgen/opgen/surrogate"
)

// Coefficients writes the constants that [Plan.Functions] uses, and fewestInBlock.
func (p *Plan) Coefficients(file *jen.File) {
	// A block takes as long as 8 points with AVX-512 or 12 with AVX2, and has a fixed cost.
	file.Comment("fewestInBlock is the number of points from which a block beats the unrolled code.")
	file.Const().Id("fewestInBlock").Op("=").Lit(12 + 700/p.cost()).Line()
	for i, v := range p.values {
		if len(v.terms) == 0 {
			continue
		}
		file.Comment("// The coefficients of " + v.name + ".")
		file.Const().DefsFunc(func(g *jen.Group) {
			p.nest(i).walk(func(n *node) {
				if n.coefficient != 0 {
					g.Add(n.constant()).Op("=").Lit(n.coefficient).Comment("// " + p.describe(n.index))
				}
			})
		}).Line()
	}
}

// Functions writes
//
//	func unrolledEval(out, in []float64) error
//	func unrolledJacobian(jac, in []float64) error
//
// They leave errors and a link's clamp to tables.Eval and tables.Jacobian, which have
// the same signatures, and may call log and exp.
func (p *Plan) Functions(file *jen.File) {
	p.eval(file)
	file.Line()
	p.jacobian(file)
}

func (p *Plan) eval(file *jen.File) {
	f := p.function()
	giveUp := jen.Return(jen.Id("tables").Dot("Eval").Call(jen.Id("out"), jen.Id("in")))
	var sums, stores []jen.Code
	for i, v := range p.values {
		root := p.nest(i)
		sums = append(sums, f.value(v, root, giveUp)...)
		stores = append(stores, jen.Id("out").Index(jen.Lit(i)).Op("=").Add(clamp(v.sign, f.link(v.link, root.sum()))))
	}
	file.Comment("unrolledEval is Eval as straight-line code. Here y3 is in[3] mapped onto [−1, 1],")
	file.Comment("y3p2 is its polynomial of degree 2, c0_y3p2 is the coefficient of that in out[0],")
	file.Comment("and s0_y3p2 sums the terms that begin with that factor, without it. The tables")
	file.Comment("deal with whatever is not plainly in range.")
	file.Comment("//")
	file.Comment(f.count())
	file.Func().Id("unrolledEval").Params(jen.List(jen.Id("out"), jen.Id("in")).Index().Float64()).Error().Block(
		f.body(jen.Len(jen.Id("out")).Op("!=").Id("NumOutputs"), giveUp, sums, stores)...)
}

func (p *Plan) jacobian(file *jen.File) {
	f := p.function()
	giveUp := jen.Return(jen.Id("tables").Dot("Jacobian").Call(jen.Id("jac"), jen.Id("in")))
	var sums, stores []jen.Code
	for i, v := range p.values {
		root := p.nest(i)
		if v.link.Kind == "" && v.sign == 0 || root.children == nil {
			sums = append(sums, f.innerSums(root)...)
		} else {
			sums = append(sums, f.value(v, root, giveUp)...)
		}
		stores = append(stores, f.gradient(i, root)...)
		if n := len(p.coordinates); v.sign != 0 && root.children != nil {
			clamped := root.sum().Op(map[float64]string{1: "<", -1: ">"}[v.sign]).Lit(0)
			stores = append(stores, jen.If(clamped).Block(jen.Id("clear").Call(jen.Id("jac").Index(jen.Lit(i*n), jen.Lit(i*n+n)))))
		}
	}
	file.Comment("unrolledJacobian differentiates the above in reverse. A leading d marks a")
	file.Comment("derivative, and w0_y1_y3p2 is the product of those factors.")
	file.Comment("//")
	file.Comment(f.count())
	file.Func().Id("unrolledJacobian").Params(jen.List(jen.Id("jac"), jen.Id("in")).Index().Float64()).Error().Block(
		f.body(jen.Len(jen.Id("jac")).Op("!=").Id("NumOutputs").Op("*").Id("NumInputs"), giveUp, sums, stores)...)
}

// body puts a function together. The range checks follow the definitions, which
// cannot panic: their branches keep the compiler from starting on the sums early
// and spilling them, which takes a third longer. Results are stored last.
func (f *function) body(wrongLength, giveUp jen.Code, sums, stores []jen.Code) []jen.Code {
	body := []jen.Code{jen.If(jen.Len(jen.Id("in")).Op("!=").Id("NumInputs").Op("||").Add(wrongLength)).Block(giveUp)}
	for _, part := range [][]jen.Code{f.definitions(), f.checks(giveUp), sums, stores} {
		if len(part) > 0 {
			body = append(append(body, jen.Empty()), part...)
		}
	}
	return append(body, jen.Return(jen.Nil()))
}

// checks returns the statements that give up unless all inputs are in range.
// Many in a row that have one range get a loop.
func (f *function) checks(giveUp jen.Code) (statements []jen.Code) {
	const fewestInLoop = 12
	var tests []jen.Code
	for first, end := 0, 0; first < len(f.coordinates); first = end {
		d := f.coordinates[first].Distribution
		within := func(x jen.Code) jen.Code { return jen.Lit(d.Lo).Op("<=").Add(x).Op("&&").Add(x).Op("<=").Lit(d.Hi) }
		for end < len(f.coordinates) && f.coordinates[end].Distribution == d {
			end++
		}
		if end-first >= fewestInLoop {
			statements = append(statements, jen.For(jen.Id("_, x").Op(":=").Range().Id("in").Index(jen.Lit(first), jen.Lit(end))).Block(
				jen.If(jen.Op("!").Parens(within(jen.Id("x")))).Block(giveUp)))
			continue
		}
		for j := first; j < end; j++ {
			tests = append(tests, within(jen.Id("in").Index(jen.Lit(j))))
		}
	}
	if tests != nil {
		statements = append(statements, jen.If(jen.Op("!").Parens(join(tests, jen.Op("&&").Line()))).Block(giveUp))
	}
	return statements
}

// value returns the statements that define the sum of all of a value's terms,
// and give up if its link would clamp it.
func (f *function) value(v value, root *node, giveUp jen.Code) []jen.Code {
	statements := f.sums(root)
	if len(v.terms) == 0 {
		statements = append(statements, root.sum().Op(":=").Lit(0.0))
	}
	if lo, hi := v.link.Lo, v.link.Hi; v.link.Kind != "" {
		if v.link.Kind == surrogate.Exponential {
			lo, hi = max(lo, -700), min(hi, 700) // the domain of exp
		}
		statements = append(statements, jen.If(root.sum().Op("<").Lit(lo).Op("||").Add(root.sum()).Op(">").Lit(hi)).Block(giveUp))
	}
	return statements
}

// link returns the link's value at s.
func (f *function) link(l surrogate.Link, s jen.Code) jen.Code {
	switch l.Kind {
	case surrogate.Exponential:
		f.others["exponentials"]++
		if l.Sign < 0 {
			return jen.Op("-").Id("exp").Call(s)
		}
		return jen.Id("exp").Call(s)
	case surrogate.Reciprocal:
		f.others["divisions"]++
		return jen.Lit(l.Sign).Op("/").Add(s)
	}
	return s
}

// clamp returns v, or 0 where it has the opposite of a sign.
func clamp(sign float64, v jen.Code) jen.Code {
	if sign == 0 {
		return v
	}
	return jen.Id(map[float64]string{1: "max", -1: "min"}[sign]).Call(v, jen.Lit(0))
}

// gradient returns the statements that store row i of the Jacobian:
//
//	∂s(root)/∂y_j = Σ_k q_k′(y_j) · Σ w(parent) · s(node)
//
// over the nodes whose last factor is q_k(y_j), where w multiplies a node's factors.
func (f *function) gradient(i int, root *node) (statements []jen.Code) {
	uses := make([][][]jen.Code, len(f.coordinates)) // by coordinate and degree
	var descend func(parent *node, weight jen.Code)
	descend = func(parent *node, weight jen.Code) {
		for _, n := range parent.children {
			j, k := n.last().Coordinate, n.last().Degree
			uses[j] = append(uses[j], make([][]jen.Code, max(int(k)+1-len(uses[j]), 0))...)
			uses[j][k] = append(uses[j][k], f.times(weight, n.sum()))
			if n.children == nil {
				continue
			}
			own := f.times(weight, f.factor(j, k))
			if weight != nil {
				statements = append(statements, jen.Id("w"+n.id).Op(":=").Add(own))
				own = jen.Id("w" + n.id)
			}
			descend(n, own)
		}
	}
	descend(root, nil)

	var outer jen.Code
	if link := f.values[i].link; link.Kind != "" && root.children != nil {
		outer = jen.Id("ds" + root.id)
		statements = append(statements, jen.Add(outer).Op(":=").Add(f.linkSlope(link, root.sum())))
	}
	for j, byDegree := range uses {
		var terms []jen.Code
		for k, products := range byDegree {
			if products != nil {
				terms = append(terms, f.scaled(f.slope(int32(j), int32(k)), products))
			}
		}
		var derivative jen.Code = jen.Lit(0)
		if terms != nil {
			derivative = f.scaled(f.times(outer, f.mapSlope(int32(j))), terms)
		}
		statements = append(statements, jen.Id("jac").Index(jen.Lit(i*len(uses)+j)).Op("=").Add(derivative))
	}
	return statements
}

// scaled returns factor · Σ terms.
func (f *function) scaled(factor jen.Code, terms []jen.Code) jen.Code {
	if len(terms) == 1 && factor == nil {
		return terms[0]
	}
	if len(terms) == 1 {
		return f.times(factor, terms[0])
	}
	return f.times(factor, jen.Parens(f.sum(terms)))
}

// mapSlope returns dy_j/dx_j.
func (f *function) mapSlope(j int32) jen.Code {
	m := f.coordinates[j].Map
	switch {
	case m.Log:
		return f.define(variable{surrogate.Factor{Coordinate: j}, true}, func() jen.Code {
			f.others["divisions"]++
			return jen.Lit(m.Scale).Op("/").Add(f.shifted(jen.Id("in").Index(jen.Lit(int(j))), m.Pole))
		})
	case m.Scale != 1:
		return jen.Lit(m.Scale)
	}
	return nil
}

// linkSlope returns the link's derivative at s.
func (f *function) linkSlope(l surrogate.Link, s jen.Code) jen.Code {
	if l.Kind == surrogate.Exponential {
		return f.link(l, s)
	}
	f.others["divisions"]++
	return jen.Lit(-l.Sign).Op("/").Parens(f.times(s, s))
}
