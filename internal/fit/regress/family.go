package regress

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/surrogate"
)

// A family is the terms that share one B_j of a [heredity]. It has a feature for
// each leading component of the parents.
type family struct {
	kinship
	children  []int
	parents   linalg.Matrix // children × features; each column is a unit vector
	norms     []float64     // the squared norm that each column had before
	variances []float64     // of each feature's coefficient: a column of B_j, times that norm
}

// A kinship names a family.
type kinship struct {
	lineage
	degree int
}

// A lineage is the families of one coordinate j under one rule.
type lineage struct {
	rule       rule
	coordinate int
}

type rule int

const (
	operator rule = iota // the parent is ν − e_j, and there is one family
	ridge                // the same, with a family for each total degree
	product              // the parent is ν without j, with a family for each degree in j
)

// A member is a child whose coefficients are weight · B_j times its parent's.
type member struct {
	child, parent int
	weight        float64
}

// kin sorts terms into families, as far as their parents are among the given ones.
func kin(terms, parents []term, a *axes) (order []kinship, members map[kinship][]member) {
	at := places(parents)
	members = map[kinship][]member{}
	join := func(k kinship, child int, parent term, weight float64) {
		if at[parent] == 0 { // absent, or the constant
			return
		}
		if members[k] == nil {
			order = append(order, k)
		}
		members[k] = append(members[k], member{child, at[parent], weight})
	}
	var bases []surrogate.Basis
	for j, top := range degrees(terms, len(a.laws)) {
		bases = append(bases, a.coordinate(j, top).Basis)
	}
	for i, t := range terms {
		degree := t.degree()
		for _, f := range t.factors() {
			j, k := f.coordinate(), f.degree()
			_, raise := bases[j].Recurrence(k - 1) // y·p_{k−1} = raise·p_k + …
			parent, _ := t.bump(j, -1, maxDegree)
			// The power is 0 for an affine operator and −1 for an exponential.
			join(kinship{lineage{operator, j}, 0}, i, parent, raise*math.Pow(float64(degree), -0.7))
			join(kinship{lineage{ridge, j}, degree}, i, parent, raise)
			parent, _ = t.bump(j, -k, maxDegree)
			join(kinship{lineage{product, j}, k}, i, parent, math.Pow(0.3, float64(k-1)))
		}
	}
	return order, members
}

// newFamily returns a family with all the features that it could use. The
// parents have the coefficients c, and the children their own variances.
func newFamily(k kinship, members []member, c linalg.Matrix, own []float64, s strengths) family {
	rank := min(c.Cols, len(members)/2)
	switch {
	case k.rule == ridge && c.Cols > narrow:
		rank = 0
	case k.rule != operator:
		rank = min(rank, 4)
	}
	f := family{kinship: k}
	columns := linalg.New(rank, len(members))
	var total float64
	for i, m := range members {
		f.children, total = append(f.children, m.child), total+own[m.child]
		for col, v := range c.Row(m.parent)[:rank] {
			columns.Row(col)[i] = m.weight * v
		}
	}
	f.norms = columns.Energies()
	// At par, the children would inherit as much variance as they own. A new
	// lineage starts below that, and none falls so low that it could not recover.
	par := total / floats.Sum(f.norms)
	strength, ok := s.lineages[k.lineage]
	if !ok {
		strength = par / 10
	}
	for col, norm := range f.norms {
		if norm < 1e-100 {
			break
		}
		v := strength
		if learned := s.families[k]; col < len(learned) {
			v = learned[col]
		}
		f.variances = append(f.variances, norm*min(max(v, par/300), 10))
		floats.Scale(1/math.Sqrt(norm), columns.Row(col))
	}
	f.parents = columns.T()
	return f
}

// newHeredity returns the strongest features, about count of them, for a
// prior's terms. The parents have the coefficients c, whose columns are in
// falling order of size.
func newHeredity(p *prior, a *axes, parents []term, c linalg.Matrix, s strengths, count int) *heredity {
	order, members := kin(p.terms, parents, a)
	var families []family
	var all []float64
	for _, k := range order {
		f := newFamily(k, members[k], c, p.variances, s)
		families, all = append(families, f), append(all, f.variances...)
	}
	slices.Sort(all)
	h := &heredity{terms: len(p.terms)}
	for _, f := range families {
		var rank int
		for _, v := range f.variances {
			if v >= all[max(len(all)-count, 0)] {
				rank++
			}
		}
		if rank > 0 {
			f.parents, f.norms, f.variances = f.parents.View(0, 0, f.parents.Rows, rank), f.norms[:rank], f.variances[:rank]
			h.families, h.features = append(h.families, f), h.features+rank
		}
	}
	return h
}
