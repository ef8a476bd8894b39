package program

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// A Polynomial in the variables y has the components
//
//	z_j = Σ_i Terms[i].Coefficients[j] · φ_i(y)
//
// where φ_i is the product of the factors that Terms[i].Index names. The terms
// are distinct and ordered by [Index.Compare]. Polynomials of one argument that
// have one and the same slice of Bases share their factors.
type Polynomial struct {
	Bases []Recurrence // for each variable, to the highest degree in use or beyond
	Terms []Term

	// Error is that of the fit, relative to its spread, or 0 if it is unknown.
	// Rounding that stays far below it does no harm.
	Error float64

	// Narrow is as for a [Matrix], and applies to the terms that are not constant.
	Narrow bool
}

// variables identifies the argument and the bases of a Series.
type variables struct {
	argument Value
	bases    *Recurrence
}

func (op *Op) variables() variables {
	if len(op.Polynomial.Bases) == 0 {
		return variables{}
	}
	return variables{op.Args[0], &op.Polynomial.Bases[0]}
}

// A Term feeds the first len(Coefficients) components.
type Term struct {
	Index        Index
	Coefficients []float64
}

// A Recurrence gives polynomials up to the degree of its length: p_0 = 1,
// p_{−1} = 0, and step k gives p_{k+1}.
type Recurrence []Step

// A Step is p_{k+1} = (Alpha·y + Beta)·p_k + Gamma·p_{k−1}.
type Step struct{ Alpha, Beta, Gamma float64 }

// values returns the derivatives of an order of p_0, p_1, … at y. Those of
// order m follow the same recurrence, plus m·Alpha times those of order m − 1.
func (r Recurrence) values(y float64, order int) []float64 {
	p, lower := make([]float64, len(r)+1), make([]float64, len(r)+1)
	if order == 0 {
		p[0] = 1
	} else {
		lower = r.values(y, order-1)
	}
	var behind float64
	for k, s := range r {
		p[k+1] = float64((float64(s.Alpha*y)+s.Beta)*p[k]) + float64(s.Gamma*behind) + float64(float64(order)*s.Alpha*lower[k])
		behind = p[k]
	}
	return p
}

// An Index is a sparse multi-index: its factors of positive degree, by
// ascending coordinate. The empty index is the constant term.
type Index []Factor

// A Factor is the polynomial of one degree in one coordinate's basis.
type Factor struct{ Coordinate, Degree int32 }

// Degree is the total degree.
func (ix Index) Degree() (degree int) {
	for _, f := range ix {
		degree += int(f.Degree)
	}
	return degree
}

// Compare is the canonical order: lexicographic by factor, so that an index
// directly precedes those that extend it. It does not depend on coefficients,
// which keeps diffs aligned from one fit to the next.
func (ix Index) Compare(other Index) int {
	return slices.CompareFunc(ix, other, func(a, b Factor) int {
		return cmp.Or(cmp.Compare(a.Coordinate, b.Coordinate), cmp.Compare(a.Degree, b.Degree))
	})
}

// Key identifies the index in a map.
func (ix Index) Key() string {
	key := make([]byte, 0, 32)
	for _, f := range ix {
		key = binary.AppendUvarint(key, uint64(f.Coordinate))
		key = binary.AppendUvarint(key, uint64(f.Degree))
	}
	return string(key)
}
