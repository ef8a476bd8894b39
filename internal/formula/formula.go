// Package formula compiles the arithmetic that a spec may hold.
package formula

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/opgen/opgen/internal/words"
)

const maxLength = 10_000 // bytes

// A Formula gives a function's value at a point.
type Formula func(point []float64) float64

// Parse compiles a formula in x, y and z, for points of the given dimension.
func Parse(text string, dimension int) (Formula, error) {
	text = strings.Join(strings.Fields(text), " ")
	switch {
	case len(text) > maxLength:
		return nil, fmt.Errorf("a formula has at most %d characters", maxLength)
	case strings.Contains(text, "^") || strings.Contains(text, "**"):
		return nil, errors.New("write a power as pow(x, 2), and quote the formula")
	case strings.Contains(text, "//") || strings.Contains(text, "/*"):
		return nil, errors.New("an operand is missing after /")
	}
	tree, err := parser.ParseExpr(text)
	if err != nil {
		return nil, fmt.Errorf("cannot read %.60q; write out every *, and quote a formula that has commas", text)
	}
	return compile(tree, []string{"x", "y", "z"}[:dimension])
}

var (
	operators = map[token.Token]func(a, b float64) float64{
		token.ADD: func(a, b float64) float64 { return a + b },
		token.SUB: func(a, b float64) float64 { return a - b },
		token.MUL: func(a, b float64) float64 { return a * b },
		token.QUO: func(a, b float64) float64 { return a / b },
	}
	unary = map[string]func(float64) float64{
		"abs": math.Abs, "sqrt": math.Sqrt, "exp": math.Exp, "log": math.Log,
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "tanh": math.Tanh,
	}
	binary = map[string]func(a, b float64) float64{"pow": math.Pow, "min": math.Min, "max": math.Max}
)

func compile(e ast.Expr, variables []string) (Formula, error) {
	constant := func(v float64) Formula { return func([]float64) float64 { return v } }
	apply := func(f func(a, b float64) float64, left, right ast.Expr) (Formula, error) {
		a, err := compile(left, variables)
		if err != nil {
			return nil, err
		}
		b, err := compile(right, variables)
		return func(p []float64) float64 { return f(a(p), b(p)) }, err
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return compile(e.X, variables)
	case *ast.BasicLit:
		if v, err := strconv.ParseFloat(e.Value, 64); err == nil {
			return constant(v), nil
		}
	case *ast.Ident:
		if k := slices.Index(variables, e.Name); k >= 0 {
			return func(p []float64) float64 { return p[k] }, nil
		}
		if e.Name == "pi" {
			return constant(math.Pi), nil
		}
		return nil, fmt.Errorf("%.40q is not %s", e.Name, words.Alternatives(append(slices.Clone(variables), "pi")))
	case *ast.UnaryExpr:
		if e.Op == token.ADD || e.Op == token.SUB {
			return apply(operators[e.Op], &ast.BasicLit{Value: "0"}, e.X)
		}
	case *ast.BinaryExpr:
		if f := operators[e.Op]; f != nil {
			return apply(f, e.X, e.Y)
		}
	case *ast.CallExpr:
		switch name, _ := e.Fun.(*ast.Ident); {
		case name == nil || e.Ellipsis.IsValid():
		case unary[name.Name] != nil && len(e.Args) == 1:
			f := unary[name.Name]
			a, err := compile(e.Args[0], variables)
			return func(p []float64) float64 { return f(a(p)) }, err
		case binary[name.Name] != nil && len(e.Args) == 2:
			return apply(binary[name.Name], e.Args[0], e.Args[1])
		}
	}
	return nil, fmt.Errorf("a formula has only + - * /, %s of one argument, and %s of two",
		strings.Join(slices.Sorted(maps.Keys(unary)), ", "), strings.Join(slices.Sorted(maps.Keys(binary)), ", "))
}
