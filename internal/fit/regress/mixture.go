package regress

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
)

// A mixture is a sparse prior for coefficients, learned from cavities. A
// coefficient is normal, and its variance is the product of three things:
//
//   - its term's variance;
//   - its component's entry in the profile of the term's cluster, as when a symmetry
//     lets each term feed only the even components or only the odd ones;
//   - one of the scales, at random, which makes the tails heavy.
type mixture struct {
	profiles linalg.Matrix // clusters × components
	weights  byScale       // the probability of each scale
}

const clusters = 6 // enough for a symmetry or two

// The scales are densest near 1, where most coefficients lie.
var scales = [...]float64{1e-4, 1e-3, 1e-2, 0.1, 0.3, 1, 3, 10, 30, 100, 1000}

type byScale [len(scales)]float64

// priorWeights returns weights for the scales, before anything is known.
func priorWeights() (w byScale) {
	const tail = -1.5 // the power at which large scales grow rare
	for s, scale := range scales {
		w[s] = math.Pow(max(scale, 1), tail)
	}
	return w
}

// newMixture starts the profiles from terms that the runs only just resolve.
func newMixture(cavities []cavity) *mixture {
	const (
		leastDetermined, maxDetermined = 0.6, 0.999
		firstSteps                     = 5 // of expectation–maximisation, before any shrinkage rests on the profiles
	)
	m := &mixture{linalg.New(clusters, len(cavities[0].x)), priorWeights()}
	floats.Scale(1/floats.Sum(m.weights[:]), m.weights[:])
	seeds := slices.DeleteFunc(slices.Clone(cavities), func(cv cavity) bool { return cv.determined < leastDetermined || cv.determined > maxDetermined })
	if len(seeds) == 0 {
		seeds = cavities
	}
	for cluster := range clusters {
		cv := seeds[cluster*len(seeds)/clusters]
		for k, x := range cv.x {
			m.profiles.Row(cluster)[k] = (1 + x*x/(cv.variance+cv.noise)) / 2
		}
	}
	for range firstSteps {
		m.classify(cavities)
	}
	return m
}

// classify returns each cavity's expected profile, and improves the profiles by
// a step of expectation–maximisation. Student's t stands in for the scales.
func (m *mixture) classify(cavities []cavity) linalg.Matrix {
	const (
		negligible   = 1e-3 // a probability that is not worth an update
		freedom      = 10   // the degrees of it in the update
		pseudocount  = 0.2  // which holds an entry that few terms inform
		leastProfile = 1e-3 // from which an entry can still recover
		// Terms that are well determined need no prior, and so count for less.
		ramp, leastWeight = 10, 0.1
	)
	width := m.profiles.Cols
	expected, seen, counted := linalg.New(len(cavities), width), linalg.New(clusters, width), linalg.New(clusters, width)
	for n, cv := range cavities {
		var odds [clusters]float64
		for cluster := range odds {
			odds[cluster] = cv.logLikelihood(m.profiles.Row(cluster))
		}
		all := floats.LogSumExp(odds[:])
		for cluster := range odds {
			chance := math.Exp(odds[cluster] - all)
			floats.AddScaled(expected.Row(n), chance, m.profiles.Row(cluster))
			if chance < negligible {
				continue
			}
			chance *= min(1, ramp*(1-cv.determined)+leastWeight)
			for k, p := range m.profiles.Row(cluster) {
				total := cv.variance*p + cv.noise
				weight, ratio := chance*cv.variance*p/total, cv.x[k]*cv.x[k]/total
				seen.Row(cluster)[k] += weight * ratio * (freedom + 1) / (freedom + ratio)
				counted.Row(cluster)[k] += weight
			}
		}
	}
	for cluster := range clusters {
		for k, p := range m.profiles.Row(cluster) {
			m.profiles.Row(cluster)[k] = max(p*(seen.Row(cluster)[k]+pseudocount)/(counted.Row(cluster)[k]+pseudocount), leastProfile)
		}
	}
	return expected
}

// logLikelihood is that of a profile, up to a constant, under Student's t.
func (cv *cavity) logLikelihood(profile []float64) float64 {
	const freedom, large = 4, 1e100 // the tail's power below is freedom + 1
	sum, product := 0.0, 1.0        // logarithms are slow, so factors are gathered first
	for k, p := range profile {
		total := cv.variance*p + cv.noise
		tail := 1 + cv.x[k]*cv.x[k]/(freedom*total)
		if product *= total / cv.noise * tail * tail * tail * tail * tail; product > large {
			sum, product = sum+math.Log(product), 1
		}
	}
	return -(sum + math.Log(product)) / 2
}

// shrink returns each cavity's posterior means, and its mean posterior variance
// as a share of its noise. It also improves the mixture.
func (m *mixture) shrink(cavities []cavity) (means linalg.Matrix, ratios []float64) {
	const (
		work     = 5000 // multiply-adds that take as long as weighing a coefficient
		maxRatio = 0.9  // a site cannot add variance, though the mixture can
		margin   = 1.02 // half-determined terms say most about the scales, and the others a little
	)
	profiles := m.classify(cavities)
	means, ratios = linalg.New(profiles.Rows, profiles.Cols), make([]float64, len(cavities))
	chosen := make([]byScale, len(cavities))
	linalg.Strips(len(cavities), work*profiles.Cols, func(start, size int) {
		for n := start; n < start+size; n++ {
			cv := &cavities[n]
			var ratio, meanKept float64
			for k, x := range cv.x {
				kept, spread := m.weigh(&chosen[n], x, cv.variance*profiles.Row(n)[k], cv.noise)
				means.Row(n)[k] = kept * x
				meanKept += kept / float64(len(cv.x))
				ratio += (kept + spread*x*x/cv.noise) / float64(len(cv.x))
			}
			ratios[n] = min(ratio, max(meanKept, maxRatio))
		}
	})
	counts := priorWeights()
	for n, cv := range cavities {
		floats.AddScaled(counts[:], cv.determined*(margin-cv.determined), chosen[n][:])
	}
	floats.AddScaled(m.weights[:], 1/floats.Sum(counts[:]), counts[:])
	floats.Scale(0.5, m.weights[:]) // halfway from the old weights to the new
	return means, ratios
}

// weigh adds to chosen the probability of each scale for a coefficient estimated
// as x. It returns the mean and the variance of the share of x that the scale keeps.
func (m *mixture) weigh(chosen *byScale, x, variance, noise float64) (kept, spread float64) {
	widest := 1 / (scales[len(scales)-1]*variance + noise)
	var odds byScale
	var total, squares float64
	for s, scale := range scales {
		precision := 1 / (scale*variance + noise)
		share := scale * variance * precision
		odds[s] = m.weights[s] * math.Sqrt(precision) * math.Exp(x*x*(widest-precision)/2)
		total, kept, squares = total+odds[s], kept+odds[s]*share, squares+odds[s]*share*share
	}
	for s := range odds {
		chosen[s] += odds[s] / total
	}
	kept /= total
	return kept, squares/total - kept*kept
}
