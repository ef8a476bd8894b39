package surrogate

import (
	"errors"
	"slices"

	"github.com/opgen/opgen/internal/program"
)

// A FrontStage is a step or a pulse, which lies where its Level g is 0. From g and
// its Amplitudes, which have one size, it gives entry by entry
//
//	t·(a₁ + (1 − t)·(a₂ + a₃·v + a₄·v² + …)),  where t = 1/(1 + exp(−g)) and v = 2t − 1.
type FrontStage struct {
	Level      Spans   `json:"level"`
	Amplitudes []Spans `json:"amplitudes"`
}

func init() { register(new(FrontStage)) }

func (*FrontStage) kind() string   { return "front" }
func (f *FrontStage) reads() Spans { return slices.Concat(f.Level, slices.Concat(f.Amplitudes...)) }
func (f *FrontStage) size() int    { return f.Level.Size() }

func (f *FrontStage) validate(*validation) error {
	n := f.size()
	if n == 0 || len(f.Amplitudes) == 0 || slices.ContainsFunc(f.Amplitudes, func(a Spans) bool { return a.Size() != n }) {
		return errors.New("it needs a level and amplitudes of one size")
	}
	if n > maxLength/(1+len(f.Amplitudes)) {
		return errors.New("it reads too many values")
	}
	return nil
}

func (f *FrontStage) lower(b *lowering, _ program.Value) program.Value {
	all := func(value float64) program.Value { return b.Literal(value, f.size()) }
	g := b.Clamp(b.read(f.Level), all(-saturation), all(saturation))
	t := b.Apply(program.Div, all(1), b.Add(all(1), b.Apply(program.Exp, b.Negative(g))))
	rest, shape := b.Sub(all(1), t), all(0)
	for _, a := range slices.Backward(f.Amplitudes[1:]) {
		shape = b.Add(b.Mul(shape, b.Sub(t, rest)), b.read(a))
	}
	return b.Mul(t, b.Add(b.read(f.Amplitudes[0]), b.Mul(rest, shape)))
}

const movingFront = "moving front"

func (f *FrontStage) summarise(to *Summary, _ func(Spans) string) string {
	to.Work += f.size() * (exponentialWork + len(f.Amplitudes))
	to.addSize("fronts", 1)
	return movingFront
}

func (f *FrontStage) outline(o *outlining, _ Span) Structure {
	return Structure{Noun: movingFront, Inputs: o.structure(f.reads()).Inputs}
}
