package runtime

import "math"

// GroupSize is the number of neighbouring coordinates whose polynomials of one
// degree lie in neighbouring slots, so that one vector holds them for a point.
const GroupSize = 8

// A Coordinate is a variable x of the core. It fills Degree slots, GroupSize
// apart, with the polynomials p_1(y), p_2(y), … of
//
//	y = (g − Centre) · Scale,  where g = log|x − Pole| if Log, and else g = x.
type Coordinate struct {
	Min, Max            float64 // the values accepted: the range, and a few ulps more
	Centre, Scale, Pole float64
	Slot, Degree        int
	Recurrence          int // where its triples start in the program's Recurrences
	Log                 bool
	Position            int     // of its value, or its field's first, among the inputs
	Lo, Hi              float64 // the range
}

// accepts is false for NaN.
func (c *Coordinate) accepts(x float64) bool { return x >= c.Min && x <= c.Max }

// An expansion is the coordinates, both as a program has them and in groups.
type expansion[F Float] struct {
	all         []Coordinate
	recurrences []F

	groups []group
	maps   []float64 // for each group, a vector each of Min, Max, Centre, Scale, Pole and Log
	steps  []F       // for each group and degree, a vector each of α, β and γ
}

// A group has the greatest Degree of its coordinates, and Log if any has.
type group struct {
	degree int
	log    bool
}

func (e *expansion[F]) prepare(all []Coordinate, recurrences []F) {
	const fields = 6
	e.all, e.recurrences = all, recurrences
	e.groups = make([]group, roundUp(len(all), GroupSize)/GroupSize)
	e.maps = aligned[float64](len(e.groups) * fields * GroupSize)
	var steps []F
	for j := range e.groups {
		g, maps, first := &e.groups[j], e.maps[j*fields*GroupSize:], len(steps)
		for i, c := range all[j*GroupSize : min((j+1)*GroupSize, len(all))] {
			mask := 0.0
			if c.Log {
				g.log, mask = true, -1
			}
			for k, v := range [fields]float64{c.Min, c.Max, c.Centre, c.Scale, c.Pole, mask} {
				maps[k*GroupSize+i] = v
			}
			if c.Degree > g.degree {
				g.degree, steps = c.Degree, append(steps, make([]F, (c.Degree-g.degree)*3*GroupSize)...)
			}
			for k, v := range recurrences[c.Recurrence:][:3*c.Degree] {
				steps[first+k*GroupSize+i] = v
			}
		}
		// The derivative divides by the first α, also in lanes that have none.
		for i := range min(g.degree, 1) * GroupSize {
			if steps[first+i] == 0 {
				steps[first+i] = 1
			}
		}
	}
	e.steps = aligned[F](len(steps))
	copy(e.steps, steps)
}

// nearPole reports whether a logarithm may be of a subnormal number, which the
// vector kernels do not provide for.
func nearPole(all []Coordinate) bool {
	for i := range all {
		if c := &all[i]; c.Log && min(math.Abs(c.Min-c.Pole), math.Abs(c.Max-c.Pole)) < 0x1p-1022 {
			return true
		}
	}
	return false
}

// expandBlock fills the coordinates' rows from count points, if they are in
// range. It transposes a few coordinates at a time, so that they stay in cache.
func (p *Program[F]) expandBlock(w *workspace[F], x []float64, count int) bool {
	const most = 16
	n := len(p.Coordinates)
	columns := w.scratch.columns.take(most * lanes)
	for first := 0; first < n; first += most {
		some := p.Coordinates[first:min(first+most, n)]
		yield(first)
		p.cpu.transpose(columns, x[first:], n, count, len(some))
		if !p.cpu.expand(w.rows, columns, some, p.Recurrences) {
			return false
		}
	}
	return true
}
