package surrogate

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/internal/program"
)

// A NetworkStage applies a network.
type NetworkStage struct {
	From    Spans `json:"from"`
	Float32 bool  `json:"float32,omitempty"`

	// Emulates, if present, lists the earlier values that the network stands in
	// for, a span for each of its Bounds. They serve only for statistics.
	Emulates Spans `json:"emulates,omitempty"`

	Network
}

// A Network is A_L ∘ σ ∘ … ∘ σ ∘ A_0, with affine layers A and an activation σ.
type Network struct {
	Activation Activation `json:"activation,omitempty"`

	// Bounds has, for each polynomial that the network emulates, a proved bound
	// on the Euclidean distance between their components, in exact arithmetic
	// and anywhere in the ranges.
	Bounds Vector `json:"bounds,omitempty"`

	// Errors has the root mean square of each such distance at random points,
	// relative to the spread of the polynomial's components.
	Errors Vector `json:"errors,omitempty"`

	Layers []Layer `json:"layers"`
}

// A Layer is the affine map Matrix · v + Bias.
type Layer struct {
	Bias Vector `json:"bias"`
	Matrix
}

// Size counts the weights and biases that are not zero.
func (n *Network) Size() (size int) {
	count := func(values []float64) {
		for _, v := range values {
			if v != 0 {
				size++
			}
		}
	}
	for _, layer := range n.Layers {
		count(layer.Bias)
		for _, row := range layer.Rows {
			count(row.Values)
		}
	}
	return size
}

// Depth is the number of hidden layers.
func (n *Network) Depth() int { return len(n.Layers) - 1 }

// Width is the number of neurons in the widest hidden layer.
func (n *Network) Width() (width int) {
	for _, layer := range n.Layers[:n.Depth()] {
		width = max(width, len(layer.Rows))
	}
	return width
}

// mark adds the values that the first layer has weights for.
func (n *Network) mark(used map[int]bool) {
	for _, layer := range n.Layers[:min(len(n.Layers), 1)] {
		for _, row := range layer.Rows {
			for k, weight := range row.Values {
				if weight != 0 {
					used[row.Column(k)] = true
				}
			}
		}
	}
}

func init() {
	register(new(NetworkStage))
	register(&NetworkStage{Network: Network{Activation: Tanh}})
}

// kind tells a smooth network apart, so that a reader that knows no activations
// refuses it, and does not take it for a ReLU network.
func (n *NetworkStage) kind() string {
	if n.Activation != ReLU {
		return "smooth_network"
	}
	return "network"
}

func (n *NetworkStage) reads() Spans { return n.From }

func (n *NetworkStage) size() int {
	if len(n.Layers) == 0 {
		return 0
	}
	return len(n.Layers[n.Depth()].Rows)
}

func (n *NetworkStage) validate(v *validation) error {
	if len(n.Layers) == 0 {
		return errors.New("it has no layers")
	}
	if _, known := activations[n.Activation]; !known {
		return fmt.Errorf("%w: the activation %.40q", errUnknown, n.Activation)
	}
	width := n.From.Size()
	for i, layer := range n.Layers {
		if layer.Cols != width || len(layer.Bias) != len(layer.Rows) || !finite(layer.Bias...) {
			return fmt.Errorf("layer %d does not fit", i)
		}
		if err := layer.Matrix.validate(); err != nil {
			return fmt.Errorf("layer %d: %w", i, err)
		}
		width = len(layer.Rows)
	}
	if count := len(n.Emulates); len(n.Bounds) != count || len(n.Errors) != count || count > 0 && n.Emulates.Size() != width {
		return errors.New("it does not match what it emulates")
	}
	return v.exist(n.Emulates)
}

// lower gives a narrow network the coordinates shifted and scaled to about 1, so
// that float32 rounds only what varies.
func (n *NetworkStage) lower(b *lowering, v program.Value) program.Value {
	readsCoordinates := b.Coordinates != nil && slices.Equal(n.From, b.Coordinates)
	if readsCoordinates && n.Activation == ReLU {
		b.Nudge(v, n.nudges(b.coordinates))
	}
	a, shift, scale, reach := activations[n.Activation], 0.0, 1.0, b.reach(n.From)
	for i, layer := range n.Layers {
		gain := a.gain
		if i == n.Depth() {
			gain = 1
		}
		layer = layer.absorb(shift, scale, gain)
		m, bias := layer.Matrix.lowered(1, 1, n.Float32), layer.Bias
		if i == 0 && n.Float32 && readsCoordinates {
			v, bias = centre(b, v, m, bias)
		}
		v = b.Add(b.Fitted("bias", len(bias), bias...), b.Product(m, false, v))
		if i < n.Depth() {
			v, shift, scale, reach = a.f(b, v, layer.reach(reach)), a.shift, a.scale, a.reach
		}
	}
	return v
}

// nudges move a point into the ranges, in a direction that follows no kink, and
// by more than the network's rounding.
func (n *NetworkStage) nudges(coordinates []Coordinate) (nudges []program.Nudge) {
	share := 0x1p-36
	if n.Float32 {
		share = 0x1p-16
	}
	for j, c := range coordinates {
		d := c.Distribution
		from, way := d.Lo, d.Hi-d.Lo
		if c.Map.Log { // the pieces are shortest near the pole
			from = min(max(c.Map.Pole, d.Lo), d.Hi)
			way = math.Copysign(min(way, math.Abs(from-c.Map.Pole)), from-c.Map.Pole)
		}
		_, irrational := math.Modf(float64(float64(j+1) * math.Phi))
		ulps := 0x1p-46 * max(-d.Lo, d.Hi) / (d.Hi - d.Lo) // of a narrow range
		nudges = append(nudges, program.Nudge{Toward: from + float64(way*(0.25+float64(irrational/2))), Share: min(max(share, ulps), 0x1p-10)})
	}
	return nudges
}

// centre returns x shifted and scaled, rewrites m to read that, and returns its new bias.
func centre(b *lowering, x program.Value, m *program.Matrix, bias []float64) (program.Value, []float64) {
	var centres, scales []float64
	for _, c := range b.coordinates {
		d := c.Distribution
		centre := float64(d.Lo/2) + float64(d.Hi/2)
		if c.Map.Log { // the end nearest to the pole needs the most digits
			centre = math.Min(math.Max(c.Map.Pole, d.Lo), d.Hi)
		}
		centres, scales = append(centres, centre), append(scales, 2/(d.Hi-d.Lo))
	}
	bias = pad(bias, len(bias))
	for i := range m.Rows {
		r := &m.Rows[i]
		r.Values = pad(r.Values, len(r.Values))
		for k, weight := range r.Values {
			bias[i] += float64(weight * centres[r.Column(k)])
			r.Values[k] = weight / scales[r.Column(k)]
		}
	}
	n := len(b.coordinates)
	return b.Mul(b.Sub(x, b.Fitted("centre", n, centres...)), b.Fitted("scale", n, scales...)), bias
}

func (n *NetworkStage) summarise(to *Summary, describe func(Spans) string) string {
	weights := n.Size()
	to.addProduct(weights, n.Float32)
	if n.Activation == ReLU {
		to.addSize("network weights", weights)
		to.addSize("network depth", n.Depth())
		to.addSize("network width", n.Width())
	} else {
		const activation = 25 // multiplications that take as long as one
		for _, layer := range n.Layers[:n.Depth()] {
			to.Work += activation * len(layer.Rows)
		}
		to.addSize("smooth networks", 1)
		to.addSize("smooth network weights", weights)
	}
	return fmt.Sprintf("%s network with %s, depth %d and width %s", n.Activation, decimal.Count(weights, "weight"), n.Depth(), decimal.Grouped(n.Width())) +
		clause(", applied to a ", describe(n.From)) + clause(", which emulates a ", describe(n.Emulates))
}

func (n *NetworkStage) expand(t *trace) (pieces []piece) {
	first := 0
	for k, span := range n.Emulates {
		if e := t.expansion(Spans{span}); e != nil && span.Count > 0 {
			e.Emulated, e.Bound = true, n.Bounds[k]
			pieces = append(pieces, piece{first: first, count: span.Count, expansion: e})
		}
		first += span.Count
	}
	return pieces
}

func (n *NetworkStage) outline(o *outlining, own Span) Structure {
	first := 0
	for k, span := range n.Emulates {
		if own.First == first && own.Count == span.Count {
			st := *o.structure(Spans{span})
			st.Emulated, st.Bound = true, n.Bounds[k]
			return st
		}
		first += span.Count
	}
	used := map[int]bool{}
	n.mark(used)
	return o.leaf(n.Activation.String()+" network", " of "+decimal.Count(n.Size(), "weight"), n.From, used)
}
