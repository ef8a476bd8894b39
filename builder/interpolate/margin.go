package interpolate

import (
	"cmp"
	"container/heap"
	"iter"
	"math"
	"slices"

	"github.com/opgen/opgen/builder/interpolate/newton"
	"github.com/opgen/opgen/surrogate"
)

// A margin holds the indices that the grid could take next, with their
// predicted sizes. It has fewer entries than the grid's points have numbers.
type margin struct {
	*predictor
	candidates [][]candidate // by their newest parent
	fresh      int           // how many of those lists have predictions
	credit     int           // predictions that the runs since the last full refresh have paid for

	predicted []float64 // for each index in the grid, the size that it was expected to have
}

// A candidate is an index raised in one coordinate.
type candidate struct {
	coordinate int32
	size       float32
}

func newMargin(p *predictor) margin {
	first := make([]candidate, len(p.grid.Axes))
	for j := range first {
		first[j].coordinate = int32(j)
	}
	m := margin{predictor: p, candidates: [][]candidate{first}, predicted: []float64{0}}
	m.refresh()
	return m
}

// opened yields the coordinates in which the grid's newest index can be raised.
func opened(g *newton.Grid) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		ix := g.At(g.Len() - 1)
		for j := range g.Opened() {
			if ix[0] != (surrogate.Factor{Coordinate: j, Degree: newton.MaxDegree}) && !yield(j) {
				return
			}
		}
	}
}

// newestParent names the grid's newest index as the margin does.
func newestParent(g *newton.Grid) (int, int32) {
	parents := g.Parents(g.Len() - 1)
	parent := slices.Max(parents)
	return int(parent), g.At(g.Len() - 1)[slices.Index(parents, parent)].Coordinate
}

// advance replaces the grid's newest index by the candidates that it opens.
func (m *margin) advance() {
	parent, j := newestParent(m.grid)
	list := m.candidates[parent]
	k := slices.IndexFunc(list, func(c candidate) bool { return c.coordinate == j })
	m.predicted = append(m.predicted, float64(list[k].size))
	m.candidates[parent] = slices.Delete(list, k, k+1)

	list = nil
	for j := range opened(m.grid) {
		list = append(list, candidate{coordinate: j})
	}
	m.candidates = append(m.candidates, list)
	m.credit += 256
}

// refresh predicts the new candidates, and the old ones again as often as a
// constant cost per run allows.
func (m *margin) refresh() {
	count := 0
	for _, list := range m.candidates {
		count += len(list)
	}
	if count <= m.credit+1<<13 {
		m.fresh, m.credit = 0, 0
	}
	for i, list := range m.candidates {
		if i == 0 || i >= m.fresh {
			for k, c := range list {
				list[k].size = float32(m.predict(i, c.coordinate))
			}
		}
	}
	m.fresh = len(m.candidates)
}

// energy returns the sum of the squares of the predicted sizes.
func (m *margin) energy() (sum float64) {
	for _, list := range m.candidates {
		for _, c := range list {
			sum += square(float64(c.size))
		}
	}
	return sum
}

// plan yields at least n indices if there are so many, each admissible after
// those before it: the wanted ones that the grid lacks, then the best
// candidates. It takes predictions for true meanwhile, so that a wide batch
// can go several degrees deep, and leaves all as it was.
func (m *margin) plan(wanted iter.Seq[surrogate.Index], n int) iter.Seq[surrogate.Index] {
	return func(yield func(surrogate.Index) bool) {
		g, known := m.grid, m.grid.Len()
		defer func() {
			g.Truncate(known)
			m.sizes, m.logs = m.sizes[:known], m.logs[:known]
		}()
		best, bar := m.best(n)
		take := func() bool {
			newest := g.Len() - 1
			m.assume(m.predict(newestParent(g)))
			for j := range opened(g) {
				if size := float32(m.predict(newest, j)); size > bar {
					heap.Push(&best, choice{newest, candidate{j, size}})
				}
			}
			return yield(g.At(newest))
		}
		for ix := range wanted {
			if g.Add(ix) && !take() {
				return
			}
		}
		for len(best) > 0 {
			if c := heap.Pop(&best).(choice); g.Raise(c.parent, c.coordinate) && !take() {
				return
			}
		}
	}
}

// best returns the n best candidates, and a size that no other exceeds.
func (m *margin) best(n int) (best choices, bar float32) {
	bar = -1
	trim := func() {
		slices.SortFunc(best, choice.compare)
		if len(best) > n {
			best, bar = best[:n], best[n].size
		}
	}
	for parent, list := range m.candidates {
		for _, c := range list {
			if parent == 0 && m.blind(c.coordinate) {
				c.size = math.MaxFloat32
			}
			if c.size > bar {
				if best = append(best, choice{parent, c}); len(best) > 2*n {
					trim()
				}
			}
		}
	}
	trim()
	return best, bar
}

type choice struct {
	parent int
	candidate
}

func (c choice) compare(d choice) int {
	return cmp.Or(cmp.Compare(d.size, c.size), c.parent-d.parent, int(c.coordinate-d.coordinate))
}

// choices is a heap, with the best choice first.
type choices []choice

func (h choices) Len() int           { return len(h) }
func (h choices) Less(i, j int) bool { return h[i].compare(h[j]) < 0 }
func (h choices) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *choices) Push(c any)        { *h = append(*h, c.(choice)) }
func (h *choices) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
