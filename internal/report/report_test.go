package report

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"html"
	"image/color"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"

	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

const hostile = "<script>console.error('ran')</script><img src=\"missing.png\">&\x01$_{"

// example returns a surrogate with every kind of output, a full record of its
// build, and markup in all its text.
func example() *surrogate.Surrogate {
	c := surrogatetest.RandomComposition(1, surrogatetest.Shape{Inputs: 4, Outputs: 2, Terms: 12, Fields: true, Maps: true, Constant: true})
	c.Outputs[1].Count = 700
	s := c.Surrogate()
	label := surrogate.Label{Name: hostile, Unit: hostile, Description: hostile}
	s.Package, s.Inputs[0].Label, s.Outputs[0].Label = hostile, label, label
	s.Build = surrogate.Build{
		Method: hostile, Notes: []string{hostile}, Tolerance: 1e-3, Met: true,
		Fitted: make(surrogate.RunIDs, 40), Holdout: make(surrogate.RunIDs, 5),
	}
	for _, runs := range []int{5, 20, 40} {
		s.Build.History = append(s.Build.History, surrogate.Step{Runs: runs, Errors: slices.Repeat([]float64{1 / float64(runs*runs)}, len(s.Outputs))})
	}
	for i := range s.Outputs {
		out := &s.Outputs[i]
		out.Accuracy = surrogate.Accuracy{Error: 1e-4, Bound: 2e-4, Worst: 3e-4, Probes: surrogate.Integers{0}, Pointwise: make([]float64, out.Size())}
	}
	s.Samples = nil
	for point := range slices.Chunk(surrogatetest.Points(s, 1, 5), s.NumInputs()) {
		sample, values := surrogate.Sample{X: surrogatetest.Coordinates(s, point)}, surrogatetest.Naive(s, point)
		for _, out := range s.Outputs {
			sample.Values, values = append(sample.Values, values[0]), values[out.Size():]
		}
		s.Samples = append(s.Samples, sample)
	}
	return s
}

// checkedPage returns the report, having checked that its images are sound.
func checkedPage(t *testing.T, s *surrogate.Surrogate) string {
	t.Helper()
	page, err := HTML(s)
	if err != nil {
		t.Fatal(err)
	}
	for _, rest := range strings.Split(string(page), ` src="`)[1:] {
		address, _, _ := strings.Cut(rest, `"`)
		svg, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(html.UnescapeString(address), "data:image/svg+xml;base64,"))
		if bytes.Contains(svg, []byte(",NaN")) || bytes.Contains(svg, []byte("<script")) {
			t.Errorf("an image holds NaN or a script: %.2000s", svg)
		}
		for decoder := xml.NewDecoder(bytes.NewReader(svg)); err == nil; {
			_, err = decoder.Token()
		}
		if err != io.EOF {
			t.Errorf("%.40s: %v", address, err)
		}
	}
	return string(page)
}

func TestPage(t *testing.T) {
	page := checkedPage(t, example())
	if strings.Contains(page, "<script") || !strings.Contains(page, "&lt;script&gt;") {
		t.Error("a user's text is not escaped")
	}
	if !regexp.MustCompile(`</h1>\s*<p class="verdict met">The tolerance of 1e-3 is met`).MatchString(page) {
		t.Error("the page does not open with the verdict")
	}
	for caption, want := range map[string]int{
		"Convergence": 4, "Surrogate against model": 4, "Residuals": 4, "Sobol’ indices": 4,
		"Mean ± 2 standard deviations": 1, "Mean": 1, "Error": 2, "Error at x₃ = 1": 1,
	} {
		if got := strings.Count(page, "<figcaption>"+caption+"</figcaption>"); got != want {
			t.Errorf("%d figures of %q, want %d", got, caption, want)
		}
	}
}

func TestAnySurrogate(t *testing.T) {
	for seed := range uint64(4) {
		shape := surrogatetest.AnyShape(seed)
		shape.Links = false // slow with many inputs
		checkedPage(t, surrogatetest.Random(seed, shape))
	}
	for seed := range uint64(2) {
		if page := checkedPage(t, surrogatetest.RandomStages(seed)); !strings.Contains(page, "Response to") {
			t.Errorf("list %d of stages has no figures", seed)
		}
	}
	linked := surrogatetest.Random(1, surrogatetest.Shape{Inputs: 3, Terms: 6, Links: true})
	if !strings.Contains(checkedPage(t, linked), "Approximate Sobol’ indices") {
		t.Error("approximate indices are not labelled so")
	}
}

func TestPictureFollowsItsAxes(t *testing.T) {
	axes := []surrogate.Axis{{Nodes: []float64{0, 0.2, 1}}, {Nodes: []float64{0, 1}}, {Nodes: []float64{0, 0.7, 1}}}
	var field []float64
	for _, x := range axes[0].Nodes {
		for _, y := range axes[1].Nodes {
			for _, z := range axes[2].Nodes {
				field = append(field, 100*x+10*y+50*z)
			}
		}
	}
	p, unit := cut(axes, 0, 2), plot.Axis{Max: 1, Scale: plot.LinearScale{}}
	var values []float64
	for _, source := range p.source {
		values = append(values, field[source])
	}
	picture := p.paint(unit, unit, values, func(v float64) color.NRGBA { return color.NRGBA{R: uint8(v), A: 255} })
	side := picture.Bounds().Dx()
	for row := range side {
		for column := range side {
			want := 100*float64(column)/float64(side) + 10 + 50*(1-float64(row)/float64(side))
			if got := picture.At(column, row).(color.NRGBA).R; math.Abs(float64(got)-want) > 1.5 {
				t.Fatalf("pixel (%d, %d) is %d, want %v", column, row, got, want)
			}
		}
	}
}

func TestTicksAreDistinct(t *testing.T) {
	for _, span := range [][2]float64{{0, 0}, {5, 5}, {-1, 1}, {0.123456789, 0.12345679}, {-3e-13, 1e-13}, {1e9, 1e9 + 1}, {-7e200, -1e200}} {
		var labels []string
		for _, tick := range (linearTicks{}).Ticks(widen(span[0], span[1])) {
			labels = append(labels, tick.Label)
		}
		if n := len(labels); n < 2 || n > 7 || len(slices.Compact(slices.Clone(labels))) != n {
			t.Errorf("%v: got %q", span, labels)
		}
	}
}
