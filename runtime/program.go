package runtime

import "sync"

// Float is the type of a program's tables and arithmetic.
type Float interface{ float32 | float64 }

// lanes is the number of points in a block.
const lanes = 32

// A Program is a surrogate lowered to tables. Slot 0 holds 1. From slot
// GroupSize on come the coordinates' polynomials, by group and then by degree,
// and the steps fill the rest.
//
// Its methods are safe for concurrent use and do not allocate once warm. Their
// arguments must not overlap.
type Program[F Float] struct {
	NumInputs, NumOutputs, NumSlots int

	Labels      []Label    // name the inputs in errors; optional
	Encoders    []Encoding // one for each input field
	Coordinates []Coordinate
	Recurrences []F // triples α, β, γ: p_{k+1} = (α·y + β)·p_k + γ·p_{k−1}
	Steps       []Step[F]
	Outputs     []Output[F]

	once, reverseOnce sync.Once
	cpu               *kernels[F]
	fewest            int // points that pay for a block
	components        int // the sum of the outputs' ranks
	expansion         expansion[F]
	scales            []float64 // of each coordinate, for derivatives
	logs              []int     // the coordinates that have Log, likewise
	pool              sync.Pool
}

// A Step computes some slots v from earlier ones.
type Step[F Float] interface {
	prepare(k *kernels[F])
	point(w *workspace[F], v []F)
	block(w *workspace[F], v []F)

	// adjoint adds to the derivatives dv of some function by the earlier slots
	// what it owes to this step's, at the last point. It needs reverse first.
	adjoint(w *workspace[F], v, dv []F)
	reverse(k *kernels[F])
}

// An Encoding turns a field among the inputs into its coordinates.
type Encoding interface {
	prepare()

	// encode fills the field's part of count rows of x from the rows of in.
	encode(s *scratch, x, in []float64, count int, all []Coordinate) *RangeError

	// adjoint fills the field's part of gradient from the derivatives by the
	// coordinates x. It needs reverse first.
	adjoint(s *scratch, gradient, byX, x []float64, all []Coordinate)
	reverse()
}

// A workspace is the memory of one call.
type workspace[F Float] struct {
	scratch      scratch
	single, rows []F       // the slots of a point and of a block
	hidden       buffer[F] // a network's neurons

	adjoints, tangents, byRow, sums            buffer[F]
	coordinates, byCoordinate, values, weights buffer[float64]
}

// scratch is the part of a workspace for code that does not know the precision.
type scratch struct {
	columns, field buffer[float64]
	stages         [2]buffer[float64]
}

func (p *Program[F]) prepare() {
	if p.cpu = chooseKernels[F](); nearPole(p.Coordinates) {
		p.cpu = portableKernels[F]()
	}
	p.expansion.prepare(p.Coordinates, p.Recurrences)
	for _, e := range p.Encoders {
		e.prepare()
	}
	for _, s := range p.Steps {
		s.prepare(p.cpu)
	}
	for i := range p.Outputs {
		p.Outputs[i].prepare(p.cpu, p.NumOutputs)
		p.components += p.Outputs[i].Rank
	}
	// A small program spends most of a point's time on calls, which a block shares.
	if p.fewest = p.cpu.fewest; p.NumSlots < 256 && len(p.Coordinates) <= 16 && p.components <= 4 {
		p.fewest /= 2
	}
}

// acquire returns a workspace, which the caller puts back in the pool.
func (p *Program[F]) acquire() *workspace[F] {
	if w, ok := p.pool.Get().(*workspace[F]); ok {
		return w
	}
	p.once.Do(p.prepare)
	w := &workspace[F]{single: aligned[F](p.NumSlots)}
	w.single[0] = 1
	return w
}

// Eval writes the outputs at the point in to out.
func (p *Program[F]) Eval(out, in []float64) error {
	if len(in) != p.NumInputs || len(out) != p.NumOutputs {
		return lengthError(len(out), len(in), p.NumOutputs, p.NumInputs)
	}
	w := p.acquire()
	err := p.eval(w, borrow(out), borrow(in))
	p.pool.Put(w)
	if err != nil {
		return err
	}
	return nil
}

func (p *Program[F]) eval(w *workspace[F], out, in []float64) *RangeError {
	if _, err := p.forward(w, in); err != nil {
		return err
	}
	for i := range p.Outputs {
		p.Outputs[i].write(&w.scratch, out, w.single, 1, 1)
	}
	return nil
}

// EvalBatch does what Eval does for each row of in and out. After an error,
// the contents of out are unspecified.
func (p *Program[F]) EvalBatch(out, in []float64) error {
	if len(in) == p.NumInputs && len(out) == p.NumOutputs {
		return p.Eval(out, in)
	}
	n := len(in) / p.NumInputs
	if len(in) != n*p.NumInputs || int64(len(out)) != int64(n)*int64(p.NumOutputs) {
		return batchLengthError(len(out), len(in), p.NumOutputs, p.NumInputs)
	}
	return p.evalBatch(borrow(out), borrow(in), n)
}

func (p *Program[F]) evalBatch(out, in []float64, n int) error {
	w := p.acquire()
	defer p.pool.Put(w)
	for first := 0; first < n; first += lanes {
		end := min(first+lanes, n)
		x, err := p.encode(w, in[first*p.NumInputs:end*p.NumInputs], end-first)
		if err == nil && p.evalBlock(w, out[first*p.NumOutputs:end*p.NumOutputs], x, end-first) {
			continue
		}
		// The rows go singly, to find the first that is out of range.
		for row := first; row < end; row++ {
			if err := p.eval(w, out[row*p.NumOutputs:][:p.NumOutputs], in[row*p.NumInputs:][:p.NumInputs]); err != nil {
				err.Row = row
				return err
			}
		}
	}
	return nil
}

// encode returns the coordinates of count points, if their fields are in range.
func (p *Program[F]) encode(w *workspace[F], in []float64, count int) ([]float64, *RangeError) {
	if p.Encoders == nil {
		return in, nil
	}
	n := len(p.Coordinates)
	x := w.coordinates.take(count * n)
	for i := range count {
		for j := range p.Coordinates {
			x[i*n+j] = in[i*p.NumInputs+p.Coordinates[j].Position]
		}
	}
	for _, e := range p.Encoders {
		if err := e.encode(&w.scratch, x, in, count, p.Coordinates); err != nil {
			return nil, err.named(p.Labels)
		}
	}
	return x, nil
}

// forward fills the slots for one point, and returns its coordinates.
func (p *Program[F]) forward(w *workspace[F], in []float64) ([]float64, *RangeError) {
	x, err := p.encode(w, in, 1)
	if err == nil && !p.core(w, x) {
		err = p.check(x)
	}
	return x, err
}

// core fills the slots from one point's coordinates, if they are in range.
func (p *Program[F]) core(w *workspace[F], x []float64) bool {
	if !p.cpu.expandPoint(w.single, x, &p.expansion) {
		return false
	}
	for _, s := range p.Steps {
		s.point(w, w.single)
	}
	return true
}

// evalBlock evaluates up to a block of points from their coordinates, and
// reports whether all were in range.
func (p *Program[F]) evalBlock(w *workspace[F], out, x []float64, count int) bool {
	if w.rows == nil {
		w.rows = aligned[F](p.NumSlots * lanes)
		for i := range lanes {
			w.rows[i] = 1
		}
	}
	if count < p.fewest {
		return p.evalFew(w, out, x, count)
	}
	if !p.expandBlock(w, x, count) {
		return false
	}
	for _, s := range p.Steps {
		s.block(w, w.rows)
	}
	for i := range p.Outputs {
		p.Outputs[i].write(&w.scratch, out, w.rows, lanes, count)
	}
	return true
}

// evalFew evaluates points that are too few to pay for a block. They pass
// through the core singly, but share one pass over each decoder's modes.
func (p *Program[F]) evalFew(w *workspace[F], out, x []float64, count int) bool {
	n := len(p.Coordinates)
	for i := range count {
		if !p.core(w, x[i*n:][:n]) {
			return false
		}
		for j := range p.Outputs {
			o := &p.Outputs[j]
			if o.Modes == nil {
				o.write(&w.scratch, out[i*p.NumOutputs:][:p.NumOutputs], w.single, 1, 1)
				continue
			}
			for slot := o.Slot; slot < o.Slot+o.Rank; slot++ {
				w.rows[slot*lanes+i] = w.single[slot]
			}
		}
	}
	for j := range p.Outputs {
		if o := &p.Outputs[j]; o.Modes != nil {
			o.write(&w.scratch, out, w.rows, lanes, count)
		}
	}
	return true
}
