package domain

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/internal/lists"
	"github.com/opgen/opgen/surrogate"
)

// A Table is rows with their fit. All values are in units of a miss that matters.
type Table struct {
	Joint  surrogate.Joint
	Points [][]float64 // in random order

	Validated bool // whether the error comes from fits without some rows, or some levels of a grid

	Value      func(row int) []float64
	Predict    func(x []float64) []float64    // the fit
	Deviations func(xs [][]float64) []float64 // the error that the fit expects at each point
	Error      float64                        // and among the rows
}

// tolerable is the share of a domain in which the fit may be expected to miss by what matters.
const tolerable = 0.003

// worthwhile is the most of those misses that a costlier limit may leave.
const worthwhile = 0.8

// A shaper narrows a box down to where a table supports its fit.
type shaper struct {
	*risk
	rows   [][]float64
	admits func(x []float64) bool
	random *rand.Rand

	gaps  map[int][]gap // that matter, by coordinate
	share float64       // of their reach that is granted
}

// Remote returns a core that is positive where the rows do not support the fit,
// or nil if they do so throughout the box. It also returns the share of the
// remaining points at which the fit is still expected to miss by what matters.
func (t *Table) Remote() (core surrogate.Core, misses float64) {
	s := t.newShaper()
	if s == nil {
		return nil, 0
	}
	points, risks := s.survey(2000)
	// Rows that are spread at random leave holes too, but none that so many could have missed.
	const chance = 6 // nats
	filled := -float64(len(s.rows))*math.Log1p(-unsupported(risks)) < chance || expectedMisses(risks) <= tolerable
	if s.cutGaps(filled); len(s.gaps) > 0 {
		for _, s.share = range []float64{0.6, 0.2} {
			if points, risks = s.survey(2000); expectedMisses(risks) <= tolerable {
				break
			}
		}
	} else if filled {
		return nil, 0
	}
	var cores surrogate.Cores
	if misses = expectedMisses(risks); misses > tolerable {
		rows := s.rows
		if o := s.shape(points, risks); o.misses < worthwhile*misses {
			cores, misses = surrogate.Cores{o.core}, s.dropGaps(o)
		}
		if q := s.newQuadrics(rows, misses); q != nil {
			if left := q.misses(some(points, 300), some(rows, 2000)); left < misses/2 {
				cores, misses = append(cores, q), left
			}
		}
	}
	c := new(cuts)
	for _, j := range s.varying {
		s.addCuts(c, j)
	}
	if len(c.coordinates) > 0 {
		cores = append(cores, c)
	}
	if len(cores) == 0 {
		return nil, misses
	}
	return cores, misses
}

// dropGaps keeps only the blind gaps if an outline does about as well with those, and returns its misses.
func (s *shaper) dropGaps(o outline) float64 {
	all, dropped := s.gaps, 0
	s.gaps = map[int][]gap{}
	for j, gaps := range all {
		s.gaps[j] = slices.DeleteFunc(slices.Clone(gaps), func(g gap) bool { return !g.blind })
		dropped += len(gaps) - len(s.gaps[j])
	}
	if dropped > 0 {
		if misses := s.misses(o); misses <= max(tolerable, o.misses/worthwhile) {
			return misses
		}
	}
	s.gaps = all
	return o.misses
}

// newShaper returns nil if the box is a point.
func (t *Table) newShaper() *shaper {
	b := newBox(t.Joint.Marginals)
	places := linalg.EvenlySpaced(len(t.Points), b.affordable(20_000))
	rare := t.RareLabels()
	if usual := slices.DeleteFunc(slices.Clone(places), func(row int) bool {
		return slices.ContainsFunc(rare, func(l Label) bool { return t.Points[row][l.Coordinate] == l.Level })
	}); 2*len(usual) > len(places) {
		places = usual
	}
	few := *t
	few.Value = func(row int) []float64 { return t.Value(places[row]) }
	varying := slices.DeleteFunc(linalg.Range(0, len(b.laws)), func(j int) bool { // a constant's range is only rounding
		law := b.laws[j]
		return law.Hi-law.Lo <= 3e-9*cmp.Or(math.Abs(law.Lo+law.Hi)/2, 1)
	})
	if len(varying) == 0 {
		return nil
	}
	rows := lists.Each(lists.Pick(t.Points, places), b.mapped)
	return &shaper{risk: newRisk(&few, b, rows, varying), rows: rows, admits: t.Joint.Admits(), random: rand.New(rand.NewPCG(0, 0)), gaps: map[int][]gap{}}
}

// cutGaps keeps the gaps that matter. If the rows seem to fill the box, only blind ones do.
func (s *shaper) cutGaps(filled bool) {
	const mostMeasured = 100 // gaps; the others are taken to matter
	measured := 0
	for _, j := range s.varying {
		for _, g := range s.findGaps(s.rows, j) {
			if !g.blind && !filled {
				measured++
			}
			if g.blind || !filled && (measured > mostMeasured || s.measure(&g, some(s.rows, 200))) {
				s.gaps[j] = append(s.gaps[j], g)
			}
		}
	}
}

// settle returns the value of coordinate j nearest to y that is in its range, on a level, and in no gap.
func (s *shaper) settle(j int, y float64) float64 {
	y = min(max(y, -1), 1)
	for _, g := range s.gaps[j] {
		if lo, hi, _ := g.cut(s.share); lo < y && y < hi {
			side := int(indicator(hi-y < y-lo))
			if y = [2]float64{lo, hi}[side]; s.laws[j].Levels() > 0 {
				y = g.ends[side]
			}
		}
	}
	if s.laws[j].Levels() > 0 {
		return s.maps[j].Apply(s.value(j, y))
	}
	return y
}

// uniform returns a random value of coordinate j outside its gaps.
func (s *shaper) uniform(j int) float64 {
	const attempts = 20 // after which what is left is so narrow that its edge will do
	y := 2*s.random.Float64() - 1
	for i := 0; i < attempts && s.laws[j].Levels() == 0 && s.settle(j, y) != y; i++ {
		y = 2*s.random.Float64() - 1
	}
	return s.settle(j, y)
}

// admitted returns the points that keep the constraints.
func (s *shaper) admitted(ys [][]float64) [][]float64 {
	if len(s.Joint.Where) == 0 {
		return ys
	}
	return slices.DeleteFunc(ys, func(y []float64) bool { return !s.admits(s.unmapped(y)) })
}

// draw returns about n random points outside the gaps that accept takes, which may also move them.
func (s *shaper) draw(n int, accept func(y []float64) bool) (ys [][]float64) {
	const attempts = 60 // enough for a region of a few percent
	n = s.affordable(n)
	for attempt := 0; attempt < attempts*n && len(ys) < n; attempt++ {
		y := slices.Clone(s.rows[0])
		for _, j := range s.varying {
			y[j] = s.uniform(j)
		}
		if accept(y) {
			ys = append(ys, s.admitted([][]float64{y})...)
		}
	}
	return ys
}

func (s *shaper) survey(n int) (ys [][]float64, risks []float64) {
	ys = s.draw(n, func([]float64) bool { return true })
	return ys, s.at(ys)
}
