package domain

import (
	"math"

	"github.com/opgen/opgen/internal/fit/dataset"
	"github.com/opgen/opgen/internal/lists"
	"github.com/opgen/opgen/surrogate"
)

// A box is the coordinates' ranges. Points y in it are mapped onto [−1, 1].
type box struct {
	laws []surrogate.Distribution
	maps []surrogate.Map
}

func newBox(laws []surrogate.Distribution) box {
	b := box{laws: laws}
	for _, law := range laws {
		b.maps = append(b.maps, law.Map())
	}
	return b
}

func (b box) mapped(x []float64) []float64 {
	y := make([]float64, len(x))
	for j, m := range b.maps {
		y[j] = m.Apply(x[j])
	}
	return y
}

// value returns the value of coordinate j that is nearest to the mapped y.
func (b box) value(j int, y float64) float64 {
	x := surrogate.Coordinate{Distribution: b.laws[j], Map: b.maps[j]}.Invert(y)
	if b.laws[j].Levels() > 0 {
		return math.Round(x)
	}
	return x
}

func (b box) unmapped(y []float64) []float64 {
	x := make([]float64, len(y))
	for j := range x {
		x[j] = b.value(j, y[j])
	}
	return x
}

// affordable returns at most n points, and fewer if they have very many coordinates.
func (b box) affordable(n int) int { return min(n, max(200*n/len(b.laws), 20)) }

// power returns the index of coordinate j's polynomial of a degree.
func power(j, degree int) surrogate.Index {
	return surrogate.Index{{Coordinate: int32(j), Degree: int32(degree)}}
}

func term(index surrogate.Index, coefficient float64) surrogate.Term {
	return surrogate.Term{Index: index, Coefficients: []float64{coefficient}}
}

// Reading returns the core that applies another to the coordinates at some ascending places.
func Reading(places []int, core surrogate.Core) surrogate.Core { return reading{places, core} }

type reading struct {
	places []int
	core   surrogate.Core
}

func (r reading) Append(s *surrogate.Surrogate, coordinates surrogate.Spans) surrogate.Spans {
	return r.core.Append(s, dataset.PickSpans(coordinates, r.places))
}

// appendMapped adds the stage that maps all coordinates into the box.
func (b box) appendMapped(s *surrogate.Surrogate, coordinates surrogate.Spans) surrogate.Spans {
	return surrogate.Spans{dataset.Mapped(s, coordinates, lists.Each(b.maps, func(m surrogate.Map) surrogate.Coordinate { return surrogate.Coordinate{Map: m} }))}
}
