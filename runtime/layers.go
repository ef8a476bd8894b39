package runtime

import (
	"math"
	"sync"
)

// NarrowLayers runs sparse products in float32 from the first to the last. Each
// but the last has a ReLU, and is all that the next reads; nothing else reads it.
// If values might leave the range of float32, they run as they are.
type NarrowLayers struct {
	Layers []*Sparse

	layers  []banded[float32] // nil if they cannot be used
	widest  int               // in whole panels
	gain    float64           // of the last, whose bias and ReLU stay in float64
	bias    []float64
	rounder rounder
	widen   widener
	wide    sync.Once // prepares Layers
}

func (s *NarrowLayers) prepare() {
	const least, most = 0x1p-60, 0x1p85 // with the rounder's room, within float32
	first := s.Layers[0]
	s.rounder, s.widen = newRounder(nil, len(first.From)), widenKernel.best()
	for j, slot := range first.From {
		if runs := s.rounder.runs; j > 0 && slot == first.From[j-1]+1 {
			runs[len(runs)-1]++
		} else {
			s.rounder.runs = append(runs, int32(j), slot, 1)
		}
	}
	// These bound each layer's values if the arguments are at most 1.
	bounds := repeated([]float64{1}, len(first.From))
	s.layers, s.gain = make([]banded[float32], len(s.Layers)), 1
	for i, layer := range s.Layers {
		m := layer.Matrix.oriented(layer.Transposed, layer.Order)
		bias, norms, next := repeated(layer.Bias, len(m.Counts)), make([]float64, len(m.Counts)), make([]float64, len(m.Counts))
		hidden := i < len(s.Layers)-1
		if !hidden {
			s.bias, bias, s.gain = bias, make([]float64, len(bias)), 0x1p-1022
			m.each(func(_, _ int, v float64) { s.gain = max(s.gain, math.Abs(v)) })
			_, exponent := math.Frexp(s.gain)
			s.gain = math.Ldexp(1, exponent-1)
		}
		m.each(func(row, column int, v float64) {
			term := v / s.gain * bounds[column]
			if norms[row] += math.Abs(term); term > 0 || i == 0 {
				next[row] += math.Abs(term)
			}
		})
		for row, b := range bias {
			if norm := norms[row] + math.Abs(b); norm != 0 && !(least <= norm && norm <= most) {
				s.layers = nil
				return
			}
			next[row] += max(b, 0)
		}
		l := &s.layers[i]
		l.sparse, l.panel, l.panelPoint = sparse32Kernel.best(), panel32Kernel.best(), panelPoint32Kernel.best()
		l.prepare(Matrix[float32]{m.Cols, m.Counts, m.Starts, m.Columns, singles(m.Values, s.gain)}, singles(bias, 1), hidden)
		bounds, s.widest = next, max(s.widest, roundUp(len(bias), PanelRows))
	}
}

// singles returns values as multiples of a unit.
func singles(values []float64, unit float64) []float32 {
	rounded := make([]float32, len(values))
	for i, v := range values {
		rounded[i] = float32(v / unit)
	}
	return rounded
}

// narrowly tries to apply the layers to the step's points, if they are one or in lanes.
func (s *NarrowLayers) narrowly(c *call) bool {
	last := s.Layers[len(s.Layers)-1]
	from := &c.areas[last.To.Area]
	if s.layers == nil || c.count > 1 && !from.lanes {
		return false
	}
	x, unit, ok := s.rounder.round(c.w, from, c.point, c.count)
	if !ok || unit != 1 {
		return false
	}
	half := s.widest * from.step()
	both := c.w.sums.take(2 * half)
	for i := range s.layers {
		y := both[i%2*half:]
		if from.lanes {
			s.layers[i].block(y, x)
		} else {
			s.layers[i].point(y, x)
		}
		x = y
	}
	dst := c.at(last.To, 0)[:len(s.bias)*from.step()]
	if s.widen.apply(dst, from.lanes, x, s.bias, s.gain); last.ReLU {
		for i, v := range dst {
			dst[i] = rectify(v)
		}
	}
	return true
}

func (s *NarrowLayers) prepareWide() {
	for _, layer := range s.Layers {
		layer.prepare()
	}
}

func (s *NarrowLayers) points(c *call) bool {
	if !s.narrowly(c) {
		s.wide.Do(s.prepareWide)
		for _, layer := range s.Layers {
			layer.points(c)
		}
	}
	return true
}

func (s *NarrowLayers) block(c *call) bool {
	if !s.narrowly(c) {
		s.wide.Do(s.prepareWide)
		for _, layer := range s.Layers {
			layer.block(c)
		}
	}
	return true
}
