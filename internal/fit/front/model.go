package front

import (
	"slices"

	"github.com/opgen/opgen/internal/fit"
	"github.com/opgen/opgen/internal/linalg"
)

// A part is one polynomial of a front: its level g if the order is 0, and else the amplitude a_order.
type part struct{ front, order int }

// A term is a product of Legendre polynomials in a part.
type term struct {
	part
	degrees string // a byte for each input, and then for each coordinate of the place
}

// A model is a sum of fronts. It is not changed once it is made.
type model struct {
	terms        []term
	coefficients []float64
}

// with returns the model with more terms.
func (m model) with(terms []term, coefficients []float64) model {
	return model{slices.Concat(m.terms, terms), slices.Concat(m.coefficients, coefficients)}
}

// only returns the terms that pass a test.
func (m model) only(keep func(i int) bool) (kept model) {
	for i, t := range m.terms {
		if keep(i) {
			kept.terms, kept.coefficients = append(kept.terms, t), append(kept.coefficients, m.coefficients[i])
		}
	}
	return kept
}

// of returns the terms of a part.
func (m model) of(p part) model { return m.only(func(i int) bool { return m.terms[i].part == p }) }

// orders returns the highest order of each front.
func (m model) orders() (orders []int) {
	for _, t := range m.terms {
		for len(orders) <= t.front {
			orders = append(orders, 0)
		}
		orders[t.front] = max(orders[t.front], t.order)
	}
	return orders
}

// polynomial returns the sum of the terms.
func (m model) polynomial(l lattice) linalg.Matrix {
	if len(m.terms) == 0 {
		return linalg.New(l.places.Size(), l.inputs.Size())
	}
	inputs, places := l.factors(m.terms)
	return linalg.TMul(places.ScaleRows(m.coefficients), inputs)
}

// evaluate returns the sum of the fronts and, if asked, its derivative by each part.
func (m model) evaluate(l lattice, differentiate bool) (sum linalg.Matrix, slopes map[part]linalg.Matrix) {
	sum, slopes = linalg.New(l.places.Size(), l.inputs.Size()), map[part]linalg.Matrix{}
	for front, highest := range m.orders() {
		parts := make([]linalg.Matrix, highest+1)
		for order := range parts {
			parts[order] = m.of(part{front, order}).polynomial(l)
			slopes[part{front, order}] = parts[order] // each value gives way to its derivative
		}
		rows := make([][]float64, len(parts))
		for place, scale := range l.scales {
			for order := range rows {
				rows[order] = parts[order].Row(place)
			}
			addProfile(sum.Row(place), scale, rows, differentiate)
		}
	}
	return sum, slopes
}

// addProfile adds scale·t·(a₁ + (1 − t)·(a₂ + a₃·v + a₄·v² + …)) to each sum, where t = σ(g) and
// v = 2t − 1. It is given a row for g and for each a, and may replace those by the derivatives.
func addProfile(sums []float64, scale float64, parts [][]float64, differentiate bool) {
	for i, g := range parts[0] {
		t := fit.Logistic(g)
		bump, v := t*(1-t), 2*t-1
		var shape, slope float64
		for order := len(parts) - 1; order >= 2; order-- {
			slope, shape = slope*v+shape, shape*v+parts[order][i]
		}
		sums[i] += scale * (t*parts[1][i] + bump*shape)
		if !differentiate {
			continue
		}
		parts[0][i], parts[1][i] = scale*bump*(parts[1][i]-v*shape+2*bump*slope), scale*t
		for _, row := range parts[2:] {
			row[i], bump = scale*bump, bump*v
		}
	}
}
