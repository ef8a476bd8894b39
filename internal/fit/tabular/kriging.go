package tabular

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/fit/dataset"
	"github.com/opgen/opgen/internal/linalg"
)

// affordsKriging reports whether a search for each block's kernel takes seconds at most.
func (t *table) affordsKriging() bool {
	n := len(t.Points)
	return len(t.Outputs)*n*n <= 1_000_000
}

// A kernel is a correlation as a function of distance r: polynomial(r)·exp(−rate·r^power).
type kernel struct {
	polynomial []float64 // by falling degree
	rate       float64
	squared    bool
}

// kernels are Matérn's, of smoothness 3/2, 5/2 and 9/2, and the Gaussian. With
// long lengths the first gives a cubic spline, and the last a polynomial.
var kernels = []kernel{
	{[]float64{math.Sqrt(3), 1}, math.Sqrt(3), false},
	{[]float64{5.0 / 3, math.Sqrt(5), 1}, math.Sqrt(5), false},
	{[]float64{27.0 / 35, 18.0 / 7, 27.0 / 7, 3, 1}, 3, false},
	{[]float64{1}, 0.5, true},
}

// between returns the product of the correlations in each coordinate.
func (k kernel) between(a, b, inverseLengths []float64) float64 {
	product, exponent := 1.0, 0.0
	for j, inverse := range inverseLengths {
		r, sum := math.Abs(a[j]-b[j])*inverse, 0.0
		for _, c := range k.polynomial {
			sum = sum*r + c
		}
		if product *= sum; k.squared {
			r *= r
		}
		exponent += r
	}
	return product * math.Exp(-k.rate*exponent)
}

// A process is a Gaussian process that has seen the rows. Their correlations
// are K + nugget·I, and its variance is the most likely one.
type process struct {
	kernel
	logs           []float64 // of each length and then the nugget
	inverseLengths []float64
	root           linalg.Matrix // U, where U·Uᵀ is the inverse of the correlations
	nugget         float64
	variance       float64
	deviance       float64 // −2·log likelihood, up to a constant
}

// Limits of the logarithms of a length, where a range is 2, and of the nugget.
const (
	shortest, longest       = -4.5, 5.0
	leastNugget, mostNugget = -32.0, 3.0
)

func newProcess(k kernel, logs []float64, ys [][]float64, z linalg.Matrix) *process {
	n, d := len(ys), len(logs)-1
	p := &process{kernel: k, logs: slices.Clone(logs)}
	for j := range d {
		p.logs[j] = min(max(logs[j], shortest), longest)
		p.inverseLengths = append(p.inverseLengths, math.Exp(-p.logs[j]))
	}
	p.logs[d] = min(max(logs[d], leastNugget), mostNugget)
	correlations := linalg.New(n, n)
	for a := range n {
		for b := a; b < n; b++ {
			correlations.Row(a)[b] = k.between(ys[a], ys[b], p.inverseLengths)
		}
	}
	p.root, p.nugget = linalg.InverseRoot(correlations, math.Exp(p.logs[d]))
	p.variance = linalg.TMul(p.root, z).Energy() / float64(n)
	p.deviance = float64(n) * math.Log(p.variance)
	for i := range n {
		p.deviance -= 2 * math.Log(p.root.Row(i)[i])
	}
	return p
}

// likeliest returns the most likely process with the kernel that a compass
// search finds. It starts from the best of a coarse grid, since an oscillation
// and noise are separate optima.
func likeliest(k kernel, ys [][]float64, z linalg.Matrix) (best *process) {
	d := len(ys[0])
	try := func(logs []float64) (better bool) {
		p := newProcess(k, logs, ys, z)
		if better = best == nil || p.deviance < best.deviance-0.01; better {
			best = p
		}
		return better
	}
	for length := -2.5; length < 2; length++ {
		for _, nugget := range []float64{leastNugget, -12, -4} {
			try(append(slices.Repeat([]float64{length}, d), nugget))
		}
	}
	for _, step := range []float64{1, 0.4, 0.15} {
		for improved := true; improved; {
			improved = false
			for j := range d + 1 {
				stride := step
				if j == d {
					stride *= 4
				}
				move := func(by float64) bool {
					logs := slices.Clone(best.logs)
					logs[j] += by
					return try(logs)
				}
				improved = move(stride) || move(-stride) || improved
			}
		}
	}
	return best
}

// krige fits a block by kriging, and returns the polynomial nearest to that.
func (t *table) krige(b dataset.Output) blockFit {
	n, ys := len(t.Points), t.Mapped
	// The likelihood depends on z·zᵀ alone, which needs no more columns than rows.
	narrow := b.Z
	if b.Z.Cols > n {
		_, vectors := linalg.Eigen(linalg.Gram(b.Z.T()))
		lengths := linalg.Mul(vectors, b.Z).Energies()
		for i, energy := range lengths {
			lengths[i] = math.Sqrt(energy)
		}
		narrow = vectors.ScaleRows(lengths).T()
	}
	processes := make([]*process, len(kernels))
	var group sync.WaitGroup
	for i, k := range kernels {
		group.Go(func() { processes[i] = likeliest(k, ys, narrow) })
	}
	group.Wait()
	p := slices.MinFunc(processes, func(p, q *process) int { return cmp.Compare(p.deviance, q.deviance) })

	weights := linalg.Mul(p.root, linalg.TMul(p.root, b.Z))
	projected := t.project(weights, func(values []float64, place int, y float64) {
		for i := range values {
			values[i] = p.between([]float64{y}, ys[i][place:], p.inverseLengths[place:place+1])
		}
	})

	// The error at a row that is left out is its weight over its precision. The
	// process gives z − nugget·weights at the rows, which the polynomial may miss.
	left := floats.DivTo(make([]float64, n), weights.Energies(), squares(p.root.Energies()))
	lost := projected.atRows.Add(-1, b.Z).Add(p.nugget, weights).Energy()
	deviation := func(x []float64) float64 {
		y, correlations := t.Apply(x), linalg.New(n, 1)
		for i := range n {
			correlations.Row(i)[0] = p.between(y, ys[i], p.inverseLengths)
		}
		unexplained := max(1-linalg.TMul(p.root, correlations).Energy(), 0) + p.nugget
		return b.Scale * math.Sqrt(p.variance*unexplained+lost/float64(n))
	}
	squared := (floats.Sum(left) + lost) / float64(n)
	// In fewer rows, a curve that they do not resolve looks like noise.
	const fewestForNoise = 12
	noisy := n >= fewestForNoise && p.variance*p.nugget > 0.4*squared
	return blockFit{b.Polynomial(projected.indices, projected.coefficients), math.Sqrt(squared), pointwise(deviation), noisy}
}

func squares(v []float64) []float64 { return floats.MulTo(v, v, v) }
