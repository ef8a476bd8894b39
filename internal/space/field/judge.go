package field

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/internal/space/frame"
	"github.com/opgen/opgen/surrogate"
)

// A judge compares decoders with an exact one, on a few random sets of
// components with the means and covariances that a polynomial gives them.
type judge struct {
	space      *frame.Space
	allowance  float64
	sizes      []float64 // the root mean square of each component
	components [][]float64
	exact      [][]float64
}

func newJudge(space *frame.Space, exact surrogate.Decoder, p surrogate.Polynomial, allowance float64) *judge {
	const trials = 16
	rank := p.Rank()
	j := &judge{space: space, allowance: allowance, sizes: make([]float64, rank)}
	for _, t := range p.Terms {
		for k, c := range t.Coefficients {
			j.sizes[k] = math.Hypot(j.sizes[k], c)
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range trials {
		z := make([]float64, rank)
		for _, t := range p.Terms {
			sign := 1.0
			if len(t.Index) > 0 && random.IntN(2) == 0 {
				sign = -1
			}
			floats.AddScaled(z[:len(t.Coefficients)], sign, t.Coefficients)
		}
		j.components, j.exact = append(j.components, z), append(j.exact, j.decode(exact, z))
	}
	return j
}

func (j *judge) decode(d surrogate.Decoder, z []float64) []float64 {
	return (&surrogate.Expansion{Count: j.space.Size(), Decoder: d}).Decode(z)
}

// accepts reports whether a decoder's root mean square error is within a share
// of the allowance.
func (j *judge) accepts(d surrogate.Decoder, share float64) bool {
	var total float64
	for i, z := range j.components {
		u := j.decode(d, z)
		total = math.Hypot(total, j.space.Norm(floats.SubTo(u, u, j.exact[i])))
		if !(total <= share*j.allowance*math.Sqrt(float64(len(j.components)))) {
			return false
		}
	}
	return true
}

// shorten rounds a decoder's numbers as far as the allowance permits.
func (j *judge) shorten(d surrogate.Decoder) surrogate.Decoder {
	scale := j.space.Norm(j.exact[0]) + floats.Norm(j.sizes, 2)
	for step := j.allowance; step > 1e-15*scale; step /= 3 {
		short := surrogate.Decoder{Offset: rounded(d.Offset, step)}
		for k, mode := range d.Modes {
			short.Modes = append(short.Modes, rounded(mode, step/j.sizes[k]))
		}
		digits := max(int(math.Ceil(math.Log10(scale/step))), 2)
		for _, s := range d.Synthesis {
			short.Synthesis = append(short.Synthesis, mapStage(s, func(_, _ int, v float64) float64 { return decimal.Digits(v, digits) }))
		}
		if j.accepts(short, 1) {
			return short
		}
	}
	return d
}

// rounded returns values as multiples of the power of ten at or below step.
func rounded(values []float64, step float64) (short []float64) {
	for _, v := range values {
		short = append(short, decimal.Within(v, step))
	}
	return short
}
