package builder_test

import (
	"fmt"
	"testing"
)

func TestMoreRunsLeaveLessUnseen(t *testing.T) {
	t.Parallel()
	for _, runs := range []int{40, 160} {
		b := best(t, bump, 0, cube(3), fmt.Sprint("max_runs: ", runs)).Build
		// Random runs would leave 3/n, and these favour the edges.
		if share := b.Unseen * float64(runs); share < 2.8 || share > 7 {
			t.Errorf("%d runs leave %v", runs, b.Unseen)
		}
	}
}
