package builder_test

import (
	"runtime"
	"testing"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/bench/models"
	"github.com/opgen/opgen/bench/models/standard"
	"github.com/opgen/opgen/internal/fit/fittest"
)

// BenchmarkLargeInterpolation is a whole build of 10,000 runs with 1,000
// inputs, the run store included, on a model that takes no time to speak of.
func BenchmarkLargeInterpolation(b *testing.B) {
	m := models.Model{Inputs: fittest.Uniform(1000, -1, 1), Outputs: 1, Run: standard.Rational}
	for b.Loop() {
		harness.Must(harness.Build(m, "method: interpolate", "max_runs: 10000", "holdout: 0"))
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
}
