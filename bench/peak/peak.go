// Package peak measures how fast a core can multiply and add, which is the
// yardstick for the runtime's dense kernels.
package peak

import "time"

// spin does rounds of independent multiply-adds on the widest vectors that the
// runtime uses, and returns their number. It is nil where there are none.
var spin func(rounds int) int

// Rate returns the float64 multiply-adds per nanosecond of the best of many
// short trials, or 0 if this processor has no kernel to measure it with.
func Rate() (best float64) {
	if spin == nil {
		return 0
	}
	for range 1000 {
		start := time.Now()
		best = max(best, float64(spin(20000))/float64(max(time.Since(start), 1)))
	}
	return best
}
