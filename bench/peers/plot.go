package main

import (
	"bytes"
	"fmt"
	"image/color"
	"math"
	"os"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	canvas "gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/opgen/opgen/bench/python"
)

// draw writes a row of plots for each model: the error against each cost.
func draw(path string, contests []contest) error {
	costs := []struct {
		label string
		of    func(python.Result) float64
	}{
		{"model runs", func(r python.Result) float64 { return float64(r.Runs) }},
		{"ns for a single point", func(r python.Result) float64 { return r.Single }},
		{"ns a point in a batch", func(r python.Result) float64 { return r.Batch }},
	}
	svg := vgsvg.New(vg.Length(230*len(costs)), vg.Length(160*len(contests)))
	page := canvas.New(svg)
	page.SetColor(color.White)
	page.Fill(page.Rectangle.Path())
	plots := make([][]*plot.Plot, len(contests))
	for i, c := range contests {
		for j, cost := range costs {
			p := plot.New()
			p.X.Label.Text, p.Y.Label.Text = cost.label, "error on "+c.model
			for k, peer := range []string{"opgen", "Tasmanian", "Horner C", "Vectorised C", "OpenTURNS", "smolyax"} {
				var points plotter.XYs
				for _, r := range c.results {
					if r.Peer == peer && cost.of(r) > 0 {
						points = append(points, plotter.XY{X: cost.of(r), Y: r.Error})
					}
				}
				if points == nil {
					continue
				}
				line, marks, err := plotter.NewLinePoints(points)
				if err != nil {
					return err
				}
				line.Color, marks.Color, marks.Shape = plotutil.DarkColors[k], plotutil.DarkColors[k], plotutil.Shape(k)
				if p.Add(line, marks); i == 0 && j == 0 {
					legend := plot.NewLegend()
					legend.Add(peer, marks)
					legend.Top, legend.Left, legend.XOffs, legend.YOffs = true, true, vg.Length(50+105*k), -4
					legend.Draw(page)
				}
			}
			for _, axis := range []*plot.Axis{&p.X, &p.Y} {
				axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.TickerFunc(decades)
				axis.Min, axis.Max = axis.Min/3, axis.Max*3
			}
			plots[i] = append(plots[i], p)
		}
	}
	for i, row := range plot.Align(plots, canvas.Tiles{Rows: len(plots), Cols: len(costs), PadX: 12, PadY: 12, PadRight: 12, PadTop: 28}, page) {
		for j, tile := range row {
			plots[i][j].Draw(tile)
		}
	}
	var text bytes.Buffer
	if _, err := svg.WriteTo(&text); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o666)
}

// decades marks each power of ten.
func decades(lo, hi float64) (ticks []plot.Tick) {
	for n := int(math.Ceil(math.Log10(lo))); math.Pow10(n) <= hi; n++ {
		ticks = append(ticks, plot.Tick{Value: math.Pow10(n), Label: fmt.Sprint("1e", n)})
	}
	return ticks
}
