package builder

import (
	"maps"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/internal/lists"
)

// linkAlike notes for each row the one that follows it at a fixed distance in the file, if their fields are
// alike and that is the rule. It is for snapshots of a simulation, saved case by case or time by time,
// and for noisy copies. Fields that were drawn independently resemble no line more than another.
func linkAlike(next map[string]string, rows []run, field func(run) []float64) {
	const (
		leastPairs = 20
		leastShare = 0.4 // of the pairs; chance makes about a tenth alike
	)
	rows = slices.SortedFunc(slices.Values(rows), func(p, q run) int { return p.line - q.line })
	s := newSketch(lists.Each(rows, field))
	for _, lag := range slices.Compact([]int{1, s.usualLag()}) {
		links := map[string]string{}
		var pairs, alike float64
		for i := 0; i+lag < len(rows) && 2*lag <= len(rows); i++ {
			distance := floats.Distance(s.fields[i], s.fields[i+lag], 2)
			if distance > 0 { // an equal field is a repeat, and no sign of a sequence
				pairs++
			}
			if distance <= s.reach(i) {
				if links[rows[i].id] = rows[i+lag].id; distance > 0 {
					alike++
				}
			}
		}
		if pairs >= leastPairs && alike >= leastShare*pairs {
			maps.Copy(next, links)
			return
		}
	}
}

// A sketch has a few values of each field, and a few fields to compare the others with.
type sketch struct {
	fields [][]float64
	probes []int
}

func newSketch(fields [][]float64) sketch {
	const values, probes = 200, 100
	random := rand.New(rand.NewPCG(0, 0))
	some := func(n, most int) []int { return random.Perm(n)[:min(n, most)] }
	places := some(len(fields[0]), values)
	return sketch{lists.Each(fields, func(a []float64) []float64 { return lists.Pick(a, places) }), some(len(fields), probes)}
}

// distances returns those from field i to the others that differ from it.
func (s sketch) distances(i int, others [][]float64) []float64 {
	all := lists.Each(others, func(a []float64) float64 { return floats.Distance(s.fields[i], a, 2) })
	return slices.DeleteFunc(all, func(d float64) bool { return d == 0 })
}

// reach returns the distance within which another field is like field i: that of the
// nearest tenth or, if they are few and far apart, a quarter of the median.
func (s sketch) reach(i int) float64 {
	distances := s.distances(i, lists.Pick(s.fields, s.probes))
	if len(distances) == 0 {
		return 0
	}
	return max(linalg.Quantile(0.1, distances, nil), linalg.Quantile(0.5, distances, nil)/4)
}

// usualLag returns the commonest number of rows between a field and the nearest other one.
func (s sketch) usualLag() int {
	counts, usual := map[int]int{}, 1
	for _, i := range s.probes {
		lag, least := 1, 0.0
		for j, other := range s.fields {
			if distance := floats.Distance(s.fields[i], other, 2); distance > 0 && (least == 0 || distance < least) {
				lag, least = max(i-j, j-i), distance
			}
		}
		if counts[lag]++; counts[lag] > counts[usual] {
			usual = lag
		}
	}
	return usual
}
