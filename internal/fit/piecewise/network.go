package piecewise

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/fit"
	"github.com/opgen/opgen/internal/linalg"
)

// A network is a piece of dense tanh layers. Its parameters
// are, for each unit in turn, the weights and then the bias.
type network struct {
	prior
	widths []int // of the coordinates, the hidden layers and the result
}

func newNetwork(widths []int, random *rand.Rand) *network {
	n := &network{widths: widths}
	for l, units := range widths[1:] {
		for range units * (widths[l] + 1) {
			variance := 2 / float64(widths[l]+1)
			n.values, n.variances = append(n.values, math.Sqrt(variance)*random.NormFloat64()), append(n.variances, 10*variance)
		}
	}
	return n
}

func (n *network) clone() piece { return &network{n.copy(), n.widths} }

// layers returns views of v, which is laid out like the parameters.
func (n *network) layers(v []float64) (layers []linalg.Matrix) {
	for l, units := range n.widths[1:] {
		layers, v = append(layers, linalg.Over(v, units, n.widths[l]+1)), v[units*(n.widths[l]+1):]
	}
	return layers
}

func (n *network) evaluate(d *design) ([]float64, func([]float64, [][]float64, [][]float64)) {
	layers := n.layers(n.values)
	inputs := make([]linalg.Matrix, len(layers)) // each with a last row of ones
	gains := make([]linalg.Matrix, len(layers))
	var out linalg.Matrix
	for l, layer := range layers {
		inputs[l], gains[l] = linalg.New(layer.Cols, d.size), linalg.New(layer.Cols-1, d.size)
		for k := range layer.Cols - 1 {
			if l == 0 {
				copy(inputs[l].Row(k), d.axes[k].y)
			} else {
				activate(inputs[l].Row(k), gains[l].Row(k), out.Row(k))
			}
		}
		floats.AddConst(1, inputs[l].Row(layer.Cols-1))
		out = linalg.Mul(layer, inputs[l])
	}
	return out.Row(0), func(weights []float64, rows, slopes [][]float64) {
		adjoints, end := linalg.Over(weights, 1, d.size), len(rows)
		for l := len(layers) - 1; l >= 0; l-- {
			layer := layers[l]
			end -= layer.Rows * layer.Cols
			for k := range layer.Rows * layer.Cols {
				floats.MulTo(rows[end+k], adjoints.Row(k/layer.Cols), inputs[l].Row(k%layer.Cols))
			}
			adjoints = linalg.TMul(layer.View(0, 0, layer.Rows, layer.Cols-1), adjoints)
			for k := range adjoints.Rows {
				if l > 0 {
					floats.Mul(adjoints.Row(k), gains[l].Row(k))
				} else if k < len(slopes) && slopes[k] != nil {
					floats.Add(slopes[k], adjoints.Row(k))
				}
			}
		}
	}
}

// activate sets tanh and its derivative.
func activate(values, slopes, arguments []float64) {
	for i, x := range arguments {
		values[i] = 2*fit.Logistic(2*x) - 1
		slopes[i] = 1 - values[i]*values[i]
	}
}

// adapt sets the weight decay by the evidence, as MacKay does: one for the
// weights of each coordinate, and one for each layer's other weights and its biases.
func (n *network) adapt(unknown []float64) {
	const least, most = 1e-6, 1e4
	values, variances, unknowns := n.layers(n.values), n.layers(n.variances), n.layers(unknown)
	for l, layer := range values {
		for from, to := 0, 0; from < layer.Cols; from = to {
			if to = from + 1; l > 0 && from == 0 {
				to = layer.Cols - 1
			}
			var energy, known float64
			for k := range layer.Rows {
				energy += floats.Dot(layer.Row(k)[from:to], layer.Row(k)[from:to])
				known += float64(to-from) - floats.Sum(unknowns[l].Row(k)[from:to])
			}
			for k := range layer.Rows {
				for j := from; j < to; j++ {
					variances[l].Row(k)[j] = min(max((energy+0.1)/(known+0.1), least), most)
				}
			}
		}
	}
}
