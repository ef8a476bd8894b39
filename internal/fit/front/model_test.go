package front

import (
	"math"
	"testing"
)

func TestTheProfileHasItsDerivatives(t *testing.T) {
	at := []float64{0.7, 1.3, -2, 0.5, 3, -1}
	profile := func(moved int, by float64) (value float64, slopes [][]float64) {
		for _, v := range at {
			slopes = append(slopes, []float64{v})
		}
		slopes[moved][0] += by
		sum := make([]float64, 1)
		addProfile(sum, 2, slopes, true)
		return sum[0], slopes
	}
	_, slopes := profile(0, 0)
	for k := range at {
		const h = 1e-6
		above, _ := profile(k, h)
		below, _ := profile(k, -h)
		if want := (above - below) / (2 * h); !(math.Abs(slopes[k][0]-want) < 1e-8) {
			t.Errorf("by part %d it is %v, want %v", k, slopes[k][0], want)
		}
	}
}
