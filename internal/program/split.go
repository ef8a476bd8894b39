package program

import (
	"cmp"
	"math"
	"slices"
)

// A split is a term of a bilinear form: coefficient · column · partner.
type split struct {
	coefficient     float64
	column, partner Index
}

// What a half of a term costs, in multiply-adds: to multiply out, and to be a
// partner, which has a row of its own.
const productCost, partnerCost = 4, 3

// splitTerms splits each term of a polynomial with one component so that few
// distinct halves remain. A term's factors are ordered by how many terms use
// their coordinate and cut once, the popular ones making the column. Each term
// takes the cut that is cheapest if a half's cost is shared among its users: at
// first all that could use it, and in later rounds those that do.
func splitTerms(terms []Term) []split {
	popularity := map[int32]int{}
	for _, t := range terms {
		for _, f := range t.Index {
			popularity[f.Coordinate]++
		}
	}
	var columns, partners halves
	ordered, cuts := make([]Index, len(terms)), make([][][2]int, len(terms))
	for i, t := range terms {
		ix := slices.Clone(t.Index)
		slices.SortStableFunc(ix, func(a, b Factor) int { return cmp.Compare(popularity[b.Coordinate], popularity[a.Coordinate]) })
		ordered[i], cuts[i] = ix, make([][2]int, len(ix)+1)
		for k := range ix {
			cuts[i][k+1][0] = columns.extend(cuts[i][k][0], ix[k], 0)
			back := len(ix) - 1 - k
			cuts[i][back][1] = partners.extend(cuts[i][back+1][1], ix[back], partnerCost)
		}
	}

	chosen := make([]int, len(terms))
	for round := range 4 {
		for i := range terms {
			if round > 0 {
				columns.use(cuts[i][chosen[i]][0], -1)
				partners.use(cuts[i][chosen[i]][1], -1)
			}
			price := func(k int) float64 { return columns.share(cuts[i][k][0]) + partners.share(cuts[i][k][1]) }
			for k := range cuts[i] {
				if price(k) < price(chosen[i]) {
					chosen[i] = k
				}
			}
			if round > 0 {
				columns.use(cuts[i][chosen[i]][0], 1)
				partners.use(cuts[i][chosen[i]][1], 1)
			}
		}
		if round == 0 {
			clear(columns.users)
			clear(partners.users)
			for i, k := range chosen {
				columns.use(cuts[i][k][0], 1)
				partners.use(cuts[i][k][1], 1)
			}
		}
	}

	splits := make([]split, len(terms))
	byCoordinate := func(a, b Factor) int { return cmp.Compare(a.Coordinate, b.Coordinate) }
	for i, k := range chosen {
		splits[i] = split{terms[i].Coefficients[0], ordered[i][:k], ordered[i][k:]}
		slices.SortFunc(splits[i].column, byCoordinate)
		slices.SortFunc(splits[i].partner, byCoordinate)
	}
	return splits
}

// halves numbers the candidates for one side of a split from 1. Number 0 is the
// empty half, which is free.
type halves struct {
	numbers      map[extension]int
	costs, users []int
}

type extension struct {
	half   int
	factor Factor
}

// extend counts a use of a half with one more factor, and returns its number.
func (h *halves) extend(half int, f Factor, cost int) int {
	if h.numbers == nil {
		h.numbers, h.costs, h.users = map[extension]int{}, []int{0}, []int{0}
	}
	n, ok := h.numbers[extension{half, f}]
	if !ok {
		if half != 0 {
			cost += productCost
		}
		n = len(h.costs)
		h.numbers[extension{half, f}], h.costs, h.users = n, append(h.costs, cost), append(h.users, 0)
	}
	h.users[n]++
	return n
}

func (h *halves) use(half, change int) {
	if half != 0 {
		h.users[half] += change
	}
}

// share returns what one more user of a half would pay.
func (h *halves) share(half int) float64 {
	if half == 0 {
		return 0
	}
	return float64(h.costs[half]) / float64(h.users[half]+1)
}

// groupRows orders rows so that each run of eight shares most of its columns,
// and a target can store it densely. A run starts with the longest row left, and
// then takes from the next longest the one that best fits the columns it has.
func groupRows(rows []Row) []int32 {
	const runLength, window = 8, 64
	order := Span(0, len(rows))
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(len(rows[b].Columns), len(rows[a].Columns)) })
	if len(rows) <= runLength {
		return order
	}
	// Columns are numbered anew, so that the work does not grow with other polynomials.
	numbers, columns := map[int32]int{}, make([][]int, len(rows))
	for i, r := range rows {
		for _, c := range r.Columns {
			if _, ok := numbers[c]; !ok {
				numbers[c] = len(numbers)
			}
			columns[i] = append(columns[i], numbers[c])
		}
	}
	usedBy := make([]int, len(numbers)) // the last run to use each, from 1
	for i := range order {
		run := i/runLength + 1
		if i%runLength > 0 {
			best, most := i, math.MinInt
			for j := i; j < min(i+window, len(order)); j++ {
				fit := 0
				for _, c := range columns[order[j]] {
					if usedBy[c] == run {
						fit++
					} else {
						fit--
					}
				}
				if fit > most {
					best, most = j, fit
				}
			}
			chosen := order[best]
			copy(order[i+1:], order[i:best])
			order[i] = chosen
		}
		for _, c := range columns[order[i]] {
			usedBy[c] = run
		}
	}
	return order
}
