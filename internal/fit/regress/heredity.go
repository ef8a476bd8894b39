package regress

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
)

// Heredity predicts the coefficients of a term from those of its parents:
//
//	c(ν) = Σ_j B_j · c(ν − e_j) + the term's own part.
//
// This holds with no own part for the Taylor coefficients of the solution of a
// linear equation whose operator is affine in the coordinates. With a B_j for
// each total degree it holds for a ridge function, and with one for each degree
// in j for a product. The unknown B_j enter linearly, once the parents'
// coefficients are taken from the last fit. So each of their columns is one more
// feature, a fixed combination of terms, and few runs resolve many terms.
type heredity struct {
	families []family
	terms    int
	features int
}

// fewColumns is the rank up to which a family is not worth a matrix product.
const fewColumns = 3

// rows is the number of terms and features.
func (h *heredity) rows() int { return h.terms + h.features }

// extend fills in the features' rows, which are zero, from the terms' rows above them.
func (h *heredity) extend(phi linalg.Matrix) linalg.Matrix {
	at := h.terms
	for _, f := range h.families {
		rows := phi.View(at, 0, f.parents.Cols, phi.Cols)
		at += rows.Rows
		if rows.Rows > fewColumns {
			rows.Set(linalg.TMul(f.parents, phi.Pick(f.children)))
			continue
		}
		for k, child := range f.children {
			for i, weight := range f.parents.Row(k) {
				floats.AddScaled(rows.Row(i), weight, phi.Row(child))
			}
		}
	}
	return phi
}

// collapse is the transpose of extend. It adds what they inherit to the
// coefficients of the terms, and returns a view of those rows.
func (h *heredity) collapse(c linalg.Matrix) linalg.Matrix {
	at := h.terms
	for _, f := range h.families {
		rows := c.View(at, 0, f.parents.Cols, c.Cols)
		at += rows.Rows
		if rows.Rows > fewColumns {
			inherited := linalg.Mul(f.parents, rows)
			for k, child := range f.children {
				floats.Add(c.Row(child), inherited.Row(k))
			}
			continue
		}
		for k, child := range f.children {
			for i, weight := range f.parents.Row(k) {
				floats.AddScaled(c.Row(child), weight, rows.Row(i))
			}
		}
	}
	return c.View(0, 0, h.terms, c.Cols)
}

// variances returns the prior variances of the terms' own parts and of the features.
func (h *heredity) variances(own []float64) []float64 {
	all := slices.Clone(own)
	for _, f := range h.families {
		all = append(all, f.variances...)
	}
	return all
}

// strengths are the prior variances of the columns of each B_j, as learned so
// far. They outlive a heredity, whose features change with every fit.
type strengths struct {
	lineages map[lineage]float64
	families map[kinship][]float64
}

// learn returns the strengths under which the runs are more probable.
func (h *heredity) learn(post *posterior) strengths {
	s := strengths{map[lineage]float64{}, map[kinship][]float64{}}
	energy, known := post.mean.Energies()[h.terms:], post.known[h.terms:]
	totals := map[lineage]float64{}
	at := 0
	for _, f := range h.families {
		n := f.parents.Cols
		floats.Div(energy[at:at+n], f.norms)
		s.lineages[f.lineage] += floats.Sum(energy[at : at+n])
		totals[f.lineage] += floats.Sum(known[at : at+n])
		at += n
	}
	for line, total := range totals {
		s.lineages[line] /= total
	}
	at = 0
	for _, f := range h.families {
		for range f.parents.Cols {
			const w = 3 // the weight of a feature's own evidence against its lineage's
			s.families[f.kinship] = append(s.families[f.kinship], (s.lineages[f.lineage]+w*energy[at])/(1+w*known[at]))
			at++
		}
	}
	return s
}
