package report

import (
	"fmt"
	"html/template"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/opgen/opgen/internal/words"
	"github.com/opgen/opgen/surrogate"
)

// A plane is a flat cut through a field, as triangles.
type plane struct {
	x, y      []float64 // of each vertex
	source    []int     // which of the field's values it has
	triangles []int32
	across    string
	up        string
	where     string // in a volume
}

// planes returns a field's own plane, or the three through the middle of its
// volume, or nil if it has neither two nor three dimensions.
func planes(d *surrogate.Domain) []plane {
	switch {
	case d == nil:
		return nil
	case d.Mesh != nil:
		p := plane{x: d.Mesh.X, y: d.Mesh.Y, triangles: d.Mesh.Triangles, across: "x₁", up: "x₂"}
		for i := range p.x {
			p.source = append(p.source, i)
		}
		return []plane{p}
	case slices.ContainsFunc(d.Axes, func(a surrogate.Axis) bool { return len(a.Nodes) < 2 }):
		return nil
	case len(d.Axes) == 2:
		return []plane{cut(d.Axes, 0, 1)}
	case len(d.Axes) == 3:
		return []plane{cut(d.Axes, 0, 1), cut(d.Axes, 0, 2), cut(d.Axes, 1, 2)}
	}
	return nil
}

// cut returns the plane along two axes of a grid, in the middle of any other.
func cut(axes []surrogate.Axis, across, up int) plane {
	names := []string{"x₁", "x₂", "x₃"}
	p := plane{across: names[across], up: names[up]}
	strides, origin := make([]int, len(axes)), 0
	for a, stride := len(axes)-1, 1; a >= 0; a, stride = a-1, stride*len(axes[a].Nodes) {
		strides[a] = stride
		if middle := len(axes[a].Nodes) / 2; a != across && a != up {
			origin = middle * stride
			p.where = fmt.Sprintf(" at %s = %s", names[a], words.Number(axes[a].Nodes[middle], 3))
		}
	}
	rows := int32(len(axes[up].Nodes))
	for i, x := range axes[across].Nodes {
		for j, y := range axes[up].Nodes {
			if k := int32(len(p.x)); i > 0 && j > 0 {
				p.triangles = append(p.triangles, k, k-rows, k-rows-1, k, k-rows-1, k-1)
			}
			p.x, p.y = append(p.x, x), append(p.y, y)
			p.source = append(p.source, origin+i*strides[across]+j*strides[up])
		}
	}
	return p
}

// A scale colours values, evenly between its stops.
type scale struct {
	stops     []color.NRGBA
	symmetric bool // about 0
}

var (
	sequential = scale{stops: []color.NRGBA{rgb(0x2b1a5e), rgb(0x35568e), rgb(0x22908c), rgb(0x66c65e), rgb(0xf7e733)}}
	glowing    = scale{stops: []color.NRGBA{rgb(0xfff6e6), rgb(0xfcc47e), rgb(0xee7a45), rgb(0xb82e33), rgb(0x5c0f2b)}}
	diverging  = scale{stops: []color.NRGBA{rgb(0x1b4f93), rgb(0x7fb2d9), rgb(0xf4f4f2), rgb(0xf09a73), rgb(0xa51c2c)}, symmetric: true}
)

// at returns the colour at t in [0, 1], from few enough for a small PNG.
func (s scale) at(t float64) color.NRGBA {
	const levels = 96
	t = math.Round(min(max(t, 0), 1)*levels) / levels * float64(len(s.stops)-1)
	i := min(int(t), len(s.stops)-2)
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (t-float64(i))*(float64(b)-float64(a)) + 0.5) }
	a, b := s.stops[i], s.stops[i+1]
	return color.NRGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 255}
}

// key returns the scale as a chart, for values from lo to hi.
func (s scale) key(lo, hi float64) *chart {
	const shades = 128
	ramp := image.NewNRGBA(image.Rect(0, 0, 1, shades))
	for i := range shades {
		ramp.SetNRGBA(0, i, s.at(1-(float64(i)+0.5)/shades))
	}
	key := newChart("", "")
	key.Add(plotter.NewImage(ramp, 0, lo, 1, hi))
	key.HideX()
	key.Y.Width = 0
	return key
}

// beside draws a chart with the scale to its right.
func (s scale) beside(c *chart, lo, hi float64) template.URL {
	const keyWidth = 52
	return render(c.height, func(canvas draw.Canvas) {
		left := draw.Crop(canvas, 0, -keyWidth, 0, 0)
		c.Draw(left)
		drawKey(s.key(lo, hi), canvas, left, c.DataCanvas(left))
	})
}

// drawKey draws a scale to the right of a chart, as high as its data.
func drawKey(key *chart, canvas, left, data draw.Canvas) {
	right := canvas
	right.Min, right.Max.Y = vg.Point{X: left.Max.X + 6, Y: data.Min.Y}, left.Max.Y
	right.Max.X -= key.DataCanvas(right).Size().X - 10
	key.Draw(right)
}

// figure draws a field's values on the plane, beside the scale.
func (p *plane) figure(caption string, field []float64, s scale) figure {
	values := make([]float64, len(p.source))
	for i, source := range p.source {
		values[i] = field[source]
	}
	lo, hi := slices.Min(values), slices.Max(values)
	if s.symmetric {
		lo, hi = min(lo, -hi), max(-lo, hi)
	}
	lo, hi = widen(lo, hi)

	c := newChart(p.across, p.up)
	c.grid.Horizontal.Color, c.grid.Vertical.Color = nil, nil
	c.X.Min, c.X.Max = widen(slices.Min(p.x), slices.Max(p.x))
	c.Y.Min, c.Y.Max = widen(slices.Min(p.y), slices.Max(p.y))
	picture := p.paint(c.X, c.Y, values, func(v float64) color.NRGBA { return s.at((v - lo) / (hi - lo)) })
	c.Add(plotter.NewImage(picture, c.X.Min, c.Y.Min, c.X.Max, c.Y.Max))

	key := s.key(lo, hi)

	// The picture keeps the domain's proportions, unless they are extreme.
	const side, axesWidth, axesHeight = 170, 45, 42
	aspect := vg.Length(min(max((c.Y.Max-c.Y.Min)/(c.X.Max-c.X.Min), 0.4), 1.5))
	return figure{caption + p.where, render(side*aspect+axesHeight, func(canvas draw.Canvas) {
		left := draw.Crop(canvas, 0, side+axesWidth-chartWidth, 0, 0)
		data := c.DataCanvas(left)
		left.Max.X += side - data.Size().X
		left.Max.Y += min(side*aspect-data.Size().Y, 0)
		c.Draw(left)
		drawKey(key, canvas, left, data)
	})}
}

// paint shades each triangle linearly between its vertices.
func (p *plane) paint(across, up plot.Axis, values []float64, shade func(float64) color.NRGBA) image.Image {
	const pixels = 320
	picture := image.NewNRGBA(image.Rect(0, 0, pixels, pixels))
	for corners := range slices.Chunk(p.triangles, 3) {
		var x, y, v [3]float64 // with pixels' centres at the integers
		for k, i := range corners {
			x[k], y[k], v[k] = across.Norm(p.x[i])*pixels-0.5, (1-up.Norm(p.y[i]))*pixels-0.5, values[i]
		}
		area := (x[1]-x[0])*(y[2]-y[0]) - (x[2]-x[0])*(y[1]-y[0])
		for row := math.Ceil(slices.Min(y[:])); row <= slices.Max(y[:]); row++ {
			for column := math.Ceil(slices.Min(x[:])); column <= slices.Max(x[:]); column++ {
				a := ((column-x[0])*(y[2]-y[0]) - (x[2]-x[0])*(row-y[0])) / area
				b := ((x[1]-x[0])*(row-y[0]) - (column-x[0])*(y[1]-y[0])) / area
				if min(a, b, 1-a-b) > -1e-9 {
					picture.SetNRGBA(int(column), int(row), shade(v[0]+a*(v[1]-v[0])+b*(v[2]-v[0])))
				}
			}
		}
	}
	return picture
}
