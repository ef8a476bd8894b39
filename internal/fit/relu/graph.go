package relu

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/surrogate"
)

// A graph is a network whose neurons may read any earlier ones. Its first
// entries, at level 0, are the coordinates.
type graph struct {
	neurons []neuron
	known   map[string]int // by form, so that none is made twice
}

// A neuron is max(0, form).
type neuron struct {
	form
	interval     // holds all of its values
	level    int // the layer that makes it
}

func newGraph(coordinates []surrogate.Coordinate) *graph {
	g := &graph{known: map[string]int{}}
	for _, c := range coordinates {
		g.neurons = append(g.neurons, neuron{interval: interval{c.Distribution.Lo, c.Distribution.Hi}})
	}
	return g
}

// neuron returns the neuron max(0, f), which the caller knows to be at most top.
func (g *graph) neuron(f form, top float64) int {
	f = f.merged()
	if len(f.terms) == 1 && f.constant == 0 && f.terms[0].weight == 1 && g.neurons[f.terms[0].source].level > 0 {
		return f.terms[0].source
	}
	key := binary.LittleEndian.AppendUint64(nil, math.Float64bits(f.constant))
	level := 0
	for _, t := range f.terms {
		key = binary.AppendUvarint(key, uint64(t.source))
		key = binary.LittleEndian.AppendUint64(key, math.Float64bits(t.weight))
		level = max(level, g.neurons[t.source].level)
	}
	id, ok := g.known[string(key)]
	if !ok {
		id = len(g.neurons)
		g.known[string(key)] = id
		g.neurons = append(g.neurons, neuron{f, interval{0, top}, level + 1})
	}
	return id
}

// coordinate returns coordinate j as it is.
func (g *graph) coordinate(j int) value {
	return value{form: single(j), interval: g.neurons[j].interval}
}

// scaled returns the affine map of coordinate j, stored without loss.
func (g *graph) scaled(j int, m surrogate.Map) value {
	x := g.neurons[j].interval
	weight := 1 / x.width()
	bias := -weight * x.lo
	if weight != decimal.Above(weight, 3) || bias != decimal.Within(bias, 1e-3) {
		weight = decimal.Within(0.99*weight, weight/100)
		bias = decimal.Within(0.5-weight*(x.lo/2+x.hi/2), 1e-3)
	}
	id := g.neuron(form{bias, []term{{j, weight}}}, 1)
	err := ulps * (1 + x.reach()*math.Abs(m.Scale))
	return value{single(id).affine(m.Scale/weight, m.Apply(-bias/weight)), interval{-1, 1}.widen(err), err}
}

// store returns v as a constant, or as an affine function of a single neuron
// with values in [0, 1]. The price says how many digits the weights need.
func (g *graph) store(v value, price float64) value {
	if len(v.terms) == 0 || len(v.terms) == 1 && g.neurons[v.terms[0].source].hi == 1 {
		return v
	}
	if v.width() == 0 {
		return value{form{constant: v.lo}, v.interval, v.err}
	}
	// Leave room on both sides for the rounding.
	const room = 0.01
	count := float64(len(v.terms) + 1)
	padded := v.widen(room * v.width())
	f, rounding := g.shorten(v.affine(1/padded.width(), -padded.lo/padded.width()), min(step(v.form, price)/padded.width(), room/count))
	rounding *= padded.width()
	stored := single(g.neuron(f, 1)).affine(padded.width(), padded.lo)
	return value{stored, v.widen(rounding), v.err + rounding + ulps*v.reach()}
}

// step returns how far each term of f may be rounded without a noticeable cost.
func step(f form, price float64) float64 {
	if price == 0 || len(f.terms) == 0 {
		return 0
	}
	return 1 / math.Sqrt(price*math.Sqrt(float64(len(f.terms))))
}

// shorten rounds each term of f by at most half a step, and returns a bound on
// the change. That also covers the rounding of f's sum in float64.
func (g *graph) shorten(f form, step float64) (short form, change float64) {
	short.constant = decimal.Within(f.constant, step)
	change = math.Abs(short.constant - f.constant)
	var size float64
	for _, t := range f.terms {
		top := g.neurons[t.source].hi
		if weight := decimal.Within(t.weight, step/top); weight != 0 {
			short.terms = append(short.terms, term{t.source, weight})
			change += math.Abs(weight-t.weight) * top
		} else {
			change += math.Abs(t.weight) * top
		}
		size += math.Abs(t.weight) * top
	}
	if size > 0 {
		change += 4 * ulps * (size + math.Abs(f.constant))
	}
	return short, change
}

// merged returns f with one term for each source, ascending, and none of weight 0.
func (f form) merged() form {
	sorted := slices.Clone(f.terms)
	slices.SortStableFunc(sorted, func(a, b term) int { return cmp.Compare(a.source, b.source) })
	terms := sorted[:0]
	for _, t := range sorted {
		if last := len(terms) - 1; last >= 0 && terms[last].source == t.source {
			terms[last].weight += t.weight
		} else {
			terms = append(terms, t)
		}
	}
	return form{f.constant, slices.DeleteFunc(terms, func(t term) bool { return t.weight == 0 })}
}
