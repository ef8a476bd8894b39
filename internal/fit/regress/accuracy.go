package regress

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/internal/linalg"
)

// accuracy is what is known of one block's error.
//
// The runs are not random, so their leave-one-out errors are not typical. But
// the posterior knows how much harder each is to predict than a random point.
// And the prior was learned from the same runs, which flatters; by how much
// shows when each new batch is predicted before it is learned.
type accuracy struct {
	squared  float64 // the squared error relative to the spread, before sharpening; 0 for a constant
	floor    float64 // what rounding alone makes of that
	noise    float64 // the share of it that is white noise
	wild     float64 // a charge for a large error at the extremes, in the unit of squared
	rate     float64 // the squared leave-one-out error, in units of the peak, for each unit of predicted variance
	flattery float64 // the log of the factor by which new runs exceed that rate
	gain     float64 // the log of the factor by which sharpening cuts the squared error
}

// estimate is the relative error of the result.
func (a accuracy) estimate() float64 {
	return math.Sqrt(max(a.squared*math.Exp(-max(a.gain, 0)), a.floor))
}

// misses returns the squared distance, in units of block i's peak, between the
// values of each row of its own scores and those of the same row of a matrix like z.
func (l *learner) misses(i int, truth, z linalg.Matrix) []float64 {
	r := l.responses[i]
	return r.measure(truth).Add(-1, r.measure(l.part(z, i))).Energies()
}

// assess works out each block's error from the posterior.
func (l *learner) assess(a *axes, runs *runs) {
	post := l.post
	left := l.z.Clone().Add(-1, post.misses)
	// The sample is of typical points, and doubt is the variance of a run at one.
	sample, doubt := l.z, 1/stat.HarmonicMean(post.precision, nil)
	if !runs.typical {
		phi := l.design(a, runs.reference.points)
		sample = linalg.TMul(phi.View(0, 0, phi.Rows, runs.reference.plain), post.mean)
		if post.byRuns() {
			doubt = stat.Mean(post.variances(phi), runs.reference.weights)
		}
	}
	var farthest float64 // the largest variance at the extremes
	if len(runs.extremes) > 0 && post.byRuns() {
		farthest = floats.Max(post.variances(l.design(a, runs.extremes)))
	}
	for i, r := range l.responses {
		acc := &l.accuracy[i]
		if r.scale == 0 {
			*acc = accuracy{}
			continue
		}
		if !post.byRuns() { // so many runs leave nothing to flatter or sharpen
			*acc = accuracy{}
		}
		misses := l.misses(i, l.part(l.z, i), left)
		acc.rate = floats.Dot(misses, post.precision) / float64(len(misses))
		squared := acc.rate * doubt
		if runs.typical || !post.byRuns() {
			squared = stat.Mean(misses, nil)
		}
		acc.noise = post.noise / doubt
		unit := r.scale / r.peak
		squared = squared*math.Exp(acc.flattery) + r.lost*unit*unit
		spread := variance(r.measure(l.part(sample, i))) + math.SmallestNonzeroFloat64
		if !runs.typical {
			spread += squared
		}
		const rounding = 0x1p-53
		acc.floor = min(rounding*rounding*float64(r.size)/spread, 1)
		acc.squared = min(max(squared/spread, acc.floor), 1e6)
		// Corners have some tens of times the typical error in any case, and one
		// that is small beside the range of the values does no harm.
		const usual, harmless = 20, 0.05
		tail, width := acc.rate*math.Exp(acc.flattery)*farthest, harmless*r.width/r.peak
		acc.wild = min(tail/(usual*usual*spread)*tail/(tail+width*width), 1e6)
	}
}

// variance is the mean squared distance of the rows from their mean. It overwrites them.
func variance(rows linalg.Matrix) float64 {
	mean := make([]float64, rows.Cols)
	for i := range rows.Rows {
		floats.AddScaled(mean, 1/float64(rows.Rows), rows.Row(i))
	}
	for i := range rows.Rows {
		floats.Sub(rows.Row(i), mean)
	}
	return rows.Energy() / float64(rows.Rows)
}

// foresee compares the errors at runs that are not yet learned with those
// expected. If asked, it also measures what sharpening gains; that is slow, and
// so is done only twice or so, while the runs are few.
func (l *learner) foresee(a *axes, runs *runs, points, values [][]float64, gauge bool) {
	if l.constant() {
		return
	}
	phi := l.design(a, points)
	z := linalg.TMul(phi, l.post.mean)
	var sharp linalg.Matrix
	if gauge = gauge && len(runs.points) >= max(3*l.gaugedAt, 64) && l.gaugedAt < 150; gauge {
		sharp, l.gaugedAt = linalg.TMul(phi.View(0, 0, len(l.terms), phi.Cols), l.sharpen(a, runs)), len(runs.points)
	}
	variances := l.post.variances(phi.Clone())
	trust := float64(len(points)) / (float64(len(points)) + 20)
	for i, r := range l.responses {
		acc := &l.accuracy[i]
		if r.scale == 0 || acc.rate == 0 {
			continue
		}
		truth := r.scores(values)
		rate := func(z linalg.Matrix) float64 {
			misses := l.misses(i, truth, z)
			floats.Div(misses, variances)
			return min(max(stat.Mean(misses, nil)/acc.rate, 0.1), 100)
		}
		acc.flattery += trust * (math.Log(rate(z)) - acc.flattery)
		if gauge {
			acc.gain += math.Sqrt(trust) * (math.Log(rate(z)/rate(sharp)) - acc.gain)
		}
	}
	l.smooth(phi, values)
}
