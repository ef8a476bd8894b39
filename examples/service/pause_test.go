package main

import (
	"math/rand/v2"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/opgen/opgen/generated/borehole"
)

// BenchmarkCollectorWait collects garbage without rest beside batches of a
// million points, and reports how long the collector waited for goroutines to
// stop. It needs two idle cores, or it measures the operating system's queue.
func BenchmarkCollectorWait(b *testing.B) {
	const points = 1_000_000
	if runtime.GOMAXPROCS(0) < 2 {
		b.Skip("with one processor, nothing runs when the collector starts")
	}
	in := slices.Repeat(randomPoint(rand.New(rand.NewPCG(1, 1))), points)
	out := make([]float64, points*borehole.NumOutputs)
	before := stoppingTimes()
	var done atomic.Bool
	var collector sync.WaitGroup
	collector.Go(func() {
		for !done.Load() {
			runtime.GC()
		}
	})
	for b.Loop() {
		if err := borehole.EvalBatch(out, in); err != nil {
			b.Error(err)
		}
	}
	done.Store(true)
	collector.Wait()

	after := stoppingTimes()
	var waits []float64 // ascending, in µs, each rounded up to its bucket's end
	for i, count := range after.Counts {
		waits = append(waits, slices.Repeat([]float64{after.Buckets[i+1] * 1e6}, int(count-before.Counts[i]))...)
	}
	b.ReportMetric(float64(len(waits)), "stops")
	b.ReportMetric(waits[len(waits)/2], "median-µs")
	b.ReportMetric(waits[len(waits)*99/100], "p99-µs")
	b.ReportMetric(waits[len(waits)-1], "longest-µs")
}

func stoppingTimes() *metrics.Float64Histogram {
	sample := []metrics.Sample{{Name: "/sched/pauses/stopping/gc:seconds"}}
	metrics.Read(sample)
	return sample[0].Value.Float64Histogram()
}
