package field

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/internal/space/frame"
	"github.com/opgen/opgen/surrogate"
)

const (
	// Without modes, a field keeps those that leave out at most defaultTail of
	// its variation, but no more than defaultModes.
	defaultTail  = 1e-4
	defaultModes = 1000

	negligible = 1e-14 // of the largest amplitude: such a mode is lost in rounding
	sixDigits  = 5e-6  // the relative error of a value that is saved with them
)

// An Input is a random field, mean + Σ amplitude_j·x_j·ψ_j. Its coordinates x
// are independent, and uniform on [−1, 1] or standard normal.
type Input struct {
	Domain        *surrogate.Domain
	Distributions []surrogate.Distribution // of each mode
	Importance    []float64                // each mode's amplitude over the largest

	// Truncation is the root mean square of the modes that are left out,
	// relative to that of the field about its mean.
	Truncation float64

	encoder surrogate.Encoder // with the allowance of an exact surrogate
	spread  float64
}

// NewInput expands an input that is a field.
func NewInput(s *spec.Spec, in *spec.Input) (*Input, error) {
	f := in.Field
	space := Space(&f.Field, 0)
	mean, snapshots, err := centre(s, f, space.Size())
	if err != nil {
		return nil, err
	}
	system, err := newFrame(s, &f.Field, space, 0, snapshots)
	if err != nil {
		return nil, err
	}
	if f.Modes > system.Size() && f.Covariance == nil {
		return nil, s.Errorf(&f.Modes, "modes is %d, but this basis has only %d functions", f.Modes, system.Size())
	}
	law, deviation, p := surrogate.Distribution{Kind: surrogate.Uniform, Lo: -1, Hi: 1}, 1/math.Sqrt(3), 1.0
	if f.Gaussian() {
		law, deviation, p = surrogate.Distribution{Kind: surrogate.Normal, Lo: -6, Hi: 6, B: 1}, 1, 2
	}
	amplitudes := system.Weights(f.Decay)
	floats.Scale(f.Radius, amplitudes)
	// Only in a basis does a field encode to the coordinates that it came from.
	basis, amplitudes := system.Independent(amplitudes, p)
	n := keep(amplitudes, f.Modes, basis.Size())
	kept, tail := amplitudes[:n], amplitudes[n:]
	if slices.Min(kept) < 1e-200 {
		return nil, s.Errorf(&f.Decay, "the amplitudes of input %q are too near the limits of float64; rescale it", in.Name)
	}

	result := &Input{
		Domain:        space.Domain,
		Distributions: slices.Repeat([]surrogate.Distribution{law}, n),
		Importance:    floats.DivTo(make([]float64, n), kept, slices.Repeat([]float64{slices.Max(kept)}, n)),
		Truncation:    floats.Norm(tail, 2) / floats.Norm(amplitudes, 2),
		spread:        deviation * floats.Norm(kept, 2),
		encoder: surrogate.Encoder{
			Mean: compact(mean), Weights: compact(space.Weights),
			Analysis: basis.Dual(n), Synthesis: basis.Synthesis(n),
		},
	}
	result.rescale(kept)
	lost := floats.Norm(tail, 2)
	if f.Gaussian() {
		// The norm of a Gaussian vector strays from its mean like its largest entry.
		lost += law.Hi * floats.Norm(tail, math.Inf(1))
	}
	_, upper := basis.Bounds()
	result.encoder.Allowance = upper*lost + result.roundingLoss(space, basis.Dual(n), upper)
	return result, nil
}

// centre returns a field's mean on its grid, and its snapshots less their own mean.
func centre(s *spec.Spec, f *spec.InputField, size int) (mean []float64, snapshots [][]float64, err error) {
	if snapshots, err = readFunctions(s, &f.Snapshots, size); err != nil {
		return nil, nil, err
	}
	mean = make([]float64, size)
	for i, snapshot := range snapshots {
		// A running mean is exact where the snapshots agree.
		for k, v := range snapshot {
			mean[k] += (v - mean[k]) / float64(i+1)
		}
	}
	for _, snapshot := range snapshots {
		floats.Sub(snapshot, mean)
	}
	if f.Mean != "" {
		mean, err = Sample(s, &f.Mean, &f.Field)
	}
	return mean, snapshots, err
}

// keep returns the number of modes, given those asked for and those at hand.
func keep(amplitudes []float64, asked, available int) int {
	n := min(asked, available)
	if asked == 0 {
		n = min(defaultModes, available)
		tail, most := floats.Norm(amplitudes[n:], 2), defaultTail*floats.Norm(amplitudes, 2)
		for ; n > 1 && math.Hypot(tail, amplitudes[n-1]) <= most; n-- {
			tail = math.Hypot(tail, amplitudes[n-1])
		}
	}
	for least := negligible * slices.Max(amplitudes[:n]); amplitudes[n-1] < least; {
		n--
	}
	return n
}

// compact returns one value for all, if they are equal.
func compact(values []float64) []float64 {
	if slices.Min(values) == slices.Max(values) {
		return values[:1]
	}
	return values
}

// rescale makes the encoder's coordinates the coefficients over their amplitudes.
func (in *Input) rescale(amplitudes []float64) {
	e := &in.encoder
	e.Synthesis[0] = mapStage(e.Synthesis[0], func(_, j int, v float64) float64 { return v * amplitudes[j] })
	last := &e.Analysis[len(e.Analysis)-1]
	*last = mapStage(*last, func(j, _ int, v float64) float64 { return v / amplitudes[j] })
}

// mapStage returns a copy of a stage with other entries.
func mapStage(s surrogate.Kronecker, entry func(row, column int, v float64) float64) surrogate.Kronecker {
	s.Rows = slices.Clone(s.Rows)
	for i, row := range s.Rows {
		s.Rows[i].Values = slices.Clone(row.Values)
		for k, v := range row.Values {
			s.Rows[i].Values[k] = entry(i, row.Column(k), v)
		}
	}
	return s
}

// roundingLoss bounds what the encoder loses of a field that is saved with six
// digits: the rounding itself, and what it pushes out of range at a corner.
func (in *Input) roundingLoss(space *frame.Space, dual surrogate.Linear, upper float64) float64 {
	largest := in.Reach()
	for i := range largest {
		largest[i] = sixDigits * (largest[i] + math.Abs(in.encoder.Mean[i%len(in.encoder.Mean)]))
	}
	// Rounding is as good as random, and is typically a fifth of its largest.
	random := rand.New(rand.NewPCG(1, 1))
	var pushed float64
	for range 4 {
		noise := slices.Clone(largest)
		for i := range noise {
			noise[i] *= float64(2*random.IntN(2) - 1)
		}
		pushed = max(pushed, floats.Norm(dual.Apply(noise), 2))
	}
	return space.Norm(largest) + upper*pushed
}

// Reach returns how far each value of the field can lie from its mean.
func (in *Input) Reach() []float64 {
	// No frame reaches a value from a coefficient along paths of different signs.
	var magnitudes surrogate.Linear
	for _, s := range in.encoder.Synthesis {
		magnitudes = append(magnitudes, mapStage(s, func(_, _ int, v float64) float64 { return math.Abs(v) }))
	}
	return magnitudes.Apply(slices.Repeat([]float64{in.Distributions[0].Hi}, len(in.Distributions)))
}

// Encoder returns the field's encoder for a surrogate of the given relative
// error. Its allowance covers the modes that were left out, a field's rounding
// to six digits, and that share of the field's spread.
func (in *Input) Encoder(accuracy float64) *surrogate.Encoder {
	e := in.encoder
	e.Allowance += min(accuracy, 1) * in.spread
	e.Allowance = decimal.Digits(1.05*e.Allowance, 2) // never downwards
	return &e
}

// Encode returns a field's coordinates, clamped to their ranges, and whether
// the encoder of every surrogate accepts the field.
func (in *Input) Encode(a []float64) (x []float64, accepted bool) {
	e := in.Encoder(0)
	x = e.Analysis.Apply(floats.SubTo(make([]float64, len(a)), a, e.Field(nil)))
	for j, d := range in.Distributions {
		x[j] = min(max(x[j], d.Lo), d.Hi)
	}
	var lost float64
	for i, v := range e.Field(x) {
		lost += e.Weights[i%len(e.Weights)] * (a[i] - v) * (a[i] - v)
	}
	return x, math.Sqrt(lost) <= e.Allowance
}
