package regress

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
)

// A prior is what is believed of a standardised function before its runs are
// seen: independent normal coefficients on a set of terms, plus white noise,
// which also stands for every term outside the set.
type prior struct {
	terms     []term    // the constant first
	variances []float64 // summed over the function's components
	noise     float64
	trend     *trend
}

func newPrior(d int, importance []float64) prior {
	return prior{terms: []term{{}}, variances: []float64{1}, noise: 1e-3, trend: newTrend(d, importance)}
}

func (p prior) clone() prior {
	return prior{slices.Clone(p.terms), slices.Clone(p.variances), p.noise, p.trend.clone()}
}

// weights returns the variance that involves each of d coordinates.
func (p *prior) weights(d int) []float64 {
	weights := make([]float64, d)
	for i := range p.terms {
		for _, f := range p.terms[i].factors() {
			weights[f.coordinate()] += p.variances[i]
		}
	}
	return weights
}

// regrow keeps the given number of terms: the scouts, and then those of largest
// variance among the present terms and their neighbours. No degree exceeds its
// coordinate's limit. Each present term has inherited some variance besides its own.
func (p *prior) regrow(size int, limits []int, scouts []term, inherited []float64) {
	pool, variances := slices.Clone(p.terms), slices.Clone(p.variances)
	at := places(pool)
	offer := func(t term, allowed bool) {
		if _, seen := at[t]; allowed && !seen {
			at[t] = len(pool)
			pool, variances = append(pool, t), append(variances, p.trend.variance(&t))
		}
	}
	sizes := floats.AddTo(make([]float64, len(inherited)), inherited, p.variances)
	for _, t := range scouts {
		offer(t, true)
	}
	for j, limit := range limits {
		offer(term{}.bump(j, 1, limit))
	}
	// The larger a term, the more coordinates it is tried with.
	coordinates := descending(p.weights(len(limits)))
	for rank, i := range descending(sizes)[:min(len(p.terms), size/2)] {
		t := p.terms[i]
		for _, j := range coordinates[:min(len(limits), size/(rank+1))] {
			offer(t.bump(j, 1, limits[j]))
		}
		for _, f := range t.factors() {
			for _, step := range [...]int{-1, 1, 2} {
				offer(t.bump(f.coordinate(), step, limits[f.coordinate()]))
			}
		}
	}

	merit := worth(pool, at, variances, sizes)
	merit[0] = math.Inf(1)
	for _, t := range scouts {
		merit[at[t]] = math.MaxFloat64
	}
	p.terms, p.variances = nil, nil
	for _, i := range descending(merit)[:min(len(pool), size)] {
		p.terms, p.variances = append(p.terms, pool[i]), append(p.variances, variances[i])
	}
}

// worth returns the whole variance of each term in a pool, given their own
// variances and the whole ones of the first few. A new term is expected to inherit
// as much, for its own variance, as its parents do.
func worth(pool []term, at map[term]int, own, whole []float64) []float64 {
	all := slices.Clone(whole)
	for i := len(whole); i < len(pool); i++ {
		var sum, count float64
		for _, f := range pool[i].factors() {
			parent, _ := pool[i].bump(f.coordinate(), -1, maxDegree)
			if k, ok := at[parent]; ok && k < len(whole) {
				sum, count = sum+math.Log(whole[k]/own[k]), count+1
			}
		}
		all = append(all, own[i]*math.Exp(sum/max(count, 1)))
	}
	return all
}

// update moves the variances towards those under which the runs are most probable.
func (p *prior) update(post *posterior) {
	energy, known := post.mean.Energies()[1:len(p.terms)], post.known[1:len(p.terms)]
	variances := p.variances[1:]
	expected := p.trend.fit(p.terms[1:], energy, known)
	surprise := 2 * math.Log(float64(len(p.terms)))
	for i, old := range variances {
		variances[i] = (expected[i] + energy[i]) / (1 + known[i])
		// The runs alone put the squared coefficient at energy/known². A term
		// that stands out from all the others goes most of the way there at once.
		if energy[i] > surprise*old*known[i] {
			variances[i] = max(variances[i], min(energy[i]/(2*known[i]*known[i]), 1))
		}
	}
	p.noise = post.nextNoise
}

// scouting returns the terms of low degree that are tested against the residual
// whatever the trend expects, such as x₁x₂x₃ where no factor matters alone.
func scouting(limits []int) []term {
	const budget, highest = 6000, 12
	var all []term
	layer := []term{{}}
	degree := 0
	for ; degree < highest; degree++ {
		var next []term
		for _, t := range layer {
			first := 0
			if factors := t.factors(); len(factors) > 0 {
				first = factors[len(factors)-1].coordinate()
			}
			for j := first; j < len(limits) && len(all)+len(next) <= budget; j++ {
				if child, ok := t.bump(j, 1, limits[j]); ok {
					next = append(next, child)
				}
			}
		}
		if len(all)+len(next) > budget {
			break
		}
		all, layer = append(all, next...), next
	}
	for k := degree + 1; k <= 4; k++ {
		for j, limit := range limits {
			if k <= limit && (k == 1 || len(all) < 2*budget) {
				all = append(all, term{newFactor(j, k)})
			}
		}
	}
	return all
}

// scout returns the few candidates that best explain what the posterior does not.
func scout(candidates []term, t table, post *posterior) []term {
	const count, chunk = 20, 128
	var scores []float64
	alpha := post.alpha.View(0, 0, post.alpha.Rows, min(post.alpha.Cols, 32))
	for terms := range slices.Chunk(candidates, chunk) {
		phi := t.design(terms, len(terms))
		for i, explained := range linalg.Mul(phi, alpha).Energies() {
			row := phi.Row(i)
			floats.Mul(row, row)
			scores = append(scores, explained/(floats.Dot(row, post.precision)+math.SmallestNonzeroFloat64))
		}
	}
	var found []term
	for _, i := range descending(scores)[:min(count, len(scores))] {
		found = append(found, candidates[i])
	}
	return found
}
