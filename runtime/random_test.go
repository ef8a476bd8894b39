package runtime_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/opgen/opgen/internal/program"
	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/internal/target/tables"
)

// A drawing is a random program under construction, whose values stay of order 1.
type drawing struct {
	*rand.Rand
	program.Builder
	values []program.Value
	narrow bool
}

func (d *drawing) numbers(n int, scale float64) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = scale * (2*d.Float64() - 1)
	}
	return v
}

func (d *drawing) size() int { return 1 + d.IntN([]int{3, 12, 80}[d.IntN(3)]) }

func (d *drawing) indices(n, below int) []int32 {
	indices := make([]int32, n)
	for i := range indices {
		indices[i] = int32(d.IntN(below))
	}
	return indices
}

// any returns an earlier value, most often a recent one.
func (d *drawing) any() program.Value {
	return d.values[max(d.IntN(len(d.values)), d.IntN(len(d.values)), d.IntN(len(d.values)))]
}

// sized returns a constant, or n entries of an earlier value.
func (d *drawing) sized(n int) program.Value {
	switch v := d.any(); {
	case d.IntN(5) == 0:
		return d.Fitted("c", n, d.numbers([]int{1, n}[d.IntN(2)], 1)...)
	case d.Size(v) >= n && d.IntN(4) > 0:
		return d.Slice(v, d.IntN(d.Size(v)-n+1), n)
	case d.IntN(2) == 0:
		return d.Resize(v, n)
	default:
		return d.Gather(v, d.indices(n, d.Size(v)))
	}
}

func (d *drawing) product() program.Value {
	m := &program.Matrix{Outer: 1, Cols: d.size(), Inner: 1, Rows: make([]program.Row, d.size()), Narrow: d.narrow}
	if d.IntN(3) == 0 {
		m.Outer, m.Cols, m.Inner, m.Rows = 1+d.IntN(3), 1+d.IntN(9), 1+d.IntN(3)*d.IntN(9), make([]program.Row, 1+d.IntN(9))
	}
	shape, shared := d.IntN(3), d.indices(m.Cols, m.Cols)
	for i := range m.Rows {
		n := m.Cols - d.IntN(m.Cols+1)/2
		if shape == 1 {
			m.Rows[i].Columns = shared[:n]
		} else if shape == 2 {
			n = d.IntN(3)
			m.Rows[i].Columns = d.indices(n, m.Cols)
		}
		m.Rows[i].Values = d.numbers(n, 1/math.Sqrt(float64(n+1)))
	}
	transposed, n := d.IntN(3) == 0, m.Cols
	if transposed {
		n = len(m.Rows)
	}
	v := d.Product(m, transposed, d.sized(m.Outer*n*m.Inner))
	if d.IntN(2) == 0 {
		v = d.Add(v, d.Fitted("bias", d.Size(v), d.numbers(d.Size(v), 1)...))
	}
	if d.IntN(3) == 0 {
		v = d.Apply(program.Max, v, d.Literal(0, d.Size(v)))
	}
	return v
}

func (d *drawing) operation() program.Value {
	x := d.any()
	n := d.Size(x)
	positive := func() program.Value { return d.Add(d.Mul(x, x), d.Literal(1, n)) }
	switch d.IntN(12) {
	case 0:
		return d.Apply([]program.Kind{program.Log, program.Sqrt}[d.IntN(2)], positive())
	case 1:
		return d.Apply(program.Exp, d.Negative(positive()))
	case 2:
		return d.Apply(program.Div, d.sized(n), positive())
	case 3:
		return d.Apply(program.Select, x, d.Fitted("edge", n, d.Float64()), d.sized(n), d.sized(n))
	case 4:
		return d.Concat(x, d.any())
	case 5:
		size := 1 + n/2 + d.IntN(n)
		return d.Scatter(x, d.indices(n, size), size)
	case 6:
		bases := make([]program.Recurrence, n)
		for j := range bases {
			for range d.IntN(4) + 1 - min(j, 1) {
				r := d.numbers(3, 0.7)
				bases[j] = append(bases[j], program.Step{Alpha: r[0], Beta: r[1], Gamma: r[2]})
			}
		}
		return d.Basis(bases, d.IntN(3)/2, x)
	case 7, 8, 9:
		return d.product()
	}
	return d.Apply([]program.Kind{program.Add, program.Sub, program.Mul, program.Min, program.Max}[d.IntN(5)], x, d.sized(n))
}

// randomProgram draws any operations but Series, and checks its inputs against [−1, 1].
func randomProgram(seed uint64) (p *program.Program, narrow bool) {
	d := drawing{Rand: rand.New(rand.NewPCG(seed, 4)), narrow: seed%4 == 0}
	in := d.Argument("in", d.size())
	ranges := make([]program.Range, d.Size(in))
	for j := range ranges {
		ranges[j] = program.Range{Min: -1, Max: 1, Lo: -1, Hi: 1, Input: j}
	}
	d.values = append(d.values, d.Check(in, ranges))
	for range 1 + d.IntN(16) {
		if v := d.operation(); d.Size(v) < 300 {
			d.values = append(d.values, v)
		}
	}
	return d.Program(d.Concat(d.values[len(d.values)-1], d.sized(d.size()))), d.narrow
}

// agreesWithRun compares each method of a program's machine with the program, at 45 points.
func agreesWithRun(t *testing.T, p *program.Program, points []float64, tolerance float64, seed uint64) {
	t.Helper()
	run := func(p *program.Program, arguments ...[]float64) []float64 {
		result, err := p.Run(arguments...)
		must(t, err)
		return result
	}
	inputs, outputs := p.Size(0), p.Size(p.Result)
	wave := func(n int) (v []float64) {
		for i := range n {
			v = append(v, math.Cos(float64(i)))
		}
		return v
	}
	// times returns the product of a matrix, in rows, and a vector.
	times := func(matrix, v []float64) (product []float64) {
		for row := range slices.Chunk(matrix, len(v)) {
			product = append(product, 0)
			for j := range row {
				product[len(product)-1] += row[j] * v[j]
			}
		}
		return product
	}
	var want []float64
	for point := range slices.Chunk(points, inputs) {
		want = append(want, run(p, point)...)
	}
	in, weights, direction, factored := points[:inputs], wave(outputs), wave(inputs), program.Tabulate(p)
	gradient, tangent := run(program.Gradient(factored, 0), in, weights), run(program.Tangent(factored), in, direction)
	curvature := run(program.Gradient(program.Gradient(factored, 0), 0), in, weights, direction)
	onEachSet(t, func(t *testing.T) {
		m := tables.Compile(p)
		call := func(n int, f func(out []float64) error) []float64 {
			out, intact := guarded(t, n)
			must(t, f(out))
			intact()
			return out
		}
		for _, n := range []int{45, 1, 3, 29} {
			got := call(n*outputs, func(out []float64) error { return m.EvalBatch(out, points[:n*inputs]) })
			agree(t, got, want[:len(got)], tolerance, seed, n)
		}
		agree(t, call(inputs, func(out []float64) error { return m.VectorJacobian(out, weights, in) }), gradient, tolerance, seed, "gradient")
		agree(t, times(call(outputs*inputs, func(out []float64) error { return m.Jacobian(out, in) }), direction), tangent, tolerance, seed, "Jacobian")
		agree(t, times(call(inputs*inputs, func(out []float64) error { return m.Hessian(out, weights, in) }), direction), curvature, tolerance, seed, "Hessian")

		bad := slices.Clone(points)
		bad[(30+int(seed)%15)*inputs+int(seed)%inputs] = math.NaN()
		_, err := p.Run(bad[(30+int(seed)%15)*inputs:][:inputs])
		failure, _ := errors.AsType[*program.Failure](err)
		if r := rangeError(t, m.EvalBatch(make([]float64, len(want)), bad)); r.Row != 30+int(seed)%15 || r.Input != failure.Input {
			t.Errorf("seed %d: got %+v, want %+v", seed, *r, *failure)
		}
	})
}

func TestRandomPrograms(t *testing.T) {
	for seed := range uint64(300) {
		p, narrow := randomProgram(seed)
		d, tolerance := drawing{Rand: rand.New(rand.NewPCG(seed, 5))}, 1e-12
		if narrow {
			tolerance = 1e-4
		}
		agreesWithRun(t, p, d.numbers(45*p.Size(0), 1), tolerance, seed)
	}
}

func TestRandomSurrogates(t *testing.T) {
	for seed := range uint64(80) {
		s := surrogatetest.RandomStages(seed)
		if seed%2 == 0 {
			s = surrogatetest.Random(seed, surrogatetest.AnyShape(seed))
		}
		agreesWithRun(t, s.Program(), surrogatetest.Points(s, seed, 45), 10*rounding(s), seed)
	}
}
