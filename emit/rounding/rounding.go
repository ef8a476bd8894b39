// Package rounding bounds how far floating-point evaluations of a surrogate
// can differ, whatever the order of their sums and with or without fused
// multiply-adds.
//
// The analysis is of first order, and counts a sum of n numbers as 2 + 2√n
// roundings, since theirs have random signs. Every product that is added to
// something here is wrapped in float64(), so all platforms get the same figures.
package rounding

import (
	"math"
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// unit is the relative error of one rounding in float64.
const unit = 0x1p-53

// A Bound says that two evaluations of a value v differ by at most
// Absolute + Relative·|v|.
type Bound struct{ Absolute, Relative float64 }

// An amount is a vector, known by bounds on its entries and on their errors.
type amount struct{ size, err []float64 }

func newAmount(n int) amount { return amount{make([]float64, n), make([]float64, n)} }

// Sum returns the number of roundings that a sum of n products counts for.
func Sum(n int) float64 { return 2 + float64(2*math.Sqrt(float64(n))) }

// Bounds returns a bound for each output. Extra is, for each, a further
// absolute error in its values before any link.
func Bounds(s *surrogate.Surrogate, extra []float64) []Bound {
	u := unit
	if s.Precision == surrogate.Float32 {
		u = 0x1p-24
	}
	inputErrors := encoderErrors(s)
	var components []amount
	if s.Network != nil {
		components = network(s, u, inputErrors)
	} else {
		components = polynomials(s, u, inputErrors)
	}
	bounds := make([]Bound, len(s.Outputs))
	for i := range s.Outputs {
		out := &s.Outputs[i]
		// Each of two evaluations may err, in opposite directions.
		err := 2 * (slices.Max(decode(out, components[i], u).err) + extra[i])
		switch {
		case s.Network != nil || out.Link.Kind == "":
			bounds[i].Absolute = err
		case out.Link.Kind == surrogate.Exponential:
			bounds[i].Relative = float64(err) + 16*unit
		default:
			bounds[i].Relative = err/out.Link.Lo + 16*unit
		}
	}
	return bounds
}

// encoderErrors returns the error with which each coordinate x is known.
func encoderErrors(s *surrogate.Surrogate) (errs []float64) {
	for i := range s.Inputs {
		in := &s.Inputs[i]
		x := newAmount(len(in.Coordinates))
		if e := in.Encoder; e != nil {
			for j, c := range in.Coordinates {
				x.size[j] = max(-c.Distribution.Lo, c.Distribution.Hi)
			}
			field := apply(e.Synthesis, x)
			clear(field.err)
			x = apply(e.Analysis, field)
		}
		errs = append(errs, x.err...)
	}
	return errs
}

// Peaks returns the largest |p_k| on a grid over [−1, 1], for k up to a degree.
func Peaks(b surrogate.Basis, degree int) []float64 {
	const steps = 16 // orthogonal polynomials peak at or near the ends
	peaks := make([]float64, degree+1)
	peaks[0] = 1
	for i := -steps; i <= steps; i++ {
		y, p, behind := float64(float64(i)/steps), 1.0, 0.0
		for k := range degree {
			alpha, beta := b.Recurrence(k)
			p, behind = (float64((y-alpha)*p)-behind)/beta, float64(beta*p)
			peaks[k+1] = max(peaks[k+1], math.Abs(p))
		}
	}
	return peaks
}

// polynomials bounds the components of each output. By Markov's inequality an
// error δ in y, or in a step of the recurrence, moves p_k by at most k²·δ·max|p_k|.
func polynomials(s *surrogate.Surrogate, u float64, inputErrors []float64) []amount {
	coordinates := s.Coordinates()
	peaks, deltas := make([][]float64, len(coordinates)), make([]float64, len(coordinates))
	for j, c := range coordinates {
		scale := math.Abs(c.Map.Scale)
		deltas[j] = float64(3*u) + float64(scale*inputErrors[j])
		if c.Map.Log {
			deltas[j] += float64(4 * unit * (1 + float64(scale*(1+math.Abs(c.Map.Centre)))))
		}
	}
	components := make([]amount, len(s.Outputs))
	for i := range s.Outputs {
		out := &s.Outputs[i]
		z := newAmount(out.Rank())
		for _, t := range out.Terms {
			size, relative := 1.0, float64(u*Sum(len(out.Terms)))
			for _, f := range t.Index {
				j, k := f.Coordinate, int(f.Degree)
				if k >= len(peaks[j]) {
					peaks[j] = Peaks(coordinates[j].Basis, k)
				}
				size *= peaks[j][k]
				relative += float64(float64(k*k) * deltas[j])
			}
			for j, c := range t.Coefficients {
				term := float64(size * math.Abs(c))
				z.size[j] += term
				z.err[j] += float64(relative * term)
			}
		}
		components[i] = z
	}
	return components
}

// decode bounds an output's values from its components.
func decode(out *surrogate.Output, z amount, u float64) amount {
	width := out.Size()
	if len(out.Synthesis) > 0 {
		width = out.Synthesis[0].In()
	}
	v := newAmount(width)
	if out.Modes == nil {
		copy(v.size, z.size)
		copy(v.err, z.err)
	}
	for j, mode := range out.Modes {
		err := z.err[j] + float64(u*Sum(len(out.Modes))*z.size[j])
		for i, weight := range mode {
			v.size[i] += float64(math.Abs(weight) * z.size[j])
			v.err[i] += float64(math.Abs(weight) * err)
		}
	}
	for i, offset := range out.Offset {
		v.size[i] += math.Abs(offset)
		v.err[i] += float64(unit * Sum(len(out.Modes)) * v.size[i])
	}
	return apply(out.Synthesis, v)
}

// apply bounds a linear map's result, which is computed in float64.
func apply(l surrogate.Linear, v amount) amount {
	for _, s := range l {
		longest := 0
		s.Rows = slices.Clone(s.Rows)
		for i, row := range s.Rows {
			longest = max(longest, len(row.Values))
			s.Rows[i].Values = make([]float64, len(row.Values))
			for k, weight := range row.Values {
				s.Rows[i].Values[k] = math.Abs(weight)
			}
		}
		absolute := surrogate.Linear{s}
		v = amount{absolute.Apply(v.size), absolute.Apply(v.err)}
		for i, size := range v.size {
			v.err[i] += float64(unit * Sum(longest) * size)
		}
	}
	return v
}
