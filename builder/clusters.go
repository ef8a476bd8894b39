package builder

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/internal/lists"
)

// clusters returns the rows whose input fields lie in tight clusters, if that is the rule. It is for
// snapshots and noisy copies that were shuffled, so that neither their order nor their outputs link them.
func (b *build) clusters(rows []run) partition {
	first := 0
	for _, in := range b.spec.Inputs {
		if first += in.Size(); in.Field == nil {
			continue
		}
		field := func(r run) []float64 { return r.x[first-in.Size() : first] }
		if labels := newSketch(lists.Each(rows, field)).clusters(); labels != nil {
			of := map[string]int{}
			for i, r := range rows {
				of[r.id] = labels[i]
			}
			return partitionBy(rows, func(r run) []float64 { return []float64{float64(of[r.id])} })
		}
	}
	return nil
}

// clusters labels the fields by single linkage, or returns nil if they could be independent draws. A cluster
// is a largest small set that lies far from all other fields, compared with the longest link within it.
func (s sketch) clusters() []int {
	const (
		apart      = 2   // times the longest link
		leastShare = 0.7 // of the fields; chance puts under half of them in clusters
		fewest     = 8   // clusters, below which they are kinds of input that will come again
		leastRows  = 4 * fewest
	)
	n := len(s.fields)
	if n < leastRows || !s.crowded() {
		return nil
	}
	tree := s.spanningTree()
	if ends(tree) < fewest { // a family of one parameter, whose gaps are chance
		return nil
	}
	labels, sets, longest := linalg.Range(0, n), make([][]int, n), make([]float64, n)
	for i := range sets {
		sets[i] = []int{i}
	}
	setOf := linalg.Range(0, n)
	for _, l := range tree {
		p, q := setOf[l.from], setOf[l.to]
		for _, k := range []int{p, q} {
			if len(sets[k]) <= n/fewest && longest[k] > 0 && l.length > apart*longest[k] {
				for _, i := range sets[k] {
					labels[i] = n + k
				}
			}
		}
		if len(sets[p]) < len(sets[q]) {
			p, q = q, p
		}
		for _, i := range sets[q] {
			setOf[i] = p
		}
		sets[p], longest[p] = append(sets[p], sets[q]...), l.length
	}
	if clustered := slices.DeleteFunc(slices.Clone(labels), func(label int) bool { return label < n }); float64(len(clustered)) < leastShare*float64(n) {
		return nil
	}
	return labels
}

// crowded reports whether most fields have a neighbour that is far nearer than the typical one.
// It spares independent fields of many modes the quadratic time of a spanning tree.
func (s sketch) crowded() bool {
	const nearer = 3
	var count int
	for _, i := range s.probes {
		if distances := s.distances(i, s.fields); len(distances) > 0 && nearer*slices.Min(distances) < linalg.Quantile(0.5, distances, nil) {
			count++
		}
	}
	return 2*count > len(s.probes)
}

// An edge joins two fields.
type edge struct {
	from, to int
	length   float64
}

// ends counts a tree's leaves.
func ends(tree []edge) int {
	degrees := make([]float64, len(tree)+1)
	for _, e := range tree {
		degrees[e.from]++
		degrees[e.to]++
	}
	return floats.Count(func(degree float64) bool { return degree == 1 }, degrees)
}

// spanningTree returns the edges of the minimum spanning tree by Prim's algorithm, the shortest first.
func (s sketch) spanningTree() (tree []edge) {
	x := linalg.Stack(s.fields).Shift(-1, linalg.Mean(s.fields))
	energies := x.Energies()
	open := lists.Each(linalg.Range(1, x.Rows), func(i int) edge { return edge{0, i, math.Inf(1)} })
	for last := 0; len(open) > 0; {
		least := 0
		for k, e := range open {
			if square := energies[last] + energies[e.to] - 2*floats.Dot(x.Row(last), x.Row(e.to)); square < e.length {
				open[k] = edge{last, e.to, square}
			}
			if open[k].length < open[least].length {
				least = k
			}
		}
		e := open[least]
		e.length, last = floats.Distance(s.fields[e.from], s.fields[e.to], 2), e.to
		tree, open[least], open = append(tree, e), open[len(open)-1], open[:len(open)-1]
	}
	slices.SortStableFunc(tree, func(a, b edge) int { return cmp.Compare(a.length, b.length) })
	return tree
}
