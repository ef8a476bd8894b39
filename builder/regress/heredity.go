package regress

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/builder/regress/dense"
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

// A family is the terms that share one B_j.
type family struct {
	kinship
	children  []int
	parents   dense.Matrix // the leading components of each child's parent
	norms     []float64    // the squared norm that each column of parents had, before it was made 1
	variances []float64    // of each feature's coefficient, which is a column of B_j times that norm
}

// A kinship names a family.
type kinship struct {
	lineage
	degree int
}

// A lineage is the families of one coordinate under one rule.
type lineage struct {
	rule       rule
	coordinate int
}

type rule int

const (
	operator rule = iota
	ridge
	product
)

// fewColumns is the rank up to which a family is not worth a matrix product.
const fewColumns = 3

// rows is the number of terms and features.
func (h *heredity) rows() int { return h.terms + h.features }

// extend fills in the features' rows, which are zero, from the terms' rows above them.
func (h *heredity) extend(phi dense.Matrix) dense.Matrix {
	at := h.terms
	for _, f := range h.families {
		rows := phi.View(at, 0, f.parents.Cols, phi.Cols)
		at += rows.Rows
		if rows.Rows > fewColumns {
			rows.Set(dense.TMul(f.parents, phi.Pick(f.children)))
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
func (h *heredity) collapse(c dense.Matrix) dense.Matrix {
	at := h.terms
	for _, f := range h.families {
		rows := c.View(at, 0, f.parents.Cols, c.Cols)
		at += rows.Rows
		if rows.Rows > fewColumns {
			inherited := dense.Mul(f.parents, rows)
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

// strengths are the prior variances of the features, as learned so far.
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

// newHeredity returns the strongest features, about count of them, for a
// prior's terms. The parents have the coefficients c, whose columns are in
// falling order of size.
func newHeredity(p *prior, a *axes, parents []term, c dense.Matrix, s strengths, count int) *heredity {
	places := make(map[term]int, len(parents))
	for i, t := range parents {
		places[t] = i
	}
	type member struct {
		child, parent int
		weight        float64
	}
	var order []kinship
	members := map[kinship][]member{}
	join := func(k kinship, child int, parent term, weight float64) {
		if k.rule == ridge && c.Cols > 8 || k.rule == product && c.Cols > 8 {
			return
		}
		if at := places[parent]; at > 0 {
			if members[k] == nil {
				order = append(order, k)
			}
			members[k] = append(members[k], member{child, at, weight})
		}
	}
	var bases []func(int) (float64, float64)
	for j, top := range degrees(p.terms, len(a.laws)) {
		bases = append(bases, a.coordinate(j, top).Basis.Recurrence)
	}
	for i, t := range p.terms {
		degree := t.degree()
		for _, f := range t.factors() {
			j, k := f.coordinate(), f.degree()
			_, raise := bases[j](k - 1) // y·p_{k−1} = raise·p_k + …
			parent, _ := t.bump(j, -1, maxDegree)
			join(kinship{lineage{operator, j}, 0}, i, parent, raise*math.Pow(float64(degree), -0.7))
			join(kinship{lineage{ridge, j}, degree}, i, parent, raise)
			parent, _ = t.bump(j, -k, maxDegree)
			join(kinship{lineage{product, j}, k}, i, parent, math.Pow(0.3, float64(k-1)))
		}
	}

	// A feature's worth is the variance that it gives to the terms.
	var families []family
	var all []float64
	for _, k := range order {
		kin := members[k]
		rank := min(c.Cols, len(kin)/2)
		if rank == 0 {
			continue
		}
		f := family{kinship: k, parents: dense.New(len(kin), rank), variances: make([]float64, rank)}
		worth := make([]float64, rank)
		var own float64
		for i, m := range kin {
			f.children = append(f.children, m.child)
			own += p.variances[m.child]
			for col, v := range floats.ScaleTo(f.parents.Row(i), m.weight, c.Row(m.parent)[:rank]) {
				worth[col] += v * v
			}
		}
		// A new lineage starts with a share of its children's own variance, and
		// none falls so low that it could not recover.
		par := own / (floats.Sum(worth) + 1e-100)
		strength, ok := s.lineages[k.lineage]
		if !ok {
			strength = par * 0.1
		}
		for col := range worth {
			v := strength
			if learned := s.families[k]; col < len(learned) {
				v = learned[col]
			}
			f.variances[col] = worth[col] * min(max(v, par*0.003), 10.0)
		}
		f.norms = worth
		families, all = append(families, f), append(all, f.variances...)
	}
	slices.Sort(all)
	h := &heredity{terms: len(p.terms)}
	for _, f := range families {
		var rank int
		for col, v := range f.variances {
			if f.norms[col] < 1e-100 {
				break
			}
			if v >= all[max(len(all)-count, 0)] {
				rank++
			}
		}
		if rank > 0 {
			f.parents, f.variances = f.parents.View(0, 0, f.parents.Rows, rank), f.variances[:rank]
			f.norms = f.norms[:rank]
			for col, norm := range f.norms {
				scale := 1 / math.Sqrt(norm)
				for i := range f.children {
					f.parents.Row(i)[col] *= scale
				}
			}
			h.families, h.features = append(h.families, f), h.features+rank
		}
	}
	return h
}
