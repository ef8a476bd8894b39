package runtime

// An Output turns the Rank slots v that start at Slot into the Size values
// that start at Position in a result. Its components are
//
//	z_j = Link(Shift[j] + Scale · v_j)
//
// and its values are Synthesis(Offset + z) or, if it has Modes,
//
//	Synthesis(Offset + Gain · Σ_j v_j · Modes[j])
//
// where Offset and Gain account for Shift and Scale. Those two keep the slots
// of a float32 program near 1. A missing part changes nothing.
type Output[F Float] struct {
	Position, Size int
	Slot, Rank     int
	Width          int // the length of Offset and of each mode
	Scale, Gain    float64
	Shift, Offset  []float64
	Modes          []F // in rows
	Link           Linker
	Synthesis      Transform

	stride            int // between the results of two points
	cpu               *kernels[F]
	modes, transposed packed[F]
}

// A Linker is a function applied to each component of an output.
type Linker interface {
	at(v float64) float64
	slope(v float64) float64
	apply(k *linkKernels, v *[lanes]float64)
}

// A Transform is a linear map between fields.
type Transform interface {
	prepare()

	// chunk is the number of points that it should be given at a time.
	chunk() int

	// apply maps count vectors that lie end to end in src, which comes from a
	// buffer, to those that start every stride values in dst.
	apply(s *scratch, dst []float64, stride int, src []float64, count int)

	// adjoint applies the transpose to one vector. It needs reverse first.
	adjoint(s *scratch, dst, src []float64)
	reverse()
}

func (o *Output[F]) prepare(k *kernels[F], stride int) {
	o.cpu, o.stride = k, stride
	if o.Modes != nil {
		o.modes.pack(k, o.Modes, o.Rank, o.Width, o.Width, 1)
	}
	if o.Synthesis != nil {
		o.Synthesis.prepare()
	}
}

// write fills the output's part of count rows of out. Slot j of point i is
// v[j·step + i].
func (o *Output[F]) write(s *scratch, out []float64, v []F, step, count int) {
	stride := o.stride
	out, v = out[o.Position:], v[o.Slot*step:]
	if o.Synthesis == nil {
		o.combine(s, out, stride, v, step, count)
		return
	}
	chunk := o.Synthesis.chunk()
	all := s.field.take(count * o.Width)
	o.combine(s, all, o.Width, v, step, count)
	for i := 0; i < count; i += chunk {
		o.Synthesis.apply(s, out[i*stride:], stride, all[i*o.Width:], min(chunk, count-i))
	}
}

// combine writes the argument of the synthesis for count points.
func (o *Output[F]) combine(s *scratch, dst []float64, stride int, v []F, step, count int) {
	if o.Modes != nil {
		o.modes.multiply(dst, stride, o.Offset, o.Gain, v, 1, step, count)
		return
	}
	if step == 1 {
		for j := range o.Rank {
			dst[j] = o.component(j, v[j]) + entry(o.Offset, j)
		}
	} else {
		// A whole block of a lone value needs no copying.
		direct := stride == 1 && count == lanes && o.Offset == nil
		z := (*[lanes]float64)(s.columns.take(lanes))
		if direct {
			z = (*[lanes]float64)(dst)
		}
		for j := range o.Rank {
			o.cpu.widen(z, rowAt(v, j), entry(o.Shift, j), o.Scale)
			if o.Link != nil {
				o.Link.apply(&o.cpu.links, z)
			}
			if direct {
				return
			}
			offset := entry(o.Offset, j)
			for i, value := range z[:count] {
				dst[i*stride+j] = value + offset
			}
		}
	}
	if o.Rank < o.Width {
		for i := range count {
			rest := dst[i*stride:][o.Rank:o.Width]
			if o.Offset == nil {
				clear(rest)
			} else {
				copy(rest, o.Offset[o.Rank:])
			}
		}
	}
}

// component returns z_j for the slot value v.
func (o *Output[F]) component(j int, v F) float64 {
	z := entry(o.Shift, j) + o.Scale*float64(v)
	if o.Link != nil {
		return o.Link.at(z)
	}
	return z
}

// entry returns an entry of a vector that is zero if it is missing.
func entry(v []float64, i int) float64 {
	if i < len(v) {
		return v[i]
	}
	return 0
}

func (o *Output[F]) reverse() {
	if o.Modes != nil {
		o.transposed.pack(o.cpu, o.Modes, o.Width, o.Rank, 1, o.Width)
	}
	if o.Synthesis != nil {
		o.Synthesis.reverse()
	}
}

// slope returns the derivative of component j by its slot.
func (o *Output[F]) slope(j int, v []F) float64 {
	if o.Link == nil {
		return o.Scale
	}
	return o.Scale * o.Link.slope(entry(o.Shift, j)+o.Scale*float64(v[o.Slot+j]))
}

// pushForward writes the derivatives of the output's values by the coordinates
// to byX, given those of its slots by each y, and each dy/dx.
func (o *Output[F]) pushForward(w *workspace[F], byX []float64, byY []F, slopes []float64) {
	n := len(slopes)
	if o.Modes == nil && o.Synthesis == nil {
		for j := range o.Rank {
			scaleBy(byX[j*n:], o.slope(j, w.single), slopes, byY[j*n:])
		}
		clear(byX[o.Rank*n:])
		return
	}
	// The decoder is linear, and takes each coordinate's derivatives as a point.
	chunk := lanes
	if o.Synthesis != nil {
		chunk = o.Synthesis.chunk()
	}
	for first := 0; first < n; first += chunk {
		count := min(chunk, n-first)
		both := w.scratch.field.take(count * (o.Width + o.Size))
		values := both[:count*o.Width]
		if o.Modes != nil {
			o.modes.multiply(values, o.Width, nil, o.Gain, byY[first:], 1, n, count)
		} else {
			clear(values)
			for i := range count {
				for j := range o.Rank {
					values[i*o.Width+j] = o.Scale * float64(byY[j*n+first+i])
				}
			}
		}
		if o.Synthesis != nil {
			o.Synthesis.apply(&w.scratch, both[len(values):], o.Size, values, count)
			values = both[len(values):]
		}
		for j := range o.Size {
			row := byX[j*n+first:][:count]
			for i, slope := range slopes[first:][:count] {
				row[i] = slope * values[i*o.Size+j]
			}
		}
	}
}

// pullBack writes the derivatives of Σ_i weights[i] · out[i] by the output's
// slots to seeds.
func (o *Output[F]) pullBack(w *workspace[F], seeds, weights []float64) {
	if o.Synthesis != nil {
		both := w.scratch.field.take(o.Size + o.Width)
		copy(both, weights)
		weights = both[o.Size:]
		o.Synthesis.adjoint(&w.scratch, weights, both[:o.Size])
	}
	if o.Modes == nil {
		for j := range seeds {
			seeds[j] = weights[j] * o.slope(j, w.single)
		}
		return
	}
	scaled, scale := w.tangents.take(o.Width), largest(weights)
	divide(scaled, weights, scale)
	o.transposed.multiply(seeds, o.Rank, nil, o.Gain*scale, scaled, o.Width, 1, 1)
}
