package surrogate

import (
	"cmp"
	"slices"

	"github.com/opgen/opgen/runtime"
)

// polynomials lowers a core of polynomials, which share their products.
func (l *tabling[F]) polynomials() {
	l.recurrences()
	products := productTable{coordinates: l.p.Coordinates, to: int32(l.p.NumSlots), slots: map[string]int32{}}
	splits := make([][]split, len(l.s.Outputs))
	var needed []Index
	for i := range l.s.Outputs {
		p := &l.s.Outputs[i].Polynomial
		if p.Rank() == 1 {
			splits[i] = splitTerms(p.Terms)
			for _, s := range splits[i] {
				needed = append(needed, s.column, s.partner)
			}
			continue
		}
		for _, t := range p.Terms {
			needed = append(needed, t.Index)
		}
	}
	// Short products come first, so that few wait for the one before.
	slices.SortStableFunc(needed, func(a, b Index) int { return cmp.Compare(len(a), len(b)) })
	for _, ix := range needed {
		products.slot(ix)
	}
	if products.pairs != nil {
		l.p.Steps = append(l.p.Steps, &runtime.Products[F]{To: l.p.NumSlots, Pairs: products.pairs})
		l.p.NumSlots += len(products.pairs) / 2
	}

	for i := range l.s.Outputs {
		out := &l.s.Outputs[i]
		var o *runtime.Output[F]
		if out.Rank() == 1 {
			o = l.bilinear(out, splits[i], &products)
		} else {
			o = l.jagged(out, &products)
		}
		switch link := out.Link; link.Kind {
		case Exponential:
			o.Link = &runtime.Exponential{Sign: link.Sign, Lo: link.Lo, Hi: link.Hi}
		case Reciprocal:
			o.Link = &runtime.Reciprocal{Sign: link.Sign, Lo: link.Lo, Hi: link.Hi}
		}
	}
}

// recurrences gives each coordinate the slots and the triples for the degrees
// that some term uses. Legendre's triples come first, and are shared.
func (l *tabling[F]) recurrences() {
	lowered := l.p.Coordinates
	for i := range l.s.Outputs {
		for _, t := range l.s.Outputs[i].Terms {
			for _, f := range t.Index {
				lowered[f.Coordinate].Degree = max(lowered[f.Coordinate].Degree, int(f.Degree))
			}
		}
	}
	coordinates, shared := l.s.Coordinates(), 0
	for i, c := range coordinates {
		if c.Basis.A == nil {
			shared = max(shared, lowered[i].Degree)
		}
	}
	l.placeCoordinates()
	l.triples(Basis{}, shared)
	for i, c := range coordinates {
		to := &lowered[i]
		if to.Degree == 0 {
			continue
		}
		to.Log, to.Pole, to.Centre, to.Scale = c.Map.Log, c.Map.Pole, c.Map.Centre, c.Map.Scale
		if c.Basis.A != nil {
			to.Recurrence = len(l.p.Recurrences)
			l.triples(c.Basis, to.Degree)
		}
	}
}

func (l *tabling[F]) triples(b Basis, degree int) {
	var behind float64
	for k := range degree {
		alpha, beta := b.Recurrence(k)
		// Subtracting from zero leaves no negative zero, which no literal has.
		l.p.Recurrences = append(l.p.Recurrences, F(1/beta), round[F](0-alpha/beta), F(0-behind/beta))
		behind = beta
	}
}

// jagged lowers a polynomial as a row for each component. The terms that feed
// most components come first, so each row's columns begin those of the first.
func (l *tabling[F]) jagged(out *Expansion, products *productTable) *runtime.Output[F] {
	terms := slices.Clone(out.Terms)
	slices.SortStableFunc(terms, func(a, b Term) int { return cmp.Compare(len(b.Coefficients), len(a.Coefficients)) })
	rows := make([]affineRow, out.Rank())
	columns := make([]int32, 0, len(terms))
	for _, t := range terms {
		if len(t.Index) == 0 {
			for j, c := range t.Coefficients {
				rows[j].bias = c
			}
			continue
		}
		columns = append(columns, products.slot(t.Index))
		for j, c := range t.Coefficients {
			rows[j].columns, rows[j].values = columns, append(rows[j].values, c)
		}
	}
	o := l.output(out, rows)
	if len(rows) > 0 {
		o.Slot = l.reserve(len(rows))
		l.p.Steps = append(l.p.Steps, &runtime.Jagged[F]{To: o.Slot, Sums: lowerRows[F](rows)})
	}
	return o
}

// bilinear lowers a polynomial with one component as a row for each partner.
func (l *tabling[F]) bilinear(out *Expansion, splits []split, products *productTable) *runtime.Output[F] {
	whole := []affineRow{{}}
	var pairs [][2]int32 // the slots of each term's partner and column
	for _, s := range splits {
		if len(s.partner)+len(s.column) == 0 {
			whole[0].bias = s.coefficient
			continue
		}
		pairs = append(pairs, [2]int32{products.slot(s.partner), products.slot(s.column)})
		whole[0].values = append(whole[0].values, s.coefficient)
	}
	o := l.output(out, whole)
	o.Slot = l.p.NumSlots
	l.p.NumSlots++

	partners, rows, place := []int32{0}, []affineRow{{bias: whole[0].bias}}, map[int32]int{0: 0}
	for k, pair := range pairs {
		i, ok := place[pair[0]]
		if !ok {
			i, place[pair[0]] = len(rows), len(rows)
			partners, rows = append(partners, pair[0]), append(rows, affineRow{})
		}
		if r := &rows[i]; pair[1] == 0 {
			r.bias = whole[0].values[k]
		} else {
			r.columns, r.values = append(r.columns, pair[1]), append(r.values, whole[0].values[k])
		}
	}
	order := panelOrder(rows, l.p.NumSlots)
	step := &runtime.Bilinear[F]{To: o.Slot, Keep: l.reserve(len(rows))}
	sorted := make([]affineRow, len(rows))
	for i, from := range order {
		step.Partners, sorted[i] = append(step.Partners, partners[from]), rows[from]
	}
	step.Sums = lowerRows[F](sorted)
	l.p.Steps = append(l.p.Steps, step)
	return o
}

// A productTable gives slots to products of the coordinates' polynomials.
type productTable struct {
	coordinates []runtime.Coordinate
	to          int32 // the slot of the first product
	pairs       []int32
	slots       map[string]int32
}

// slot returns the slot of ix, and adds the products that it needs.
func (t *productTable) slot(ix Index) int32 {
	if slot, ok := t.find(ix); ok {
		return slot
	}
	drop := len(ix) - 1
	for i := drop; i >= 0; i-- {
		if _, ok := t.find(without(ix, i)); ok {
			drop = i
			break
		}
	}
	rest, factor := t.slot(without(ix, drop)), t.slot(ix[drop:drop+1])
	slot := t.to + int32(len(t.pairs)/2)
	t.pairs, t.slots[ix.Key()] = append(t.pairs, rest, factor), slot
	return slot
}

func (t *productTable) find(ix Index) (int32, bool) {
	switch len(ix) {
	case 0:
		return 0, true
	case 1:
		return int32(t.coordinates[ix[0].Coordinate].Slot) + (ix[0].Degree-1)*runtime.GroupSize, true
	}
	slot, ok := t.slots[ix.Key()]
	return slot, ok
}

func without(ix Index, i int) Index { return slices.Concat(ix[:i], ix[i+1:]) }
