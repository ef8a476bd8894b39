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
//   - its component's entry in the profile of the term's kind, as when a symmetry
//     lets each term feed only the even components or only the odd ones;
//   - one of the scales, at random, which makes the tails heavy.
type mixture struct {
	profiles linalg.Matrix // kinds × components
	weights  byScale       // the probability of each scale
}

const kinds = 6

var scales = [...]float64{1e-4, 1e-3, 1e-2, 0.1, 0.3, 1, 3, 10, 30, 100, 1000}

type byScale [len(scales)]float64

// presumed returns weights for the scales, before anything is known.
func presumed() (w byScale) {
	for s, scale := range scales {
		w[s] = math.Pow(max(scale, 1), -1.5)
	}
	return w
}

// newMixture starts the profiles from terms that the runs only just resolve.
func newMixture(cavities []cavity) *mixture {
	m := &mixture{linalg.New(kinds, len(cavities[0].x)), presumed()}
	floats.Scale(1/floats.Sum(m.weights[:]), m.weights[:])
	seeds := slices.DeleteFunc(slices.Clone(cavities), func(cv cavity) bool { return cv.known < 0.6 || cv.known > 0.999 })
	if len(seeds) == 0 {
		seeds = cavities
	}
	for kind := range kinds {
		cv := seeds[kind*len(seeds)/kinds]
		for k, x := range cv.x {
			m.profiles.Row(kind)[k] = (1 + x*x/(cv.variance+cv.doubt)) / 2
		}
	}
	for range 5 {
		m.classify(cavities)
	}
	return m
}

// classify returns each cavity's expected profile, and improves the profiles by
// a step of expectation–maximisation. Student's t stands in for the scales.
func (m *mixture) classify(cavities []cavity) linalg.Matrix {
	width := m.profiles.Cols
	expected, seen, counted := linalg.New(len(cavities), width), linalg.New(kinds, width), linalg.New(kinds, width)
	for n, cv := range cavities {
		var odds [kinds]float64
		for kind := range odds {
			odds[kind] = cv.logLikelihood(m.profiles.Row(kind))
		}
		all := floats.LogSumExp(odds[:])
		for kind := range odds {
			chance := math.Exp(odds[kind] - all)
			floats.AddScaled(expected.Row(n), chance, m.profiles.Row(kind))
			if chance < 1e-3 {
				continue
			}
			// Terms that are well resolved need no prior, and so count for less.
			chance *= min(1, 10*(1-cv.known)+0.1)
			for k, p := range m.profiles.Row(kind) {
				total := cv.variance*p + cv.doubt
				weight, ratio := chance*cv.variance*p/total, cv.x[k]*cv.x[k]/total
				seen.Row(kind)[k] += weight * ratio * 11 / (10 + ratio)
				counted.Row(kind)[k] += weight
			}
		}
	}
	for kind := range kinds {
		for k, p := range m.profiles.Row(kind) {
			m.profiles.Row(kind)[k] = max(p*(seen.Row(kind)[k]+0.2)/(counted.Row(kind)[k]+0.2), 1e-3)
		}
	}
	return expected
}

// logLikelihood is that of a profile, up to a constant.
func (cv *cavity) logLikelihood(profile []float64) float64 {
	sum, product := 0.0, 1.0 // logarithms are slow, so factors are gathered first
	for k, p := range profile {
		total := cv.variance*p + cv.doubt
		tail := 1 + cv.x[k]*cv.x[k]/(4*total)
		if product *= total / cv.doubt * tail * tail * tail * tail * tail; product > 1e100 {
			sum, product = sum+math.Log(product), 1
		}
	}
	return -(sum + math.Log(product)) / 2
}

// shrink returns each cavity's posterior means, and its mean posterior variance
// as a share of its doubt. It also improves the mixture.
func (m *mixture) shrink(cavities []cavity) (means linalg.Matrix, ratios []float64) {
	profiles := m.classify(cavities)
	means, ratios = linalg.New(profiles.Rows, profiles.Cols), make([]float64, len(cavities))
	chosen := make([]byScale, len(cavities))
	linalg.Strips(len(cavities), 5000*profiles.Cols, func(start, size int) {
		for n := start; n < start+size; n++ {
			cv := &cavities[n]
			var ratio, meanKept float64
			for k, x := range cv.x {
				kept, spread := m.weigh(&chosen[n], x, cv.variance*profiles.Row(n)[k], cv.doubt)
				means.Row(n)[k] = kept * x
				meanKept += kept / float64(len(cv.x))
				ratio += (kept + spread*x*x/cv.doubt) / float64(len(cv.x))
			}
			// A site cannot add doubt, though the mixture can.
			ratios[n] = min(ratio, max(meanKept, 0.9))
		}
	})
	votes := presumed()
	for n, cv := range cavities {
		floats.AddScaled(votes[:], cv.known*(1.02-cv.known), chosen[n][:])
	}
	floats.AddScaled(m.weights[:], 1/floats.Sum(votes[:]), votes[:])
	floats.Scale(0.5, m.weights[:])
	return means, ratios
}

// weigh adds to chosen the probability of each scale for a coefficient estimated
// as x. It returns the mean and the variance of the share of x that the scale keeps.
func (m *mixture) weigh(chosen *byScale, x, variance, doubt float64) (kept, spread float64) {
	widest := 1 / (scales[len(scales)-1]*variance + doubt)
	var odds byScale
	var total, squares float64
	for s, scale := range scales {
		precision := 1 / (scale*variance + doubt)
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
