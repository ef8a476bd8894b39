package surrogate

import "github.com/opgen/opgen/internal/program"

// An Activation is the function that a [Network] applies between its layers.
type Activation string

const (
	ReLU Activation = "" // max(x, 0)
	Tanh Activation = "tanh"
)

// activations has the lowering of each. The plain interpreter in
// internal/surrogatetest has their definitions.
var activations = map[Activation]func(b *lowering, x program.Value) program.Value{
	ReLU: func(b *lowering, x program.Value) program.Value { return lowerSign(b, x, 1) },
	Tanh: lowerTanh,
}

// String returns the activation's name in prose.
func (a Activation) String() string {
	if a == ReLU {
		return "ReLU"
	}
	return string(a)
}

// lowerTanh returns 1 − 2/(1 + exp 2x), which rounds to ±1 from |x| = 20 on.
func lowerTanh(b *lowering, x program.Value) program.Value {
	number := func(v float64) program.Value { return b.Literal(v, b.Size(x)) }
	e := b.Apply(program.Exp, b.Clamp(b.Add(x, x), number(-40), number(40)))
	return b.Sub(number(1), b.Apply(program.Div, number(2), b.Add(number(1), e)))
}
