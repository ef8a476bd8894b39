package piecewise

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
)

// A polynomial is a piece whose parameters are the coefficients of its terms.
type polynomial struct {
	prior
	terms []term
}

func (p *polynomial) clone() piece { return &polynomial{p.copy(), slices.Clone(p.terms)} }

func (p *polynomial) evaluate(d *design) ([]float64, func([]float64, [][]float64, [][]float64)) {
	values := make([]float64, d.size)
	for k, t := range p.terms {
		floats.AddScaled(values, p.values[k], d.term(t))
	}
	return values, func(weights []float64, rows, slopes [][]float64) {
		for k, t := range p.terms {
			floats.MulTo(rows[k], weights, d.term(t))
			for j, slope := range slopes {
				if slope != nil && t[j] > 0 {
					c, own, rest := p.values[k], d.axes[j].slope(t[j]), d.term(t.with(j, 0))
					for i := range slope {
						slope[i] += c * weights[i] * own[i] * rest[i]
					}
				}
			}
		}
	}
}

// adapt gives each coefficient a variance of its own, by expectation maximisation.
func (p *polynomial) adapt(unknown []float64) {
	for k, c := range p.values {
		p.variances[k] = c*c + unknown[k]*p.variances[k] + 1e-100
	}
}

func (p *polynomial) add(t term, value, variance float64) {
	p.terms, p.values, p.variances = append(p.terms, t), append(p.values, value), append(p.variances, variance)
}

func (p *polynomial) remove(k int) {
	p.terms, p.values, p.variances = slices.Delete(p.terms, k, k+1), slices.Delete(p.values, k, k+1), slices.Delete(p.variances, k, k+1)
}

func (p *polynomial) scale(factor float64) {
	floats.Scale(factor, p.values)
	floats.Scale(factor*factor, p.variances)
}

// linearTerms are the constant and the first degree of each coordinate.
func linearTerms(coordinates int) []term {
	terms := make([]term, 1+coordinates)
	for j := range coordinates {
		terms[1+j][j] = 1
	}
	return terms
}

// regressed returns the polynomial in the terms that is nearest to the targets,
// where each miss is multiplied by a weight. Its prior lets it move freely.
func regressed(d *design, terms []term, targets, weights []float64, ridge float64) *polynomial {
	const freedom = 1e-2 // of the coefficients' energy
	rows := linalg.New(len(terms), d.size)
	for k, t := range terms {
		floats.MulTo(rows.Row(k), weights, d.term(t))
	}
	root, _ := linalg.InverseRoot(linalg.MulT(rows, rows), ridge*floats.Dot(weights, weights)+1e-300)
	values := solve(root, times(rows, floats.MulTo(make([]float64, d.size), weights, targets)))
	p, energy := new(polynomial), floats.Dot(values, values)
	for k, t := range terms {
		p.add(t, values[k], values[k]*values[k]+freedom*(energy+freedom))
	}
	return p
}

// times returns a·v.
func times(a linalg.Matrix, v []float64) []float64 {
	product := make([]float64, a.Rows)
	for k := range product {
		product[k] = floats.Dot(a.Row(k), v)
	}
	return product
}

// transposeTimes returns aᵀ·v.
func transposeTimes(a linalg.Matrix, v []float64) []float64 {
	product := make([]float64, a.Cols)
	for k, factor := range v {
		floats.AddScaled(product, factor, a.Row(k))
	}
	return product
}

// solve returns root·rootᵀ·v.
func solve(root linalg.Matrix, v []float64) []float64 { return times(root, transposeTimes(root, v)) }
