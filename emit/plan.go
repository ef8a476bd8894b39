package emit

import (
	"math/rand/v2"
	"slices"

	"github.com/opgen/opgen/internal/program"
	"github.com/opgen/opgen/surrogate"
)

// maxUnrolled is the [program.Program.Cost] up to which single points and
// derivatives are straight-line Go: about 400 terms in 8 inputs, or 200 in 100.
// That saves a fixed 40 ns or so, since for each term the kernels are as quick.
// At twice the size the gain is a sixth, and the code too long to review.
const maxUnrolled = 900

// maxVectorised is the cost up to which batches are straight-line assembly. Beyond
// it the code no longer stays in the processor's cache, and the kernels catch up.
const maxVectorised = 7000

// A plan says which targets evaluate a surrogate.
type plan struct {
	Vectorised bool // batches are straight-line assembly
	Unrolled   bool // single points and derivatives are straight-line Go, and there are no tables

	// An unrolled matrix of derivatives is computed a row at a time if the whole
	// would be much more code.
	JacobianByRows, HessianByRows bool

	scalar *program.Program // the unrolled program, if a target prints it
	bounds []program.Bound  // on the difference of two evaluations, for each value
}

func newPlan(s *surrogate.Surrogate) (p plan) {
	whole, points := s.Program(), randomPoints(s)
	if cost := whole.Cost(); cost <= maxVectorised {
		nested := program.Nest(whole)
		if analysis := program.Analyse(nested, points); analysis.Ordinary {
			p.Vectorised, p.Unrolled, p.scalar = true, cost <= maxUnrolled && !hasFields(s), program.Unroll(nested)
			p.allow(analysis.Bounds)
		}
	}
	if !p.Unrolled {
		p.allow(program.Analyse(program.Tabulate(whole), points).Bounds)
	}
	return p
}

// allow makes room for the errors of one more target. Each of two evaluations
// may err, in opposite directions.
func (p *plan) allow(errors []program.Bound) {
	if p.bounds == nil {
		p.bounds = make([]program.Bound, len(errors))
	}
	for i, e := range errors {
		e.Absolute, e.Relative, e.Quadratic = 2*e.Absolute, 2*e.Relative, 2*e.Quadratic
		p.bounds[i] = widest(p.bounds[i], e)
	}
}

// widest returns the bound that covers some others.
func widest(bounds ...program.Bound) (w program.Bound) {
	for _, b := range bounds {
		w.Absolute, w.Relative, w.Quadratic = max(w.Absolute, b.Absolute), max(w.Relative, b.Relative), max(w.Quadratic, b.Quadratic)
		w.Estimated = w.Estimated || b.Estimated
	}
	return w
}

// hasFields reports whether the package has Encode, Core and Decode, which need tables.
func hasFields(s *surrogate.Surrogate) bool {
	return slices.ContainsFunc(s.Inputs, func(in surrogate.Input) bool { return in.Field != nil }) ||
		slices.ContainsFunc(s.Outputs, func(out surrogate.Output) bool { return out.Field != nil })
}

// randomPoints returns a few points in the ranges, the same on every platform.
func randomPoints(s *surrogate.Surrogate) [][]float64 {
	points, random, laws := make([][]float64, 8), rand.NewPCG(1, 2), s.Laws()
	for i := range points {
		x := make([]float64, len(laws))
		for j, law := range laws {
			share := float64(float64(random.Uint64()>>11) * 0x1p-53)
			x[j] = float64(law.Lo*(1-share)) + float64(law.Hi*share)
		}
		points[i] = s.Point(x)
	}
	return points
}
