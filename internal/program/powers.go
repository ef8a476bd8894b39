package program

import (
	"math"
	"slices"
)

// A component is one scalar polynomial, on its way into cheaper bases.
type component struct {
	id, about string
	terms     []term // in canonical order

	// growth is the factor by which rounding may grow to save operations.
	growth float64
}

type term struct {
	index       Index
	coefficient float64
	slack       float64 // bounds its rounding error
}

func newComponent(p *Polynomial, j int) *component {
	// Stay three digits below the error, and give up at most 12 bits.
	c := &component{growth: min(max(p.Error*0x1p42, 4), 0x1p12)}
	for _, t := range p.Terms {
		if j < len(t.Coefficients) && t.Coefficients[j] != 0 {
			c.terms = append(c.terms, term{index: t.Index, coefficient: t.Coefficients[j]})
		}
	}
	return c
}

// A form is the monic polynomials q_k in which a variable y is written. The zero
// form is its powers.
type form struct {
	// If paired, q_k is u^⌊k/2⌋ with u = y² − ½, times y for an odd k. These cost one
	// operation more than powers, and cancel as powers of half the degree do.
	paired bool

	// Failing that, q_k are the variable's own polynomials, at two operations a degree.
	monic []Recurrence // of this one variable
}

// chooseForms rewrites the components, one variable at a time, in the first form
// that saves operations and rounds well enough.
func chooseForms(bases []Recurrence, components []*component) []form {
	degrees := make([]int, len(bases))
	for _, c := range components {
		for _, t := range c.terms {
			for _, f := range t.index {
				degrees[f.Coordinate] = max(degrees[f.Coordinate], int(f.Degree))
			}
		}
	}
	// sizes[j][k] bounds what the original p_k(y_j) expands to, on [−1, 1].
	sizes, originals, limits := make([][]float64, len(bases)), make([][]term, len(components)), make([]float64, len(components))
	for j, r := range bases {
		sizes[j] = r[:degrees[j]].peaks(-1, 1)
	}
	for i, c := range components {
		originals[i], limits[i] = c.terms, c.growth*magnitude(c.terms, sizes)
	}
	forms := make([]form, len(bases))
	for j, degree := range degrees {
		if degree == 0 {
			continue
		}
		r, peaks := bases[j][:degree], sizes[j]
		// adopt rewrites the terms, if they then round well enough. A step of a
		// recurrence costs about as much as two terms.
		adopt := func(e expansion, own []float64, anyway bool) bool {
			rewritten, gain, accurate := make([][]term, len(components)), max(2*(degree-1), 1), true
			sizes[j] = own
			for i, c := range components {
				rewritten[i] = substitute(c.terms, j, e)
				gain += len(c.terms) - len(rewritten[i])
				accurate = accurate && magnitude(originals[i], sizes) <= limits[i]
			}
			if !anyway && (gain < 0 || !accurate) {
				return false
			}
			for i, c := range components {
				c.terms = rewritten[i]
			}
			return true
		}
		if powers := r.powers(0); adopt(powers, powers.sizes(1), false) {
			continue
		}
		if pairs := r.powers(0.5); adopt(pairs, pairs.sizes(0.5), false) {
			forms[j].paired = true
			continue
		}
		monic, scales := r.monic()
		forms[j].monic = []Recurrence{monic}
		adopt(scales, peaks, true)
	}
	return forms
}

// magnitude bounds the sum of the absolute values of the terms that vary.
func magnitude(terms []term, sizes [][]float64) (sum float64) {
	for _, t := range terms {
		size := math.Abs(t.coefficient)
		for _, f := range t.index {
			size *= sizes[f.Coordinate][f.Degree]
		}
		if len(t.index) > 0 {
			sum += float64(size)
		}
	}
	return sum
}

// An expansion holds at [k][m] the coefficient of a new basis's q_m in p_k.
type expansion [][]float64

// sizes bounds the sum of the absolute terms of each p_k, where |q_m| ≤ base^⌊m/2⌋.
func (e expansion) sizes(base float64) []float64 {
	sums := make([]float64, len(e))
	for k, row := range e {
		size := 1.0
		for m, weight := range row {
			if sums[k] += float64(size * math.Abs(weight)); m%2 == 1 {
				size *= base
			}
		}
	}
	return sums
}

// monic returns the recurrence of the polynomials, rescaled to lead with 1.
func (r Recurrence) monic() (monic Recurrence, e expansion) {
	e = expansion{{1}}
	for k, s := range r {
		step := Step{Alpha: 1, Beta: s.Beta / s.Alpha}
		if k > 0 {
			step.Gamma = s.Gamma / s.Alpha / r[k-1].Alpha
		}
		monic, e = append(monic, step), append(e, append(make([]float64, k+1), e[k][k]*s.Alpha))
	}
	return monic, e
}

// powers expands the polynomials in q_m = y^(m mod 2) · (y² − shift)^⌊m/2⌋.
func (r Recurrence) powers(shift float64) expansion {
	e := expansion{{1}}
	for k, s := range r {
		next := make([]float64, k+2)
		for m, c := range e[k] {
			next[m+1] += float64(s.Alpha * c)
			next[m] += float64(s.Beta * c)
			if m%2 == 1 {
				next[m-1] += float64(s.Alpha * c * shift)
			}
			if m < k {
				next[m] += float64(s.Gamma * e[k-1][m])
			}
		}
		e = append(e, next)
	}
	return e
}

// substitute returns the terms with the polynomials of variable j expanded.
func substitute(terms []term, j int, e expansion) (sums []term) {
	expanded := make([]term, 0, len(terms))
	for _, t := range terms {
		at := slices.IndexFunc(t.index, func(f Factor) bool { return int(f.Coordinate) == j })
		if at < 0 {
			expanded = append(expanded, t)
			continue
		}
		row := e[t.index[at].Degree]
		for m, weight := range row {
			index := slices.Clone(t.index)
			if index[at].Degree = int32(m); m == 0 {
				index = slices.Delete(index, at, at+1)
			}
			if c := float64(weight * t.coefficient); weight != 0 {
				expanded = append(expanded, term{index, c, float64(math.Abs(weight)*t.slack) + float64(unit*roundings(len(row))*math.Abs(c))})
			}
		}
	}
	slices.SortStableFunc(expanded, func(a, b term) int { return a.index.Compare(b.index) })
	for _, t := range expanded {
		if n := len(sums) - 1; n >= 0 && sums[n].index.Compare(t.index) == 0 {
			sums[n].coefficient += t.coefficient
			sums[n].slack += t.slack + float64(unit*math.Abs(sums[n].coefficient))
		} else {
			sums = append(sums, t)
		}
	}
	return sums
}
