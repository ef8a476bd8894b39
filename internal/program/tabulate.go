package program

import (
	"cmp"
	"slices"
)

// Tabulate replaces each polynomial by operations on long vectors. It suits
// programs that are too large to unroll.
//
// The polynomials of one argument share a table: 1, the variables' polynomials,
// and products of those. A component is a constant plus a row of a matrix times
// that table. Where few components share each term, a polynomial with one
// component is instead a bilinear form in the table, which needs far fewer
// products. Rows whose columns begin alike share the memory of those.
//
// Short elementwise operations that are alike become one.
func Tabulate(p *Program) *Program {
	p = merge(p)
	groups, own := map[variables][]*series{}, map[Value]*series{}
	for v, op := range p.Ops {
		if op.Kind == Series {
			own[Value(v)] = newSeries(&op)
			groups[op.variables()] = append(groups[op.variables()], own[Value(v)])
		}
	}
	return Rewrite(p, func(b *Builder, v Value, op Op) Value {
		if op.Kind == Concat && op.Nudges == nil {
			return b.join(op.Args)
		}
		if op.Kind != Series {
			return b.Append(op)
		}
		s := own[v]
		if s.sums == nil {
			tabulate(b, op.Args[0], groups[p.Ops[v].variables()])
		}
		return b.Slice(s.sums.result, s.first, op.Size)
	})
}

// A series is a polynomial on its way into a matrix.
type series struct {
	*Polynomial
	constants []float64 // for each component
	terms     []Term    // the others that feed a component
	splits    []split   // of those, in a bilinear form

	sums  *sums
	first int // its first component among those
}

func newSeries(op *Op) *series {
	s := &series{Polynomial: op.Polynomial, constants: make([]float64, op.Size)}
	for _, t := range s.Terms {
		if len(t.Index) == 0 {
			copy(s.constants, t.Coefficients)
		} else if len(t.Coefficients) > 0 {
			s.terms = append(s.terms, t)
		}
	}
	return s
}

// sums are the components that one matrix serves.
type sums struct {
	matrix    Matrix
	constants []float64
	result    Value

	// In a bilinear form, each row plus its bias is multiplied by its partner in
	// the table, and adds to the component that owns it.
	biases           []float64
	partners, owners []int32
}

// tabulate adds the operations for all polynomials of the argument y.
func tabulate(b *Builder, y Value, all []*series) {
	users := map[string]int{}
	for _, s := range all {
		for _, t := range s.terms {
			users[t.Index.Key()]++
		}
	}
	var needed []Index
	for _, s := range all {
		var share float64 // of the products that it would need as a single row
		for _, t := range s.terms {
			share += float64(productCost*min(len(t.Index)-1, 1)) / float64(users[t.Index.Key()])
		}
		if len(s.constants) == 1 && share > float64(len(s.terms)) {
			s.splits = splitTerms(s.terms)
			for _, half := range s.splits {
				needed = append(needed, half.column, half.partner)
			}
			continue
		}
		for _, t := range s.terms {
			needed = append(needed, t.Index)
		}
	}
	t := newProductTable(all[0].Bases, needed)
	table := t.lower(b, y)

	var made []*sums
	for _, s := range all {
		alike := func(m *sums) bool { return m.matrix.Narrow == s.Narrow && (m.owners != nil) == (s.splits != nil) }
		if i := slices.IndexFunc(made, alike); i >= 0 {
			s.sums = made[i]
		} else {
			s.sums = &sums{matrix: Matrix{Outer: 1, Cols: b.Size(table), Inner: 1, Narrow: s.Narrow}}
			made = append(made, s.sums)
		}
		if s.first = len(s.sums.constants); s.splits != nil {
			s.sums.addBilinear(s, t)
		} else {
			s.sums.addJagged(s, t)
		}
		s.sums.constants = append(s.sums.constants, s.constants...)
	}
	for _, m := range made {
		v, n := b.Product(&m.matrix, false, table), len(m.constants)
		if m.owners != nil {
			v = b.Add(b.Fitted("coefficient", len(m.biases), m.biases...), v)
			v = b.Scatter(b.Mul(v, b.Gather(table, m.partners)), m.owners, n)
		}
		m.result = b.Add(b.Fitted("constant", n, m.constants...), v)
	}
}

// addJagged adds a row for each component. The terms that feed most components
// come first, so each row's columns begin those of the first.
func (m *sums) addJagged(s *series, t *productTable) {
	slices.SortStableFunc(s.terms, func(a, b Term) int { return cmp.Compare(len(b.Coefficients), len(a.Coefficients)) })
	rows, columns := make([]Row, len(s.constants)), make([]int32, len(s.terms))
	for k, term := range s.terms {
		columns[k] = t.place(term.Index)
		for j, c := range term.Coefficients {
			rows[j] = Row{columns[:k+1], append(rows[j].Values, c)}
		}
	}
	m.matrix.Rows = append(m.matrix.Rows, rows...)
}

// addBilinear adds a row for each partner.
func (m *sums) addBilinear(s *series, t *productTable) {
	var rows []Row
	var partners []int32
	var biases []float64
	rowOf := map[int32]int{}
	for _, term := range s.splits {
		partner := t.place(term.partner)
		i, ok := rowOf[partner]
		if !ok {
			i, rowOf[partner] = len(rows), len(rows)
			rows, partners, biases = append(rows, Row{}), append(partners, partner), append(biases, 0)
		}
		if len(term.column) == 0 {
			biases[i] = term.coefficient
		} else {
			rows[i] = Row{append(rows[i].Columns, t.place(term.column)), append(rows[i].Values, term.coefficient)}
		}
	}
	for _, i := range groupRows(rows) {
		m.matrix.Rows, m.biases = append(m.matrix.Rows, rows[i]), append(m.biases, biases[i])
		m.partners, m.owners = append(m.partners, partners[i]), append(m.owners, int32(s.first))
	}
}

// A productTable lists 1, each variable's polynomials, and then products of two
// factors, of three and so on. Each is that of an earlier entry and one factor.
type productTable struct {
	bases    []Recurrence // cut to the degrees in use
	firsts   []int32      // the place of each variable's first polynomial
	products [][][2]Index // by the number of factors
	places   map[string]int32
}

func newProductTable(bases []Recurrence, needed []Index) *productTable {
	t := &productTable{bases: make([]Recurrence, len(bases)), places: map[string]int32{}}
	// Short products come first, so that long ones can build on them.
	slices.SortStableFunc(needed, func(a, b Index) int { return cmp.Compare(len(a), len(b)) })
	for _, ix := range needed {
		for _, f := range ix {
			t.bases[f.Coordinate] = bases[f.Coordinate][:max(len(t.bases[f.Coordinate]), int(f.Degree))]
		}
		t.add(ix)
	}
	size := int32(1)
	for _, r := range t.bases {
		t.firsts, size = append(t.firsts, size), size+int32(len(r))
	}
	for _, level := range t.products {
		for _, product := range level {
			t.places[product[0].Key()], size = size, size+1
		}
	}
	return t
}

func (t *productTable) has(ix Index) bool {
	if len(ix) < 2 {
		return true
	}
	_, ok := t.places[ix.Key()]
	return ok
}

// add lists a product, with the factor by which it extends an earlier one.
func (t *productTable) add(ix Index) {
	if t.has(ix) {
		return
	}
	drop := len(ix) - 1
	for i := drop; i >= 0; i-- {
		if t.has(without(ix, ix[i])) {
			drop = i
			break
		}
	}
	t.add(without(ix, ix[drop]))
	for len(t.products) <= len(ix) {
		t.products = append(t.products, nil)
	}
	t.products[len(ix)], t.places[ix.Key()] = append(t.products[len(ix)], [2]Index{ix, ix[drop : drop+1]}), 0
}

func without(ix Index, f Factor) Index {
	i := slices.Index(ix, f)
	return slices.Concat(ix[:i], ix[i+1:])
}

func (t *productTable) place(ix Index) int32 {
	switch len(ix) {
	case 0:
		return 0
	case 1:
		return t.firsts[ix[0].Coordinate] + ix[0].Degree - 1
	}
	return t.places[ix.Key()]
}

// lower returns the table at y.
func (t *productTable) lower(b *Builder, y Value) Value {
	parts := []Value{b.Literal(1, 1), b.Basis(t.bases, 0, y)}
	for _, level := range t.products {
		var rests, factors []int32
		for _, product := range level {
			rests, factors = append(rests, t.place(without(product[0], product[1][0]))), append(factors, t.place(product[1])-1)
		}
		if len(level) > 0 {
			parts = append(parts, b.Mul(b.Gather(b.Concat(parts...), rests), b.Gather(parts[1], factors)))
		}
	}
	return b.Concat(parts...)
}
