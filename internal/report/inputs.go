package report

import (
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/opgen/opgen/internal/words"
	"github.com/opgen/opgen/surrogate"
)

// A dial is something that moves the output: an input, one value of a vector,
// or one mode of a field.
type dial struct {
	surrogate.Label
	position     int // among its kind
	first, total float64
}

// ranked sorts what has the labels by falling total Sobol' index.
func ranked(labels []surrogate.Label, st *surrogate.Statistics) (dials []dial) {
	for _, i := range st.Ranking() {
		dials = append(dials, dial{labels[i], i, st.First[i], st.Total[i]})
	}
	return dials
}

// labels returns those of the inputs, and of the coordinates.
func labels(s *surrogate.Surrogate) (inputs, coordinates []surrogate.Label) {
	for _, in := range s.Inputs {
		inputs = append(inputs, in.Label)
		for j := range in.Laws {
			label := in.Label
			if in.Field != nil {
				label = surrogate.Label{Name: fmt.Sprintf("%s, mode %d", in.Name, j)}
			} else if in.Count > 0 {
				label.Name += fmt.Sprintf("[%d]", j)
			}
			coordinates = append(coordinates, label)
		}
	}
	return inputs, coordinates
}

// influence shows which inputs matter, and what the main ones do.
func (v *view) influence() group {
	const figures, negligible = 6, 1e-4
	g := group{Title: "Sensitivity and response"}
	ofInputs, ofCoordinates := labels(v.s)
	inputs, dials := ranked(ofInputs, v.statistics), ranked(ofCoordinates, v.apart)
	indices := "Sobol’ indices"
	if !v.statistics.Exact {
		indices = "Approximate Sobol’ indices"
	}
	if len(inputs) > 1 {
		g.Figures = append(g.Figures, bars(inputs, indices))
	}
	if len(dials) > len(inputs) {
		g.Figures = append(g.Figures, bars(dials, indices+" of single values"))
	}
	if g.Figures != nil {
		g.Text = "A bar is the share of the variance that an input causes alone (dark) and with its interactions (light, and the percentage). "
	}
	dials = dials[:min(len(dials), figures-len(g.Figures))]
	responses := v.responses(slices.DeleteFunc(dials, func(d dial) bool { return d.total < negligible }))
	g.Text, g.Figures = g.Text+responses.Text, append(g.Figures, responses.Figures...)
	return g
}

func bars(dials []dial, caption string) figure {
	const most = 12
	if len(dials) > most {
		caption += fmt.Sprintf(" (%d of %s)", most, words.Integer(len(dials)))
		dials = dials[:most]
	}
	c := newChart("", "")
	c.height = vg.Length(min(24*len(dials), chartHeight))
	var names []plot.Tick
	shares := &plotter.Labels{Offset: vg.Point{X: 4, Y: 1}}
	style := c.X.Tick.Label
	style.XAlign, style.YAlign = draw.XLeft, draw.YCenter
	for i, d := range dials {
		y := -float64(i)
		c.area(plotter.XYs{{Y: y - 0.36}, {X: d.total, Y: y - 0.36}, {X: d.total, Y: y + 0.36}, {Y: y + 0.36}}, paleBlue)
		c.area(plotter.XYs{{Y: y - 0.36}, {X: d.first, Y: y - 0.36}, {X: d.first, Y: y + 0.36}, {Y: y + 0.36}}, blue)
		names = append(names, plot.Tick{Value: y, Label: shorten(d.Name, 22)})
		shares.XYs = append(shares.XYs, plotter.XY{X: d.total, Y: y})
		shares.Labels, shares.TextStyle = append(shares.Labels, words.Share(d.total)), append(shares.TextStyle, style)
	}
	c.Add(shares)
	c.HideX()
	c.grid.Horizontal.Color, c.grid.Vertical.Color = nil, nil
	c.Y.Tick.Marker, c.Y.Tick.Length, c.Y.Width = plot.ConstantTicks(names), 0, 0
	return c.figure(caption)
}

// responses sweeps the main coordinates, with the others at their medians.
func (v *view) responses(dials []dial) (g group) {
	medians := v.medians()
	switch {
	case v.out.Size() == 1:
		g.Text = "Each main input is swept with the others at their medians (dark) and at random values (light)."
		g.Figures = v.curves(dials, medians)
	case planes(v.out.Field) == nil:
		g.Text = "The curves are the change as each main input goes from its median to its 5% or 95% point, with the others at their medians."
		centre := v.eval(medians)
		for _, d := range dials {
			c := v.profile(withUnit("change in "+v.out.Name, v.out.Unit))
			for i, share := range []float64{0.95, 0.05} {
				x := v.laws[d.position].Quantile(share)
				change := v.evalWith(medians, d, x)
				floats.Sub(change, centre)
				c.Legend.Add(words.Number(x, 3), c.line(v.along(change), []color.Color{orange, blue}[i], thick))
			}
			c.Y.Max += (c.Y.Max - c.Y.Min) / 5 // room for the legend
			g.Figures = append(g.Figures, c.figure("Response to "+withUnit(d.Name, d.Unit)))
		}
	default:
		g.Text = "The pictures are the change as each main input goes from its 5% to its 95% point, with the others at their medians."
		for _, d := range dials {
			law := v.laws[d.position]
			change := v.evalWith(medians, d, law.Quantile(0.95))
			floats.Sub(change, v.evalWith(medians, d, law.Quantile(0.05)))
			g.Figures = append(g.Figures, planes(v.out.Field)[0].figure("Response to "+shorten(d.Name, 60), change, diverging))
		}
	}
	return g
}

func (v *view) medians() []float64 {
	medians := make([]float64, len(v.laws))
	for j, law := range v.laws {
		medians[j] = law.Quantile(0.5)
	}
	return medians
}

// shown returns the part of a coordinate's range that an axis shows.
func shown(law surrogate.Distribution) (from, to float64) {
	if law.Kind == surrogate.Normal || law.Kind == surrogate.LogNormal {
		return law.Quantile(0.001), law.Quantile(0.999) // the far tails would dwarf the rest
	}
	return law.Lo, law.Hi
}

// evalWith returns the output's values at x, but with one dial set to a value.
func (v *view) evalWith(x []float64, d dial, value float64) []float64 {
	defer func(was float64) { x[d.position] = was }(x[d.position])
	x[d.position] = value
	return v.eval(x)
}

// curves plots a scalar against each dial, all on one scale.
func (v *view) curves(dials []dial, medians []float64) (figures []figure) {
	const points = 65
	others := min(10, 10*(len(v.laws)-1), 200_000/len(v.laws)) // fewer where a point is dear
	random := rand.New(rand.NewPCG(1, 1))
	var settings [][]float64
	for range others {
		x := make([]float64, len(v.laws))
		for j, law := range v.laws {
			x[j] = law.Quantile(random.Float64())
		}
		settings = append(settings, x)
	}
	var charts []*chart
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, d := range dials {
		c := newChart(withUnit(d.Name, d.Unit), withUnit(v.out.Name, v.out.Unit))
		law := v.laws[d.position]
		from, to := shown(law)
		xs := floats.Span(make([]float64, points), from, to)
		if law.Map().Log {
			logarithmic(&c.X)
			floats.LogSpan(xs, from, to)
		}
		sweep := func(setting []float64) (curve plotter.XYs) {
			for _, x := range xs {
				curve = append(curve, plotter.XY{X: x, Y: v.evalWith(setting, d, min(max(x, from), to))[0]})
			}
			return curve
		}
		for _, setting := range settings {
			c.line(sweep(setting), paleBlue, thin)
		}
		c.line(sweep(medians), blue, thick)
		charts, lo, hi = append(charts, c), min(lo, c.Y.Min), max(hi, c.Y.Max)
	}
	for i, c := range charts {
		c.Y.Min, c.Y.Max = lo, hi
		figures = append(figures, c.figure("Response to "+shorten(dials[i].Name, 60)))
	}
	return figures
}
