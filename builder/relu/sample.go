package relu

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/surrogate"
)

// A lane holds one quantity at a block of points.
type lane [laneWidth]float64

const laneWidth = 64

// A sample is a set of weighted points that stands for the input distribution.
type sample struct {
	precision surrogate.Precision
	weights   []float64 // they sum to 1
	x         [][]lane  // by block and coordinate
	z         [][]lane  // the circuit's components, by block
	ranks     []int     // of each output
	spreads   []float64 // of each output's components
}

// draw returns a Latin hypercube. Polynomials are largest where a density is
// least, so a share of each such coordinate is spread evenly over its range,
// and the weights make up for that.
func draw(c *circuit, precision surrogate.Precision) *sample {
	blocks := min(max(1<<18/max(len(c.coordinates), 1), 8), 32)
	n := blocks * laneWidth
	s := &sample{precision: precision, weights: slices.Repeat([]float64{1}, n)}
	for range blocks {
		s.x = append(s.x, make([]lane, len(c.coordinates)))
	}
	uneven := 0
	for _, coordinate := range c.coordinates {
		if kind := coordinate.Distribution.Kind; kind != surrogate.Uniform && kind != surrogate.LogUniform {
			uneven++
		}
	}
	even := n / (uneven + 2)
	share := float64(even) / float64(n)
	random := rand.New(rand.NewPCG(1, 2))
	for j, coordinate := range c.coordinates {
		d := coordinate.Distribution
		own := surrogate.Coordinate{Distribution: d, Map: d.Map()}
		for stratum, i := range random.Perm(n) {
			t := float64(stratum) + random.Float64()
			var x float64
			if stratum < even {
				x = own.Invert(2*t/float64(even) - 1)
			} else {
				x = d.Quantile((t - float64(even)) / float64(n-even))
			}
			s.x[i/laneWidth][j][i%laneWidth] = x
			y := interval{-1, 1}.widen(-1e-12).clamp(own.Map.Apply(x))
			s.weights[i] /= 1 - share + share/(2*d.Density(y))
		}
	}
	floats.Scale(1/floats.Sum(s.weights), s.weights)
	s.evaluate(c)
	return s
}

// evaluate fills in the components and their spreads.
func (s *sample) evaluate(c *circuit) {
	values, components := make([]lane, len(c.nodes)), slices.Concat(c.outputs...)
	for _, x := range s.x {
		c.forward(values, x)
		z := make([]lane, len(components))
		for j, id := range components {
			z[j] = values[id]
		}
		s.z = append(s.z, z)
	}
	j, column := 0, make([]float64, len(s.weights))
	for _, output := range c.outputs {
		var variance float64
		for range output {
			for i := range column {
				column[i] = s.z[i/laneWidth][j][i%laneWidth] - s.z[0][j][0] // exactly 0 for a constant
			}
			variance += stat.PopVariance(column, s.weights)
			j++
		}
		s.ranks, s.spreads = append(s.ranks, len(output)), append(s.spreads, math.Sqrt(variance))
	}
}

// measure sets the network's Errors, and returns an upper confidence bound on each.
func (s *sample) measure(network *surrogate.Network) []float64 {
	squares := make([][]float64, len(s.ranks)) // weighted, by output and point
	for k := range squares {
		squares[k] = make([]float64, len(s.weights))
	}
	run := runner[float64](network)
	if s.precision == surrogate.Float32 {
		run = runner[float32](network)
	}
	for block, x := range s.x {
		got, want := run(x), s.z[block]
		for k, rank := range s.ranks {
			for j := range rank {
				for i := range laneWidth {
					d := got[j][i] - want[j][i]
					squares[k][block*laneWidth+i] += s.weights[block*laneWidth+i] * d * d
				}
			}
			got, want = got[rank:], want[rank:]
		}
	}
	n := float64(len(s.weights))
	upper := make([]float64, len(squares))
	network.Errors = make([]float64, len(squares))
	for k, spread := range s.spreads {
		if spread > 0 {
			floats.Scale(n/(spread*spread), squares[k])
			mean, deviation := stat.MeanStdDev(squares[k], nil)
			network.Errors[k] = roundUp(math.Sqrt(mean), 3)
			upper[k] = math.Sqrt(mean + 3*deviation/math.Sqrt(n))
		}
	}
	return upper
}

// runner returns a function that evaluates the network at a block of points.
func runner[T float32 | float64](network *surrogate.Network) func(x []lane) []lane {
	width := max(network.Width(), network.Layers[0].Cols, len(network.Layers[network.Depth()].Rows))
	a, b := make([]lane, width), make([]lane, width)
	return func(x []lane) []lane {
		copy(a, x)
		for l, layer := range network.Layers {
			for r, row := range layer.Rows {
				v := &b[r]
				fill(v, layer.Bias[r])
				for k, weight := range row.Values {
					if l > 0 {
						weight = float64(T(weight))
					}
					floats.AddScaled(v[:], weight, a[row.Column(k)][:])
				}
				for i := range v {
					if v[i] = float64(T(v[i])); l < network.Depth() && v[i] < 0 {
						v[i] = 0
					}
				}
			}
			a, b = b, a
		}
		return a
	}
}

func fill(v *lane, value float64) {
	for i := range v {
		v[i] = value
	}
}
