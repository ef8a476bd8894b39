package surrogate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// An integrand is an output with a link, as a function of only those
// coordinates that it depends on.
type integrand struct {
	coordinates []Coordinate
	groups      []int     // the input of each coordinate, ascending
	importance  []float64 // its total Sobol' index before the link
	degree      int       // the highest in any coordinate
	rank        int       // values at each point
	cost        int       // multiplications at each point
	unit        float64   // of the values that eval gives
	eval        func(values, points []float64)
}

func newIntegrand(out *Output, coordinates []Coordinate, groups []int) *integrand {
	f := &integrand{rank: out.Rank()}
	variances, sum := map[int32]float64{}, 0.0
	constant, varying, _ := out.split()
	f.cost = len(constant)
	for _, t := range varying {
		variance := floats.Dot(t.Coefficients, t.Coefficients)
		for _, factor := range t.Index {
			variances[factor.Coordinate] += variance
			f.degree = max(f.degree, int(factor.Degree))
		}
		sum += variance
		f.cost += len(t.Coefficients)
	}
	renumbered := make([]int32, len(coordinates))
	for j, c := range coordinates {
		if variance, used := variances[int32(j)]; used {
			renumbered[j] = int32(len(f.coordinates))
			f.coordinates, f.groups = append(f.coordinates, c), append(f.groups, groups[j])
			f.importance = append(f.importance, variance/cmp.Or(sum, 1))
		}
	}
	if f.coordinates == nil {
		return nil
	}
	terms := slices.Clone(out.Terms)
	for i := range terms {
		terms[i].Index = slices.Clone(terms[i].Index)
		for k := range terms[i].Index {
			terms[i].Index[k].Coordinate = renumbered[terms[i].Index[k].Coordinate]
		}
	}
	core := &Surrogate{
		Precision: Float64,
		Inputs:    []Input{{Count: len(f.coordinates), Coordinates: f.coordinates}},
		Outputs:   []Output{{Count: f.rank, Polynomial: Polynomial{Link: out.Link, Terms: terms}}},
	}
	evaluator, typical := core.Evaluator(), 0.0
	for _, c := range pad(constant, f.rank) {
		typical = max(typical, math.Abs(out.Link.Apply(c)))
	}
	f.unit = magnitude(typical)
	f.eval = func(values, points []float64) {
		if err := evaluator.EvalBatch(values, points); err != nil {
			panic(err) // every node lies in its range
		}
		floats.Scale(1/f.unit, values)
	}
	return f
}

// byIntegration uses Gauss's rule in few dimensions, and else a lattice rule.
// It returns the unit of the deviations.
func (st *Statistics) byIntegration(out *Output, coordinates []Coordinate, groups []int) float64 {
	st.Mean, st.Variance = make([]float64, out.Size()), make([]float64, out.Size())
	f := newIntegrand(out, coordinates, groups)
	if f == nil {
		st.Exact = true
		for _, t := range out.Terms {
			for k, c := range t.Coefficients {
				st.Mean[k] = out.Link.Apply(c)
			}
		}
		return 1
	}
	const mostValues, mostNodes, spareNodes = 1 << 19, 64, 8
	nodes := int(math.Pow(mostValues/float64(f.rank), 1/float64(len(f.coordinates))))
	if nodes = min(nodes, f.degree+mostNodes); nodes >= f.degree+spareNodes {
		st.onGrid(f, nodes)
	} else {
		st.Rough = true
		st.onLattice(f)
	}
	floats.Scale(f.unit, st.Mean)
	return f.unit
}

// onGrid decomposes the variance on a tensor grid of n Gauss nodes a side.
func (st *Statistics) onGrid(f *integrand, n int) {
	d := len(f.coordinates)
	nodes, weights := make([][]float64, d), make([][]float64, d)
	for j, c := range f.coordinates {
		nodes[j], weights[j] = gauss(c, n)
	}
	mass := tensor(weights)
	points, all := make([]float64, len(mass)*d), make([]float64, len(mass)*f.rank)
	for i := range mass {
		for j, rest := d-1, i; j >= 0; j, rest = j-1, rest/n {
			points[i*d+j] = nodes[j][rest%n]
		}
	}
	f.eval(all, points)

	values := make([]float64, len(mass))
	for k := range f.rank {
		for i := range values {
			values[i] = all[i*f.rank+k] - all[k] // so that a constant has no variance at all
		}
		mean := stat.Mean(values, mass)
		floats.AddConst(-mean, values)
		st.Mean[k], st.Variance[k] = mean+all[k], stat.MomentAbout(2, values, 0, mass)

		for from, to := range runs(f.groups) {
			// The grid is outer × own × inner, with the group's axes in the middle.
			own, inner := tensor(weights[from:to]), tensor(weights[to:])
			given := make([]float64, len(own)) // E[f | the group]
			for o, outer := range tensor(weights[:from]) {
				for i := range inner {
					slice, weight, average := values[o*len(own)*len(inner)+i:], outer*inner[i], 0.0
					for m, w := range own {
						average += w * slice[m*len(inner)]
						given[m] += weight * slice[m*len(inner)]
					}
					for m, w := range own {
						deviation := slice[m*len(inner)] - average
						st.Total[f.groups[from]] += weight * w * deviation * deviation
					}
				}
			}
			st.First[f.groups[from]] += stat.MomentAbout(2, given, 0, own)
		}
	}
}

// runs yields the bounds of each run of equal numbers.
func runs(numbers []int) func(yield func(from, to int) bool) {
	return func(yield func(from, to int) bool) {
		from := 0
		for to := 1; to <= len(numbers); to++ {
			if to == len(numbers) || numbers[to] != numbers[from] {
				if !yield(from, to) {
					return
				}
				from = to
			}
		}
	}
}

// tensor returns the products of one weight from each axis, the last the fastest.
func tensor(axes [][]float64) []float64 {
	products := []float64{1}
	for _, weights := range axes {
		finer := make([]float64, 0, len(products)*len(weights))
		for _, p := range products {
			for _, w := range weights {
				finer = append(finer, p*w)
			}
		}
		products = finer
	}
	return products
}

// gauss returns the coordinate's n-point Gauss rule, by Golub and Welsch's method.
func gauss(c Coordinate, n int) (nodes, weights []float64) {
	basis := NewCoordinate(c.Distribution, c.Map, n).Basis
	jacobi := mat.NewSymDense(n, nil)
	for k := range n {
		alpha, beta := basis.Recurrence(k)
		jacobi.SetSym(k, k, alpha)
		if k+1 < n {
			jacobi.SetSym(k, k+1, beta)
		}
	}
	var eigen mat.EigenSym
	var vectors mat.Dense
	eigen.Factorize(jacobi, true) // always converges for a finite tridiagonal matrix
	eigen.VectorsTo(&vectors)
	nodes, weights = eigen.Values(nil), vectors.RawRowView(0)
	for k, y := range nodes {
		nodes[k], weights[k] = c.Invert(y), weights[k]*weights[k]
	}
	return nodes, weights
}
