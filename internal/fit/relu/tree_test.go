package relu_test

import (
	"strings"
	"testing"

	"github.com/opgen/opgen/internal/fit/relu"
	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

func TestTrees(t *testing.T) {
	for seed := range uint64(12) {
		s := surrogatetest.RandomTrees(seed, surrogate.Larger, surrogate.Smaller, surrogate.Sum, surrogate.Product)
		allowance := []float64{1e-2, 1e-4}[seed%2]
		s.Network = construct(t, s, allowance)
		for k, err := range verify(t, s, s.Network, 1000) {
			if err > 1.2*allowance {
				t.Errorf("seed %d: output %d has the error %g, and was allowed %g", seed, k, err, allowance)
			}
		}
		stages := s.Surrogate()
		if err := stages.Validate(); err != nil {
			t.Fatal(err)
		}
		if st := stages.Summary().Structures[0]; !st.Emulated || st.Bound != s.Network.Bounds[0] || st.Parts == nil {
			t.Errorf("seed %d: the structure is %+v", seed, st)
		}
	}
}

// No accuracy costs more than the one neuron that the kink needs.
func TestMaximumIsExact(t *testing.T) {
	c := coordinate(surrogate.Uniform, 0, 1, 0, 0)
	line := func(j int32) surrogate.Node {
		return surrogate.Node{Terms: []surrogate.Term{{Index: surrogate.Index{{Coordinate: j, Degree: 1}}, Coefficients: []float64{1}}}}
	}
	for _, rule := range []surrogate.Rule{surrogate.Larger, surrogate.Smaller} {
		s := newSurrogate([]surrogate.Coordinate{c, c}, surrogate.Polynomial{})
		s.Outputs[0].Core = surrogate.Tree{Maps: []surrogate.Map{c.Map, c.Map}, Root: surrogate.Node{Rule: rule, Parts: []surrogate.Node{line(0), line(1)}}}
		n := construct(t, s, 1e-12)
		if verify(t, s, n, 1000); n.Bounds[0] > 1e-11 || n.Size() > 12 {
			t.Errorf("%s: %d weights, and the bound %g", rule, n.Size(), n.Bounds[0])
		}
	}
}

func TestUnemulable(t *testing.T) {
	network := surrogate.Node{Network: &surrogate.Network{Activation: surrogate.Tanh}}
	for want, core := range map[string]surrogate.Core{
		"":               surrogatetest.RandomTrees(1, surrogate.Larger).Outputs[2].Core,
		"a blend":        surrogatetest.RandomTrees(1, surrogate.Blend).Outputs[2].Core,
		"a tanh network": &surrogate.Tree{Root: surrogate.Node{Rule: surrogate.Sum, Parts: []surrogate.Node{{}, network}}},

		"a core that is not made of polynomials": surrogate.Cores{struct{ surrogate.Tree }{}},
	} {
		if got := relu.Unemulable(core); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if _, err := relu.Construct(surrogatetest.RandomTrees(1, surrogate.Blend), make([]float64, 3)); err == nil || !strings.Contains(err.Error(), `"y1" has a blend`) {
		t.Errorf("got %v", err)
	}
}
