package envelope

import (
	"slices"
	"testing"
)

func TestWidthAndClip(t *testing.T) {
	e := Of([][]float64{{1, 2}, {4, -2}, {2, 0}})
	if got := e.Width(); got != 5 {
		t.Errorf("the width is %v, want 5", got)
	}
	if got := e.Clip([]float64{0, 3}); !slices.Equal(got, []float64{1, 2}) {
		t.Errorf("(0, 3) is clipped to %v, want (1, 2)", got)
	}
}

func TestSign(t *testing.T) {
	for values, want := range map[[2]float64]float64{{0, 2}: 1, {-1, 0}: -1, {-1, 2}: 0, {0, 0}: 0} {
		if got := Of([][]float64{values[:1], values[1:]}).Sign(); got != want {
			t.Errorf("%v have the sign %v, want %v", values, got, want)
		}
	}
}
