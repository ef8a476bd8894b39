package surrogate

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
)

// onLattice estimates the indices from pairs of points A and B of a rank-1
// lattice. With C as A but for one group from B, that group's variances are
//
//	first = E[f(B)·(f(C) − f(A))],  total = E[(f(C) − f(A))²] / 2.
func (st *Statistics) onLattice(f *integrand, r *rules) {
	const budget, room = 1e10, 1 << 22 // multiplications in all; numbers in memory
	d, rank := len(f.coordinates), f.rank
	block := min(max(room/(d+rank), 1), 256) // points at a time
	laws := map[Distribution]bool{}          // each has a table of quantiles
	for _, c := range f.coordinates {
		laws[c.Distribution] = true
	}
	evaluations := len(slices.Compact(slices.Clone(f.groups))) + 2
	size := latticeSizes[0]
	for _, larger := range latticeSizes {
		if float64(larger.n)*float64(evaluations)*float64(f.cost+8*d+100*rank) <= r.share(budget, 2) && larger.n*len(laws) <= room {
			size = larger
		}
	}
	n := size.n
	random := rand.New(rand.NewPCG(1, 1))
	steps := size.generator(slices.Concat(f.importance, f.importance), random)
	at := make([]int, 2*d)
	for j := range at {
		at[j] = random.IntN(n)
	}
	fill := func(points []float64, half int) {
		for j, c := range f.coordinates {
			key := quantileKey{c.Distribution, n}
			if r.quantiles[key] == nil {
				r.quantiles[key] = foldedQuantiles(c.Distribution, n)
			}
			table, k, step := r.quantiles[key], at[half*d+j], steps[half*d+j]
			for i := j; i < len(points); i += d {
				points[i], k = table[k], (k+step)%n
			}
			at[half*d+j] = k
		}
	}

	points, values := make([]float64, 3*block*d), make([]float64, 3*block*rank)
	var centre []float64 // near the mean, against cancellation
	for done := 0; done < n; done += block {
		m := min(block, n-done)
		a, b, c := points[:m*d], points[m*d:][:m*d], points[2*m*d:][:m*d]
		fa, fb, fc := values[:m*rank], values[m*rank:][:m*rank], values[2*m*rank:][:m*rank]
		fill(a, 0)
		fill(b, 1)
		both := values[:2*m*rank]
		f.eval(both, points[:2*m*d])
		if centre == nil {
			centre = make([]float64, rank)
			for i, v := range both {
				centre[i%rank] += (v - both[i%rank]) / float64(2*m)
			}
			floats.Add(centre, both[:rank])
		}
		for i, v := range both {
			v -= centre[i%rank]
			st.Mean[i%rank] += v / float64(2*n)
			st.Variance[i%rank] += v * v / float64(2*n)
		}
		for row := range slices.Chunk(fb, rank) {
			floats.Sub(row, centre)
		}
		copy(c, a)
		for from, to := range runs(f.groups) {
			for i := 0; i < len(c); i += d {
				copy(c[i+from:i+to], b[i+from:])
			}
			f.eval(fc, c)
			for i := 0; i < len(c); i += d {
				copy(c[i+from:i+to], a[i+from:])
			}
			floats.Sub(fc, fa)
			st.First[f.groups[from]] += floats.Dot(fb, fc) / float64(n)
			st.Total[f.groups[from]] += floats.Dot(fc, fc) / float64(2*n)
		}
	}
	for k, offset := range st.Mean[:rank] {
		st.Mean[k], st.Variance[k] = centre[k]+offset, max(st.Variance[k]-offset*offset, 0)
	}
	if g := f.groups[0]; g == f.groups[d-1] {
		st.First[g], st.Total[g] = floats.Sum(st.Variance), floats.Sum(st.Variance)
	}
}

type quantileKey struct {
	law Distribution
	n   int
}

// foldedQuantiles returns the quantiles at the midpoints of n equal cells,
// going up through the even cells and down through the odd ones. This makes
// the integrand periodic, which doubles a lattice rule's order.
func foldedQuantiles(d Distribution, n int) []float64 {
	quantiles := make([]float64, n)
	for k := range quantiles {
		cell := min(2*k, 2*(n-k)-1)
		quantiles[k] = d.Quantile((float64(cell) + 0.5) / float64(n))
	}
	return quantiles
}

// A latticeSize is a prime n and a primitive root of it.
type latticeSize struct{ n, root int }

// latticeSizes have only small factors in n − 1, which suits the FFT.
var latticeSizes = []latticeSize{{769, 11}, {3457, 7}, {12289, 11}, {65537, 3}}

// generator returns the generating vector of a lattice rule for variables of
// the given importance. It chooses the most important components one at a time
// to minimise the worst-case error, by Nuyens and Cools's fast method: in the
// order of the root's powers, trying all candidates is one cyclic correlation.
func (size latticeSize) generator(importance []float64, random *rand.Rand) []int {
	const chosen = 256
	half := (size.n - 1) / 2 // k and n − k are alike
	powers, kernel := make([]int, half), make([]float64, half)
	for i, power := 0, 1; i < half; i, power = i+1, power*size.root%size.n {
		x := float64(power) / float64(size.n)
		powers[i], kernel[i] = power, 2*math.Pi*math.Pi*(x*x-x+1.0/6)
	}
	fft := fourier.NewFFT(half)
	spectrum := fft.Coefficients(nil, kernel)
	product := slices.Repeat([]float64{1}, half)
	steps := make([]int, len(importance))
	for rank, j := range descending(importance) {
		if rank >= chosen {
			steps[j] = 1 + random.IntN(size.n-1)
			continue
		}
		correlation := fft.Coefficients(nil, product)
		for i, c := range correlation {
			correlation[i] = spectrum[i] * complex(real(c), -imag(c))
		}
		best := floats.MinIdx(fft.Sequence(nil, correlation))
		steps[j] = powers[best]
		weight := 0.3 * math.Sqrt(importance[j]+1e-12)
		for i := range product {
			product[i] *= 1 + weight*kernel[(i+best)%half]
		}
	}
	return steps
}
