package report

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/opgen/opgen/internal/words"
	"github.com/opgen/opgen/surrogate"
)

// pieceColours are light, so that a number can be read on each.
var pieceColours = []color.NRGBA{rgb(0x9cc3e8), rgb(0xf6bd8b), rgb(0xa5d8b0), rgb(0xd3b8e6), rgb(0xf3e08a), rgb(0xf0a9b4), rgb(0x98dbd9), rgb(0xcfc0a8)}

func pieceColour(number int) color.NRGBA { return pieceColours[(number-1)%len(pieceColours)] }

// cssColour is pieceColour for the page.
func cssColour(number int) string {
	c := pieceColour(number)
	return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
}

// pieces shows what the output is made of, and where each piece governs.
func (v *view) pieces() group {
	const mostChoices = 3
	g := group{Title: "Structure", Outline: words.NewOutline(v.s, v.structure, words.Printable)}
	sentences := []string{"It is " + v.structure.String() + ".", words.Emulation(v.structure)}
	choices := g.Outline.Choices()
	for _, choice := range choices[:min(len(choices), mostChoices)] {
		r := &regions{view: v, governor: v.s.Governor(choice.Of), pieces: choice.Pieces()}
		shares := r.survey()
		setting, where := r.setting()
		sentences, g.Figures = append(sentences, shares, where), append(g.Figures, r.figures(setting)...)
	}
	g.Text = strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
	return g
}

// regions are where the pieces of a choice govern.
type regions struct {
	*view
	governor func(x []float64) *surrogate.Structure
	pieces   []*words.Outline

	axes     []int       // the one or two coordinates of the slice
	settings [][]float64 // of all coordinates, to take the others from
}

// at returns the number of the piece that governs, or 0 if the outline leaves it out.
func (r *regions) at(x []float64) int {
	governing := r.governor(x)
	if i := slices.IndexFunc(r.pieces, func(o *words.Outline) bool { return o.Of == governing }); i >= 0 {
		return r.pieces[i].Number
	}
	return 0
}

// survey chooses the axes, and says how much each piece governs.
func (r *regions) survey() string {
	const points, mostCandidates, trials = 4000, 24, 500
	random := rand.New(rand.NewPCG(1, 1))
	// Only a coordinate that moves the output can move a boundary that matters.
	candidates := r.apart.Ranking()[:min(len(r.laws), mostCandidates)]
	counts, changes := map[int]int{}, map[int]int{}
	n := max(min(points, 4_000_000/r.s.NumInputs()), 100)
	for i := range n {
		x := make([]float64, len(r.laws))
		for j, law := range r.laws {
			x[j] = law.Quantile(random.Float64())
		}
		piece := r.at(x)
		if counts[piece]++; counts[piece] <= 3 { // some points of each piece, however rare
			r.settings = append(r.settings, x)
		}
		if i >= n*trials/points {
			continue
		}
		for _, j := range candidates {
			was := x[j]
			if x[j] = r.laws[j].Quantile(random.Float64()); r.at(x) != piece {
				changes[j]++
			}
			x[j] = was
		}
	}
	slices.SortStableFunc(candidates, func(i, j int) int { return cmp.Compare(changes[j], changes[i]) })
	r.axes = slices.Sorted(slices.Values(candidates[:min(len(candidates), 2)]))

	var shares []string
	for _, piece := range r.pieces {
		shares = append(shares, fmt.Sprintf("piece %d at %.0f%%", piece.Number, 100*float64(counts[piece.Number])/float64(n)))
	}
	return "Of random inputs, " + strings.Replace(strings.Join(shares, ", "), " at ", " governs at ", 1) + "."
}

// scan visits the middles of n × n cells of the slice, in rows from the top.
func (r *regions) scan(setting []float64, n int, visit func(column, row int, x []float64)) {
	x := slices.Clone(setting)
	for row := range n {
		for column := range n {
			for k, j := range r.axes {
				x[j] = along(r.laws[j], (float64([]int{column, n - 1 - row}[k])+0.5)/float64(n))
			}
			visit(column, row, x)
		}
	}
}

// along returns the value at a share of the way along a coordinate's axis.
func along(law surrogate.Distribution, share float64) float64 {
	from, to := shown(law)
	if law.Map().Log {
		return from * math.Pow(to/from, share)
	}
	return from + share*(to-from)
}

// setting returns the medians, unless other values show more pieces, and says which.
func (r *regions) setting() (best []float64, sentence string) {
	const lead = "The slice runs through the two inputs that most often change that, with the others at "
	most, medians := 0, true
	for i, setting := range append([][]float64{r.medians()}, r.settings...) {
		seen := map[int]bool{}
		r.scan(setting, 16, func(_, _ int, x []float64) { seen[r.at(x)] = true })
		if len(seen) > most {
			best, medians, most = setting, i == 0, len(seen)
		}
	}
	switch {
	case len(r.laws) <= 2:
		return best, ""
	case medians:
		return best, lead + "their medians."
	}
	const mostValues = 8
	_, names := labels(r.s)
	var values []string
	for _, j := range r.apart.Ranking() {
		if !slices.Contains(r.axes, j) {
			values = append(values, shorten(names[j].Name, 20)+" = "+words.Number(best[j], 3))
		}
	}
	if len(values) > mostValues {
		values = append(values[:mostValues], "and so on")
	}
	return best, lead + strings.Join(values, ", ") + "."
}

// figures returns the map of the pieces, and the values of a scalar on the same slice.
func (r *regions) figures(setting []float64) []figure {
	pixels := min(max(int(math.Sqrt(1e8/float64(r.work+r.s.NumInputs()))), 32), 256)
	_, names := labels(r.s)
	slice := func(picture image.Image) *chart {
		c := newChart("", "")
		c.grid.Horizontal.Color, c.grid.Vertical.Color = nil, nil
		c.Y.Min, c.Y.Max = 0, 1
		for k, j := range r.axes {
			axis := []*plot.Axis{&c.X, &c.Y}[k]
			axis.Label.Text = withUnit(names[j].Name, names[j].Unit)
			if axis.Min, axis.Max = shown(r.laws[j]); r.laws[j].Map().Log {
				logarithmic(axis)
			}
		}
		if len(r.axes) == 1 {
			c.HideY()
			c.height /= 2
		}
		c.Add(backdrop{picture})
		return c
	}

	picture, cells := image.NewNRGBA(image.Rect(0, 0, pixels, pixels)), map[int][]image.Point{}
	r.scan(setting, pixels, func(column, row int, x []float64) {
		if piece := r.at(x); piece > 0 {
			picture.SetNRGBA(column, row, pieceColour(piece))
			cells[piece] = append(cells[piece], image.Pt(column, row))
		}
	})
	c := slice(picture)
	for _, piece := range r.pieces {
		if own := cells[piece.Number]; len(own) > pixels*pixels/100 {
			at := innermost(picture, own)
			place := plotter.XY{X: along(r.laws[r.axes[0]], (float64(at.X)+0.5)/float64(pixels)), Y: 0.5}
			if len(r.axes) > 1 {
				place.Y = along(r.laws[r.axes[1]], 1-(float64(at.Y)+0.5)/float64(pixels))
			}
			c.label(place, fmt.Sprint(piece.Number))
		}
	}
	figures := []figure{{"Where each piece governs", render(c.height, c.Draw)}}
	if r.out.Size() > 1 || len(r.axes) == 1 {
		return figures
	}

	var values []float64
	r.scan(setting, pixels, func(_, _ int, x []float64) { values = append(values, r.eval(x)[0]) })
	lo, hi := widen(slices.Min(values), slices.Max(values))
	picture = image.NewNRGBA(picture.Rect)
	for i, value := range values {
		picture.SetNRGBA(i%pixels, i/pixels, sequential.at((value-lo)/(hi-lo)))
	}
	return append(figures, figure{withUnit(r.out.Name, r.out.Unit) + " on that slice", sequential.beside(slice(picture), lo, hi)})
}

// innermost returns the one of some pixels that has the longest arms of its own
// colour, up, down, left and right.
func innermost(picture *image.NRGBA, pixels []image.Point) (best image.Point) {
	longest := -1
	for _, p := range pixels {
		differs := func(q image.Point) bool { return picture.NRGBAAt(p.X+q.X, p.Y+q.Y) != picture.NRGBAAt(p.X, p.Y) }
		arm := 1
		for !slices.ContainsFunc([]image.Point{{X: arm}, {X: -arm}, {Y: arm}, {Y: -arm}}, differs) {
			arm++
		}
		if arm > longest {
			best, longest = p, arm
		}
	}
	return best
}
