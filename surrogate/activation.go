package surrogate

import (
	"math"

	"github.com/opgen/opgen/internal/program"
)

// An Activation is the function that a [Network] applies between its layers.
type Activation string

const (
	ReLU Activation = "" // max(x, 0)
	Tanh Activation = "tanh"
)

// String returns the activation's name in prose.
func (a Activation) String() string {
	if a == ReLU {
		return "ReLU"
	}
	return string(a)
}

// An activation is shift + scale·f(gain·x). The layers on either side take over
// those three numbers, which leaves f to be computed.
type activation struct {
	shift, scale, gain float64

	reach float64                                                         // bounds |f|
	f     func(b *lowering, x program.Value, reach float64) program.Value // where |x| ≤ reach
}

// activations has each one's lowering. The plain interpreter in
// internal/surrogatetest has their definitions.
var activations = map[Activation]activation{
	ReLU: {0, 1, 1, math.Inf(1), func(b *lowering, x program.Value, _ float64) program.Value { return lowerSign(b, x, 1) }},
	Tanh: {1, -2, 2, 1, lowerFermi},
}

// lowerFermi returns 1/(1 + exp x). It clamps x only if it has to.
func lowerFermi(b *lowering, x program.Value, reach float64) program.Value {
	const limit = 200 // the cube of the result, which a Hessian holds, is then a normal number
	n := b.Size(x)
	if !(reach <= limit) {
		x = b.Clamp(x, b.Literal(-limit, n), b.Literal(limit, n))
	}
	return b.Apply(program.Div, b.Literal(1, n), b.Add(b.Literal(1, n), b.Apply(program.Exp, x)))
}

// absorb returns the layer that reads shift + scale·v where l reads v, and whose
// values are gain times as large.
func (l Layer) absorb(shift, scale, gain float64) Layer {
	if shift == 0 && scale == 1 && gain == 1 {
		return l
	}
	absorbed := Layer{Matrix: Matrix{Cols: l.Cols}}
	for i, row := range l.Rows {
		bias, weights := l.Bias[i], make([]float64, len(row.Values))
		for k, weight := range row.Values {
			bias, weights[k] = bias+float64(shift*weight), gain*scale*weight
		}
		absorbed.Bias, absorbed.Rows = append(absorbed.Bias, gain*bias), append(absorbed.Rows, Row{Columns: row.Columns, Values: weights})
	}
	return absorbed
}

// reach bounds the size of the layer's values, given a bound on what it reads.
func (l Layer) reach(argument float64) (reach float64) {
	for i, row := range l.Rows {
		size := math.Abs(l.Bias[i])
		for _, weight := range row.Values {
			size += float64(math.Abs(weight) * argument)
		}
		reach = max(reach, size)
	}
	return reach
}
