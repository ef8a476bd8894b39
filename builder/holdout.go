package builder

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/surrogate"
)

// Streams of random points. Each is independent of the others and of every method.
const (
	holdoutStream = iota + 0x6f7067656e
	surveyStream
)

// randomPoints returns the first n points of a stream, so more points extend
// fewer. They are short decimals, which every processor agrees on.
func randomPoints(laws []surrogate.Distribution, seed, stream uint64, n int) [][]float64 {
	random := rand.New(rand.NewPCG(seed, stream))
	points := make([][]float64, n)
	for i := range points {
		points[i] = make([]float64, len(laws))
		for j, d := range laws {
			points[i][j] = shorten(d, d.Quantile(random.Float64()))
		}
	}
	return points
}

// shorten rounds x to about a millionth of its range, or of itself if that is less.
func shorten(d surrogate.Distribution, x float64) float64 {
	digits := 7 + max(0, int(math.Log10(1+math.Abs(x)/(d.Hi-d.Lo))))
	return min(max(decimal.Digits(x, digits), d.Lo), d.Hi)
}

// defaultHoldout is a tenth of a number of runs, but enough to mean something
// and no more than sharpens the figure.
func defaultHoldout(runs, budget int) int {
	return min(max(runs/10, 30), 300, max(budget/3, 1))
}

// upperBound is a 95% upper confidence bound on a root mean square error, from
// its values at n random points and from the method's own estimate.
//
// A polynomial's error gathers in corners that few points reach, so a small
// sample usually flatters, and its own variance flatters with it. The factor
// therefore assumes heavy tails unless the sample shows heavier ones still.
// An estimate above the sample's figure is further evidence of a missed
// corner, and counts as much as priorRuns points.
func upperBound(errors []float64, estimate float64) float64 {
	const (
		leastKurtosis = 40
		priorRuns     = 100
	)
	n, measured := float64(len(errors)), rms(errors)
	if measured == 0 {
		return 0
	}
	blended := measured * math.Pow(max(estimate/measured, 1), priorRuns/(priorRuns+n))
	return blended * (1 + math.Sqrt(max(kurtosis(errors), leastKurtosis)/n))
}

// heavyTailed reports whether a few errors carry the sum of squares, so that
// more points would tighten the bound a good deal.
func heavyTailed(errors []float64) bool { return kurtosis(errors) > 6 }

// kurtosis is E e⁴ / (E e²)², which is 3 for a normal law.
func kurtosis(errors []float64) (k float64) {
	scale := rms(errors)
	for _, e := range errors {
		if e > 0 {
			k += math.Pow(e/scale, 4) / float64(len(errors))
		}
	}
	return k
}

func rms(values []float64) float64 {
	return floats.Norm(values, 2) / math.Sqrt(float64(len(values)))
}

// combine bounds the error of a fit that compression has moved by loss. The
// two errors are nearly orthogonal; this allows them a correlation of ½.
func combine(fit, loss float64) float64 {
	return math.Sqrt(fit*fit + fit*loss + loss*loss)
}
