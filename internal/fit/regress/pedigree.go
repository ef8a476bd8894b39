package regress

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A pedigree predicts a term's kind in a [mixture] from its parents' kinds, which
// the runs reveal better. Raising the degree in a coordinate changes the kind by
// that coordinate's table of probabilities.
type pedigree struct {
	parents [][]parent // of each term
	chances []byKind   // that each term is of each kind
	tables  map[int]*[kinds]byKind
}

type parent struct{ term, coordinate int }

type byKind [kinds]float64

// newPedigree returns one for so many rows, the first of which are the terms.
func newPedigree(terms []term, rows int) *pedigree {
	p := &pedigree{parents: make([][]parent, rows), chances: make([]byKind, rows)}
	at := places(terms)
	for i, t := range terms {
		for _, f := range t.factors() {
			if lower, _ := t.bump(f.coordinate(), -1, maxDegree); at[lower] > 0 {
				p.parents[i] = append(p.parents[i], parent{at[lower], f.coordinate()})
			}
		}
	}
	return p
}

// odds returns the log odds of each kind, given the term's parents. Tables that
// are counted from uncertain kinds are blurred, which squaring makes up for.
func (p *pedigree) odds(term int) (odds byKind) {
	for _, parent := range p.parents[term] {
		if table := p.tables[parent.coordinate]; table != nil {
			for kind := range odds {
				sum := 1e-3
				for from, chance := range p.chances[parent.term] {
					sum += chance * table[from][kind]
				}
				odds[kind] += 2 * math.Log(sum)
			}
		}
	}
	return odds
}

// learn counts the tables afresh.
func (p *pedigree) learn(cavities []cavity) {
	p.tables = map[int]*[kinds]byKind{}
	for _, cv := range cavities {
		for _, parent := range p.parents[cv.term] {
			if p.tables[parent.coordinate] == nil {
				p.tables[parent.coordinate] = new([kinds]byKind)
			}
			for from, chance := range p.chances[parent.term] {
				floats.AddScaled(p.tables[parent.coordinate][from][:], chance*cv.known, p.chances[cv.term][:])
			}
		}
	}
	for _, table := range p.tables {
		for from := range table {
			row := table[from][:]
			floats.AddConst(0.3, row)
			floats.Scale(1/floats.Sum(row), row)
		}
	}
}
