package surrogate

import (
	"math"
	"slices"

	"github.com/opgen/opgen/internal/program"
)

// A Polynomial gives the components of one output:
//
//	z_j = Link(Σ_i Terms[i].Coefficients[j] · φ_i)
//
// where φ_i is the product of the orthonormal polynomials that Terms[i].Index
// names. The terms are distinct and ordered by [Index.Compare]. They need not
// be downward closed, and the constant term may be absent.
type Polynomial struct {
	Link  Link
	Terms []Term
}

// A Term feeds the first len(Coefficients) components, so the coefficients of
// a polynomial form a jagged matrix.
type Term struct {
	Index        Index
	Coefficients []float64
}

// Rank is the number of components that some term feeds.
func (p *Polynomial) Rank() (rank int) {
	for _, t := range p.Terms {
		rank = max(rank, len(t.Coefficients))
	}
	return rank
}

// Sort puts the terms in canonical order.
func (p *Polynomial) Sort() {
	slices.SortFunc(p.Terms, func(a, b Term) int { return a.Index.Compare(b.Index) })
}

type (
	// An Index is a sparse multi-index: its factors of positive degree, by
	// ascending coordinate. The empty index is the constant term.
	Index = program.Index

	// A Factor is the polynomial of one Degree in one Coordinate's [Basis].
	Factor = program.Factor
)

// A Link is a map applied to each component of a polynomial. The zero Link is
// the identity. The others first clamp their argument to [Lo, Hi], which holds
// no pole and causes no overflow.
type Link struct {
	Kind LinkKind `json:"kind"`
	Sign float64  `json:"sign"` // 1 or −1
	Lo   float64  `json:"lo"`
	Hi   float64  `json:"hi"`
}

// LinkKind names the map of a [Link].
type LinkKind string

const (
	Exponential LinkKind = "exponential" // Sign · exp(v)
	Reciprocal  LinkKind = "reciprocal"  // Sign / v, with Lo > 0
)

// Apply returns the link's value at v.
func (l Link) Apply(v float64) float64 {
	switch clamped := min(max(v, l.Lo), l.Hi); l.Kind {
	case Exponential:
		return l.Sign * math.Exp(clamped)
	case Reciprocal:
		return l.Sign / clamped
	}
	return v
}
