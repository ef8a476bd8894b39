package relu_test

import (
	"fmt"
	"testing"

	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/internal/fit/compress"
	"github.com/opgen/opgen/internal/fit/fittest"
	"github.com/opgen/opgen/internal/fit/interpolate"
	"github.com/opgen/opgen/surrogate"
)

// interpolant returns a model's interpolant, with all of its terms but only
// the components that matter.
func interpolant(t testing.TB, model models.Model, terms int) *surrogate.Composition {
	method := interpolate.New(fittest.Problem(model))
	fittest.Run(t, method, model, terms, 1)
	result := method.Fit()
	return newSurrogate(result.Coordinates, compress.Block(result.Blocks[0], result.Coordinates, 1e-6).Polynomial)
}

func TestInterpolantsTakeFewWeights(t *testing.T) {
	for _, model := range models.Standard {
		if model.Name != "rational" && model.Name != "torus" {
			continue
		}
		s := interpolant(t, model, 1000)
		n := construct(t, s, 1e-4)
		// The whole network counts, the coefficients included.
		if got := verify(t, s, n, 1000)[0]; got > 1e-4 || n.Size() >= 50*len(s.Outputs[0].Terms) {
			t.Errorf("%s: %d weights for %d terms, and an error of %g", model.Name, n.Size(), len(s.Outputs[0].Terms), got)
		}
	}
}

// BenchmarkInterpolants reports the networks of the 1,000-term interpolants.
// "hidden/term" leaves out the last layer, but not the running sums before it.
func BenchmarkInterpolants(b *testing.B) {
	for _, model := range models.Standard {
		b.Run(model.Name, func(b *testing.B) {
			s := interpolant(b, model, 1000)
			for _, allowance := range []float64{1e-2, 1e-4, 1e-6} {
				b.Run(fmt.Sprint(allowance), func(b *testing.B) {
					var n *surrogate.Network
					for b.Loop() {
						n = construct(b, s, allowance)
					}
					hidden := surrogate.Network{Layers: n.Layers[:n.Depth()]}
					b.ReportMetric(float64(len(s.Outputs[0].Terms)), "terms")
					b.ReportMetric(float64(s.Outputs[0].Rank()), "rank")
					b.ReportMetric(float64(n.Size()), "size")
					b.ReportMetric(float64(hidden.Size())/float64(len(s.Outputs[0].Terms)), "hidden/term")
					b.ReportMetric(float64(n.Depth()), "depth")
					b.ReportMetric(float64(n.Width()), "width")
					b.ReportMetric(verify(b, s, n, 1000)[0]/allowance, "error/allowed")
					b.ReportMetric(n.Bounds[0], "bound")
				})
			}
		})
	}
}
