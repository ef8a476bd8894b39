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

// ranked lists the inputs by falling total Sobol' index.
func ranked(inputs []surrogate.Input, st *surrogate.Statistics) (dials []dial) {
	for _, i := range st.Ranking() {
		dials = append(dials, dial{inputs[i].Label, i, st.First[i], st.Total[i]})
	}
	return dials
}

// dials ranks the coordinates.
func (v *view) dials() []dial {
	var scalars []surrogate.Input
	for _, in := range v.s.Inputs {
		for j, c := range in.Coordinates {
			label := in.Label
			if in.Field != nil {
				label = surrogate.Label{Name: fmt.Sprintf("%s, mode %d", in.Name, j)}
			} else if in.Count > 0 {
				label.Name += fmt.Sprintf("[%d]", j)
			}
			scalars = append(scalars, surrogate.Input{Label: label, Coordinates: []surrogate.Coordinate{c}})
		}
	}
	if len(scalars) == len(v.s.Inputs) {
		return ranked(scalars, v.statistics)
	}
	apart := surrogate.Surrogate{Inputs: scalars, Outputs: []surrogate.Output{*v.out}}
	return ranked(scalars, &apart.Statistics()[0])
}

func (v *view) sensitivities(dials []dial) group {
	g := group{
		Title: "Sensitivity",
		Text:  "Sobol’ indices: the share of the variance that an input causes alone (dark), and with all its interactions (light, and the figure).",
	}
	if !v.statistics.Exact {
		g.Text += " They are approximate, to several digits."
	}
	inputs := ranked(v.s.Inputs, v.statistics)
	if len(inputs) > 1 {
		g.Figures = append(g.Figures, bars(inputs, "By input"))
	}
	if len(dials) > len(inputs) {
		g.Figures = append(g.Figures, bars(dials, "By single value or mode"))
	}
	return g
}

func bars(dials []dial, caption string) figure {
	const most = 12
	if len(dials) > most {
		caption += fmt.Sprintf(": the largest %d of %s", most, words.Integer(len(dials)))
		dials = dials[:most]
	}
	c := newChart("", "")
	c.height = vg.Length(16*len(dials) + 8)
	var names []plot.Tick
	shares := &plotter.Labels{Offset: vg.Point{X: 4}}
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
func (v *view) responses(dials []dial) group {
	const most, negligible = 6, 1e-4
	dials = dials[:min(len(dials), most)]
	dials = slices.DeleteFunc(dials, func(d dial) bool { return d.total < negligible })
	coordinates := v.s.Coordinates()
	medians := make([]float64, len(coordinates))
	for j, c := range coordinates {
		medians[j] = c.Distribution.Quantile(0.5)
	}
	g := group{Title: "Response"}
	switch {
	case v.out.Size() == 1:
		g.Text = "Each main input is swept with the others at their medians (dark) and at random values (light)."
		g.Figures = v.curves(dials, coordinates, medians)
	case planes(v.out.Field) == nil:
		g.Text = "Each main input is set to its 5%, 50% and 95% points, with the others at their medians."
		for _, d := range dials {
			c := v.profile(withUnit(v.out.Name, v.out.Unit))
			for i, share := range []float64{0.05, 0.5, 0.95} {
				x := coordinates[d.position].Distribution.Quantile(share)
				line := c.line(v.along(v.evalWith(medians, d, x)), []color.Color{blue, grey, orange}[i], thick)
				c.Legend.Add(words.Number(x, 3), line)
			}
			g.Figures = append(g.Figures, c.figure(withUnit(d.Name, d.Unit)))
		}
	default:
		g.Text = "The change as each main input goes from its 5% to its 95% point, with the others at their medians."
		for _, d := range dials {
			law := coordinates[d.position].Distribution
			change := v.evalWith(medians, d, law.Quantile(0.95))
			floats.Sub(change, v.evalWith(medians, d, law.Quantile(0.05)))
			g.Figures = append(g.Figures, planes(v.out.Field)[0].figure(shorten(d.Name, 60), change, diverging))
		}
	}
	return g
}

// evalWith returns the output's values at x, but with one dial set to a value.
func (v *view) evalWith(x []float64, d dial, value float64) []float64 {
	x = slices.Clone(x)
	x[d.position] = value
	return v.eval(x)
}

// curves plots a scalar against each dial, all on one scale.
func (v *view) curves(dials []dial, coordinates []surrogate.Coordinate, medians []float64) (figures []figure) {
	const others, points = 10, 65
	random := rand.New(rand.NewPCG(1, 1))
	var settings [][]float64
	for range min(others, others*(len(coordinates)-1)) {
		x := make([]float64, len(coordinates))
		for j, c := range coordinates {
			x[j] = c.Distribution.Quantile(random.Float64())
		}
		settings = append(settings, x)
	}
	var charts []*chart
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, d := range dials {
		c := newChart(withUnit(d.Name, d.Unit), withUnit(v.out.Name, v.out.Unit))
		law := coordinates[d.position].Distribution
		from, to := law.Lo, law.Hi
		if law.Kind == surrogate.Normal || law.Kind == surrogate.LogNormal {
			from, to = law.Quantile(0.001), law.Quantile(0.999) // the far tails would dwarf the rest
		}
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
		figures = append(figures, c.figure(shorten(dials[i].Name, 60)))
	}
	return figures
}
