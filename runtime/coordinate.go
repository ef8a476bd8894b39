package runtime

import "math"

// A Coordinate is a variable x of the core. It fills Degree slots with the
// polynomials p_1(y), p_2(y), … of
//
//	y = (g − Centre) · Scale,  where g = log|x − Pole| if Log, and else g = x.
type Coordinate struct {
	Min, Max            float64 // the values accepted: the range, and a few ulps more
	Centre, Scale, Pole float64
	Degree              int
	Recurrence          int // where its triples start in the program's Recurrences
	Log                 bool
	Position            int     // of its value, or its field's first, among the inputs
	Lo, Hi              float64 // the range
}

// accepts is false for NaN.
func (c *Coordinate) accepts(x float64) bool { return x >= c.Min && x <= c.Max }

// mapped returns y at x.
func (c *Coordinate) mapped(x float64) float64 {
	if c.Log {
		x = math.Log(math.Abs(x - c.Pole))
	}
	return (x - c.Centre) * c.Scale
}

// expandBlock fills the coordinates' rows from count points, if they are in
// range. It transposes a few coordinates at a time, so that they stay in cache.
func (p *Program[F]) expandBlock(w *workspace[F], x []float64, count int) bool {
	const group = 16
	n := len(p.Coordinates)
	columns, v := w.columns.take(group*lanes), w.rows[lanes:]
	for first := 0; first < n; first += group {
		some := p.Coordinates[first:min(first+group, n)]
		p.cpu.transpose(columns, x[first:], n, count, len(some))
		filled := p.cpu.expand(v, columns, some, p.Recurrences)
		if filled < 0 {
			return false
		}
		v = v[filled*lanes:]
	}
	return true
}
