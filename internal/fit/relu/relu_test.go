package relu_test

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/opgen/opgen/internal/fit/relu"
	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

// The properties are seeded, unless the command line gives another seed.
func init() { _ = flag.Set("rapid.seed", "1") }

// run evaluates a network by matrix products and max(0, x).
func run(n *surrogate.Network, v []float64) []float64 {
	for l, layer := range n.Layers {
		next := slices.Clone(layer.Bias)
		for r, row := range layer.Rows {
			for k, weight := range row.Values {
				next[r] += weight * v[row.Column(k)]
			}
			if l < n.Depth() {
				next[r] = max(0, next[r])
			}
		}
		v = next
	}
	return v
}

// components evaluates a polynomial term by term.
func components(p *surrogate.Polynomial, coordinates []surrogate.Coordinate, x []float64) []float64 {
	z := make([]float64, p.Rank())
	for _, term := range p.Terms {
		product := 1.0
		for _, f := range term.Index {
			c, values := coordinates[f.Coordinate], make([]float64, f.Degree+1)
			c.Basis.Values(values, c.Map.Apply(x[f.Coordinate]))
			product *= values[f.Degree]
		}
		floats.AddScaled(z[:len(term.Coefficients)], product, term.Coefficients)
	}
	for j := range z {
		z[j] = p.Link.Apply(z[j])
	}
	return z
}

// verify checks the network's bounds at random points, at corners and evenly
// over the ranges, and returns each output's relative error at the random ones.
func verify(t rapid.TB, s *surrogate.Composition, n *surrogate.Network, count int) []float64 {
	t.Helper()
	random := rand.New(rand.NewPCG(7, 7))
	coordinates := s.Coordinates()
	places := []func(c surrogate.Coordinate) float64{
		func(c surrogate.Coordinate) float64 { return c.Distribution.Quantile(random.Float64()) },
		func(c surrogate.Coordinate) float64 {
			return []float64{c.Distribution.Lo, c.Distribution.Hi}[random.IntN(2)]
		},
		func(c surrogate.Coordinate) float64 { return c.Invert(2*random.Float64() - 1) },
	}
	squares, ranks := make([]float64, len(s.Outputs)), make([]int, len(s.Outputs))
	definitions := make([]func(x []float64) []float64, len(s.Outputs))
	for k, out := range s.Outputs {
		definitions[k] = func(x []float64) []float64 { return components(&out.Polynomial, coordinates, x) }
		if out.Core != nil {
			alone := (&surrogate.Composition{Inputs: s.Inputs, Outputs: s.Outputs[k : k+1]}).Surrogate()
			definitions[k] = func(x []float64) []float64 { return surrogatetest.Components(alone, x) }
		}
	}
	columns := make([][]float64, len(n.Layers[n.Depth()].Rows))
	for i := range count + count/4 {
		place := places[0]
		if i >= count {
			place = places[1+i%2]
		}
		var x []float64
		for _, c := range coordinates {
			x = append(x, place(c))
		}
		got, j := run(n, x), 0
		for k := range s.Outputs {
			want := definitions[k](x)
			ranks[k] = len(want)
			distance := floats.Distance(got[j:][:len(want)], want, 2)
			if !(distance <= n.Bounds[k]) {
				t.Fatalf("output %d is %g away at %v, beyond its bound %g", k, distance, x, n.Bounds[k])
			}
			for _, z := range want {
				if i < count {
					columns[j] = append(columns[j], z)
				}
				j++
			}
			if i < count {
				squares[k] += distance * distance / float64(count)
			}
		}
	}
	for k := range s.Outputs {
		var variance float64
		for _, column := range columns[:ranks[k]] {
			variance += stat.Variance(column, nil)
		}
		columns = columns[ranks[k]:]
		if squares[k] > 0 {
			squares[k] = math.Sqrt(squares[k] / variance)
		}
	}
	return squares
}

func construct(t rapid.TB, s *surrogate.Composition, allowance float64) *surrogate.Network {
	t.Helper()
	n, err := relu.Construct(s, slices.Repeat([]float64{allowance}, len(s.Outputs)))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func newSurrogate(coordinates []surrogate.Coordinate, polynomials ...surrogate.Polynomial) *surrogate.Composition {
	s := &surrogate.Composition{
		Precision: surrogate.Float64,
		Inputs:    []surrogate.Encoding{{Count: len(coordinates), Coordinates: coordinates}},
	}
	for _, p := range polynomials {
		s.Outputs = append(s.Outputs, surrogate.Expansion{Count: p.Rank(), Polynomial: p})
	}
	return s
}

func coordinate(kind surrogate.DistributionKind, lo, hi, a, b float64) surrogate.Coordinate {
	d := surrogate.Distribution{Kind: kind, Lo: lo, Hi: hi, A: a, B: b}
	return surrogate.NewCoordinate(d, d.Map(), 30)
}

func warped(lo, hi, pole float64) surrogate.Coordinate {
	return surrogate.NewCoordinate(surrogate.Distribution{Kind: surrogate.Uniform, Lo: lo, Hi: hi}, surrogate.Warp(lo, hi, pole), 30)
}

var awkward = map[string]surrogate.Coordinate{
	"uniform":    coordinate(surrogate.Uniform, -1, 1, 0, 0),
	"tiny":       coordinate(surrogate.Uniform, 1e-9, 2e-9, 0, 0),
	"narrow":     coordinate(surrogate.Uniform, 1e6, 1e6+1, 0, 0),
	"loguniform": coordinate(surrogate.LogUniform, 1e-9, 3, 0, 0),
	"vast":       coordinate(surrogate.LogUniform, 1e-30, 1e10, 0, 0),
	"normal":     coordinate(surrogate.Normal, -7, 17, 5, 2),
	"lognormal":  coordinate(surrogate.LogNormal, math.Exp(-6), math.Exp(6), 0, 1),
	"beta":       coordinate(surrogate.Beta, 2, 5, 0.5, 4),
	"triangular": coordinate(surrogate.Triangular, -3, -1, -2.5, 0),
	"pole below": warped(100, 50000, 90),
	"pole above": warped(-2, 7, 7.5),
}

// series returns a polynomial in coordinate 0 whose coefficients fall by a ratio.
func series(degree int, ratio float64) (p surrogate.Polynomial) {
	for k := range degree {
		p.Terms = append(p.Terms, surrogate.Term{
			Index:        surrogate.Index{{Coordinate: 0, Degree: int32(k + 1)}},
			Coefficients: []float64{math.Pow(ratio, float64(k))},
		})
	}
	return p
}

func TestAwkwardCoordinates(t *testing.T) {
	for name, c := range awkward {
		for precision, allowance := range map[surrogate.Precision]float64{surrogate.Float64: 1e-5, surrogate.Float32: 1e-3} {
			if name == "vast" && precision == surrogate.Float32 {
				continue // float32 cannot span so many decades
			}
			t.Run(name+" "+string(precision), func(t *testing.T) {
				s := newSurrogate([]surrogate.Coordinate{c}, series(30, -0.6))
				s.Precision = precision
				n := construct(t, s, allowance)
				got := verify(t, s, n, 400)[0]
				t.Logf("size %d, depth %d, error %.2g (%.2g), bound %g", n.Size(), n.Depth(), n.Errors[0], got, n.Bounds[0])
				if n.Errors[0] > allowance || got > 1.5*allowance {
					t.Errorf("the error is %g, and said to be %g; %g is allowed", got, n.Errors[0], allowance)
				}
			})
		}
	}
}

func TestLinks(t *testing.T) {
	for _, link := range []surrogate.Link{
		{Kind: surrogate.Exponential, Sign: 1, Lo: -700, Hi: 700},
		{Kind: surrogate.Exponential, Sign: -1, Lo: 2, Hi: 4},
		{Kind: surrogate.Reciprocal, Sign: 1, Lo: 1e-3, Hi: 1e6},
		{Kind: surrogate.Reciprocal, Sign: -1, Lo: 2, Hi: 4},
	} {
		t.Run(fmt.Sprint(link), func(t *testing.T) {
			p := series(4, 0.3)
			p.Link, p.Terms = link, append(p.Terms, surrogate.Term{Coefficients: []float64{3}})
			s := newSurrogate([]surrogate.Coordinate{awkward["uniform"]}, p)
			n := construct(t, s, 1e-4)
			got := verify(t, s, n, 1000)[0]
			t.Logf("size %d, depth %d, error %.2g (%.2g), bound %g", n.Size(), n.Depth(), n.Errors[0], got, n.Bounds[0])
			if got > 1.1e-4 || got < n.Errors[0]/1.5 {
				t.Errorf("the error is %g, and said to be %g", got, n.Errors[0])
			}
		})
	}
}

// anySurrogate draws sets that are not downward closed, with jagged coefficients.
func anySurrogate(t *rapid.T) *surrogate.Composition {
	names := slices.Sorted(maps.Keys(awkward))
	var coordinates []surrogate.Coordinate
	for _, name := range rapid.SliceOfN(rapid.SampledFrom(names), 1, 4).Draw(t, "coordinates") {
		coordinates = append(coordinates, awkward[name])
	}
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	polynomials := make([]surrogate.Polynomial, rapid.IntRange(1, 3).Draw(t, "outputs"))
	for k := range polynomials {
		p, seen := &polynomials[k], map[string]bool{}
		rank, scale := rapid.IntRange(1, 4).Draw(t, "rank"), rapid.SampledFrom([]float64{1, 1, 1e-13, 1e9}).Draw(t, "scale")
		for range rapid.IntRange(0, 12).Draw(t, "terms") {
			var term surrogate.Term
			for j := range coordinates {
				if random.IntN(2) == 0 {
					term.Index = append(term.Index, surrogate.Factor{Coordinate: int32(j), Degree: 1 + random.Int32N(1+random.Int32N(7))})
				}
			}
			for range 1 + random.IntN(rank) {
				term.Coefficients = append(term.Coefficients, scale*random.NormFloat64()*math.Pow(0.4, float64(term.Index.Degree())))
			}
			if key := term.Index.Key(); !seen[key] {
				seen[key], p.Terms = true, append(p.Terms, term)
			}
		}
		p.Sort()
		p.Link = rapid.SampledFrom([]surrogate.Link{
			{}, {}, {},
			{Kind: surrogate.Exponential, Sign: -1, Lo: -5, Hi: 3},
			{Kind: surrogate.Reciprocal, Sign: 1, Lo: 0.1, Hi: 50},
		}).Draw(t, "link")
	}
	return newSurrogate(coordinates, polynomials...)
}

func TestBoundHolds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := anySurrogate(t)
		n := construct(t, s, rapid.SampledFrom([]float64{1, 0.2, 1e-2, 1e-3}).Draw(t, "allowance"))
		verify(t, s, n, 200)
		for l, layer := range n.Layers[1:] {
			read := make([]bool, layer.Cols)
			for _, row := range layer.Rows {
				for k := range row.Values {
					read[row.Column(k)] = true
				}
			}
			if dead := slices.Index(read, false); dead >= 0 {
				t.Fatalf("nothing reads neuron %d of layer %d", dead, l)
			}
		}
	})
}

func TestConstantsAreExact(t *testing.T) {
	constant := surrogate.Polynomial{Terms: []surrogate.Term{{Coefficients: []float64{0.12345678901234568, 0}}}}
	s := newSurrogate([]surrogate.Coordinate{awkward["normal"]}, constant, surrogate.Polynomial{})
	n := construct(t, s, 1e-2)
	if got := run(n, []float64{3}); n.Size() != 1 || !slices.Equal(got, constant.Terms[0].Coefficients) || floats.Max(n.Errors) != 0 {
		t.Errorf("got %v from a network of size %d, with errors %v", got, n.Size(), n.Errors)
	}
}

func TestSizeIsLogarithmic(t *testing.T) {
	s := newSurrogate([]surrogate.Coordinate{awkward["uniform"]}, series(5, 0.5))
	coarse, fine := construct(t, s, 1e-5), construct(t, s, 1e-10)
	if got := verify(t, s, fine, 400)[0]; got > 1.2e-10 || fine.Size() > 3*coarse.Size() {
		t.Errorf("size %d for 1e-5, and %d for %g", coarse.Size(), fine.Size(), got)
	}
}

func TestUnreachableAllowance(t *testing.T) {
	for _, c := range []struct {
		coordinate string
		precision  surrogate.Precision
		within     float64
	}{{"uniform", surrogate.Float64, 1e-12}, {"uniform", surrogate.Float32, 2e-6}, {"loguniform", surrogate.Float64, 1e-6}} {
		s := newSurrogate([]surrogate.Coordinate{awkward[c.coordinate]}, series(3, 0.5))
		s.Precision = c.precision
		n := construct(t, s, 0)
		t.Logf("%v: size %d, error %g", c, n.Size(), n.Errors[0])
		if got := verify(t, s, n, 100)[0]; n.Errors[0] == 0 || n.Errors[0] > c.within || got > c.within {
			t.Errorf("%v: the error is %g, and said to be %g", c, got, n.Errors[0])
		}
	}
}

func TestDeterministic(t *testing.T) {
	s := rapid.Custom(anySurrogate).Filter(func(s *surrogate.Composition) bool { return s.Surrogate().NumTerms() > 10 }).Example(1)
	if !reflect.DeepEqual(construct(t, s, 1e-3), construct(t, s, 1e-3)) {
		t.Error("two constructions differ")
	}
}

func TestRefusals(t *testing.T) {
	s := newSurrogate([]surrogate.Coordinate{awkward["uniform"]}, series(2, 0.5))
	for _, allowances := range [][]float64{nil, {-1}, {math.NaN()}} {
		if _, err := relu.Construct(s, allowances); err == nil {
			t.Errorf("the allowances %v were accepted", allowances)
		}
	}
	s.Outputs[0].Link = surrogate.Link{Kind: surrogate.Exponential, Sign: 1, Lo: 600, Hi: 700}
	s.Outputs[0].Terms[0].Coefficients[0] = 650
	if _, err := relu.Construct(s, []float64{0.1}); err == nil {
		t.Error("a link that overflows when squared was accepted")
	}
}

// Some of these outputs are clamped by their links at nearly all points.
func TestManyOutputsMeetTheirAllowances(t *testing.T) {
	s := surrogatetest.RandomComposition(1, surrogatetest.Shape{Inputs: 6, Terms: 15, Outputs: 100, Maps: true, Links: true})
	if worst := floats.Max(construct(t, s, 1e-3).Errors); worst > 1e-3 {
		t.Errorf("the worst error is %g", worst)
	}
}
