package relu

import (
	"cmp"
	"slices"

	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/surrogate"
)

// layers returns the strict network that gives the outputs. It uses up g.
//
// A layer reads only the one before it. Neurons are not negative, so a weight
// of 1 carries one through a layer. A row that would have several neurons
// carried for it alone instead adds them, as they become ready, to a running
// sum, which an offset keeps positive.
func (g *graph) layers(outputs []form) []surrogate.Layer {
	last := 1
	for _, f := range outputs {
		for _, t := range f.terms {
			last = max(last, g.neurons[t.source].level+1)
		}
	}
	first := len(g.neurons)
	for _, f := range outputs {
		g.neurons = append(g.neurons, neuron{form: f, level: last})
	}
	until := g.lifetimes(first)

	layers := make([]surrogate.Layer, last)
	// place adds a row over the columns of the level before, and returns its own column.
	place := func(level int, f form) int {
		f = f.merged()
		var row surrogate.Row
		for _, t := range f.terms {
			row.Columns, row.Values = append(row.Columns, int32(t.source)), append(row.Values, t.weight)
		}
		layer := &layers[level-1]
		layer.Rows, layer.Bias = append(layer.Rows, row), append(layer.Bias, f.constant)
		return len(layer.Rows) - 1
	}
	columns := make([][]int, len(g.neurons)) // of each neuron, from its own level on
	for id, n := range g.neurons {
		switch {
		case n.level == 0:
			columns[id] = []int{id}
			layers[0].Cols++
			continue
		case until[id] == 0:
			continue
		}
		ready := func(t term) int { return min(until[t.source], n.level-1) }
		terms := slices.SortedStableFunc(slices.Values(n.terms), func(a, b term) int { return cmp.Compare(ready(a), ready(b)) })
		var offset float64
		for _, t := range terms {
			if ready(t) < n.level-1 {
				offset -= min(t.weight, 0) * g.neurons[t.source].hi
			}
		}
		offset = decimal.Above(offset, 2)

		row, level := form{constant: offset}, n.level-1
		if len(terms) > 0 {
			level = ready(terms[0])
		}
		for _, t := range terms {
			for ; level < ready(t); level++ {
				row = single(place(level+1, row))
			}
			row.add(t.weight, single(columns[t.source][level-g.neurons[t.source].level]))
		}
		for ; level < n.level-1; level++ {
			row = single(place(level+1, row))
		}
		row.constant = n.constant
		if offset > 0 {
			row.constant = decimal.Within(n.constant-offset, 1e-14*max(offset, n.constant, -n.constant)/2)
		}
		for level := n.level; level <= until[id]; level++ {
			column := place(level, row)
			columns[id], row = append(columns[id], column), single(column)
		}
	}
	for l := 1; l < last; l++ {
		layers[l].Cols = len(layers[l-1].Rows)
	}
	return layers
}

// lifetimes returns the last level that holds each neuron, or 0 for one that no
// output needs. The outputs are the neurons from first on.
func (g *graph) lifetimes(first int) []int {
	until := make([]int, len(g.neurons))
	for id, n := range slices.Backward(g.neurons) {
		if id >= first {
			until[id] = n.level
		}
		if until[id] > 0 {
			for _, t := range n.terms {
				until[t.source] = g.neurons[t.source].level
			}
		}
	}
	// Short rows come first: what they carry is then there for the others.
	for _, short := range []bool{true, false} {
		for id, n := range g.neurons {
			if until[id] == 0 || short != (len(n.terms) <= 2) {
				continue
			}
			early := slices.DeleteFunc(slices.Clone(n.terms), func(t term) bool { return until[t.source] >= n.level-1 })
			if short || len(early) == 1 {
				for _, t := range early {
					until[t.source] = n.level - 1
				}
			}
		}
	}
	return until
}
