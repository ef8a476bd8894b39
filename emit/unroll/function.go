package unroll

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/opgen/opgen/surrogate"
)

// A function collects the arithmetic of one generated function, and counts it.
// In its expressions nil stands for 1.
type function struct {
	*Plan
	variables                  map[variable]jen.Code // with their definitions
	multiplications, additions int
	others                     map[string]int // by the operation's name in the plural
}

// A variable holds a polynomial of one coordinate's basis, or its derivative.
// Degree 0 stands for the mapped coordinate y.
type variable struct {
	surrogate.Factor
	derivative bool
}

func (v variable) String() string {
	name := fmt.Sprint("y", v.Coordinate)
	if v.Degree > 0 {
		name += fmt.Sprint("p", v.Degree)
	}
	if v.derivative {
		return "d" + name
	}
	return name
}

func (p *Plan) function() *function {
	return &function{Plan: p, variables: map[variable]jen.Code{}, others: map[string]int{}}
}

// define returns a variable, which is defined on its first use.
func (f *function) define(v variable, definition func() jen.Code) jen.Code {
	if f.variables[v] == nil {
		f.variables[v] = definition()
	}
	return jen.Id(v.String())
}

// definitions returns the statements that define the variables.
func (f *function) definitions() (statements []jen.Code) {
	variables := slices.SortedFunc(maps.Keys(f.variables), func(a, b variable) int {
		return cmp.Or(cmp.Compare(a.Coordinate, b.Coordinate), cmp.Compare(a.Degree, b.Degree), cmp.Compare(b.String(), a.String()))
	})
	for _, v := range variables {
		statement := jen.Id(v.String()).Op(":=").Add(f.variables[v])
		if v.Degree == 0 {
			statement.Comment("// " + f.coordinates[v.Coordinate].name)
		}
		statements = append(statements, statement)
	}
	return statements
}

// y returns coordinate j, mapped onto [−1, 1].
func (f *function) y(j int32) jen.Code {
	return f.define(variable{Factor: surrogate.Factor{Coordinate: j}}, func() jen.Code {
		c := f.coordinates[j]
		var g jen.Code = jen.Id("in").Index(jen.Lit(int(j)))
		if c.Map.Log {
			f.others["logarithms"]++
			if c.Map.Pole > c.Distribution.Hi {
				f.additions++
				g = jen.Id("log").Call(jen.Lit(c.Map.Pole).Op("-").Add(g))
			} else {
				g = jen.Id("log").Call(f.less(g, c.Map.Pole))
			}
		}
		if c.Map.Scale == 1 {
			return f.less(g, c.Map.Centre)
		}
		return f.times(f.shifted(g, c.Map.Centre), jen.Lit(c.Map.Scale))
	})
}

// factor returns q_k(y_j).
func (f *function) factor(j, k int32) jen.Code {
	b := f.coordinates[j].basis
	switch {
	case k == 0:
		return nil
	case k == 1 && (b.powers() || b.a[0] == 0):
		return f.y(j)
	}
	return f.define(variable{Factor: surrogate.Factor{Coordinate: j, Degree: k}}, func() jen.Code {
		switch {
		case b.powers():
			// Halves keep the chain short. One is even, since many functions lack odd powers.
			low := max(k/2&^1, 1)
			return f.times(f.factor(j, k-low), f.factor(j, low))
		case k == 1:
			return f.less(f.y(j), b.a[0])
		}
		return f.step(j, k, f.factor)
	})
}

// slope returns q_k′(y_j), for k ≥ 1.
func (f *function) slope(j, k int32) jen.Code {
	if k == 1 {
		return nil
	}
	b := f.coordinates[j].basis
	return f.define(variable{surrogate.Factor{Coordinate: j, Degree: k}, true}, func() jen.Code {
		if b.powers() {
			return f.times(jen.Lit(int(k)), f.factor(j, k-1))
		}
		f.additions++
		if k == 2 {
			return jen.Add(f.factor(j, 1)).Op("+").Add(f.shifted(f.y(j), b.a[1]))
		}
		return jen.Add(f.factor(j, k-1)).Op("+").Add(f.step(j, k, f.slope))
	})
}

// step returns the recurrence's (y − a)·q(k−1) − b·q(k−2).
func (f *function) step(j, k int32, q func(j, k int32) jen.Code) jen.Code {
	b := f.coordinates[j].basis
	f.additions++
	return jen.Add(f.times(f.shifted(f.y(j), b.a[k-1]), q(j, k-1))).Op("-").Add(f.times(jen.Lit(b.b[k-1]), q(j, k-2)))
}

// times returns the product of its factors.
func (f *function) times(factors ...jen.Code) (product jen.Code) {
	for _, factor := range factors {
		switch {
		case product == nil:
			product = factor
		case factor != nil:
			f.multiplications++
			product = jen.Add(product).Op("*").Add(factor)
		}
	}
	return product
}

// less returns x − c.
func (f *function) less(x jen.Code, c float64) jen.Code {
	if c == 0 {
		return x
	}
	f.additions++
	if c < 0 {
		return jen.Add(x).Op("+").Lit(math.Abs(c))
	}
	return jen.Add(x).Op("-").Lit(c)
}

// shifted returns x − c as a factor.
func (f *function) shifted(x jen.Code, c float64) jen.Code {
	if c == 0 {
		return x
	}
	return jen.Parens(f.less(x, c))
}

// sum returns the sum of at least one term. Each line of a long sum is added
// up apart, so that the processor can work on several at once.
func (f *function) sum(terms []jen.Code) jen.Code {
	const perLine = 4
	f.additions += len(terms) - 1
	var lines []jen.Code
	for line := range slices.Chunk(terms, perLine) {
		sum := join(line, jen.Op("+"))
		if len(lines) > 0 && len(line) > 1 {
			sum = jen.Parens(sum)
		}
		lines = append(lines, sum)
	}
	return join(lines, jen.Op("+").Line())
}

func join(items []jen.Code, separator jen.Code) *jen.Statement {
	joined := jen.Add(items[0])
	for _, item := range items[1:] {
		joined.Add(separator, item)
	}
	return joined
}

// count says what the function costs.
func (f *function) count() string {
	counts := []string{"multiplications: " + strconv.Itoa(f.multiplications), "additions: " + strconv.Itoa(f.additions)}
	for _, name := range slices.Sorted(maps.Keys(f.others)) {
		counts = append(counts, name+": "+strconv.Itoa(f.others[name]))
	}
	return "Cost in " + strings.Join(counts, ", ") + "."
}
