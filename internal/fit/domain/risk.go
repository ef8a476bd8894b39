package domain

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/internal/envelope"
	"github.com/opgen/opgen/internal/fit/kernel"
	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/internal/lists"
	"github.com/opgen/opgen/surrogate"
)

// deviations is how many standard deviations a plausible miss has.
const deviations = 2.5

// A risk says how far a table's fit may plausibly miss at a point, in units of a
// miss that matters. No one sign of that is enough, so it takes the worst of these:
const (
	ownDeviation = iota // the error that the fit expects, which is ample for its own terms and blind to others
	disagreement        // its distance from a Gaussian process of the rows, and that one's deviation
	leverage            // what terms of low degree could add that vanish on the rows, as x − y does on a line
	excess              // how far its value lies outside all of the rows', against their range
	signs
)

type risk struct {
	*Table
	box
	varying []int

	extent envelope.Envelope // of the rows' features
	mean   []float64         // of their values
	axes   linalg.Matrix     // along which those vary most
	seen   envelope.Envelope // of the values along those
	guide  *kernel.Process

	squares, products bool          // the kinds of terms in the leverage, beside the linear ones
	root              linalg.Matrix // of their covariance; empty if the rows are too few for any

	coarse []int // the coordinates that are answered only at their three levels
	fine   []grid

	limits [signs]float64
}

func newRisk(t *Table, b box, rows [][]float64, varying []int) *risk {
	const (
		mostAxes = 8
		ordinary = 0.995 // the share of the rows whose signs are no cause for alarm
	)
	room := 1.5 + 40/float64(len(rows)) // nor are signs so many times as large; few rows show less of the tail
	r := &risk{Table: t, box: b, varying: varying}
	places := linalg.EvenlySpaced(len(rows), b.affordable(1500))
	whole, rows := rows, lists.Pick(rows, places)
	values := lists.Each(places, t.Value)
	r.mean, r.extent = linalg.Mean(values), envelope.Of(lists.Each(rows, r.features))
	r.axes = linalg.PrincipalAxes(r.centred(values), 1e-6).Top(mostAxes)
	z, points := linalg.MulT(r.centred(values), r.axes), r.standardised(rows)
	centres := spreadOut(points.Slices(), min(100+60*len(varying), 500))
	r.seen, r.guide = envelope.Of(z.Slices()), kernel.Guide(points.Pick(centres), z.Pick(centres), min(60+10*len(varying), 220))
	r.regress(rows)
	r.coarse, r.fine = r.findGrids(whole)

	// At the rows themselves, the guide is judged as if it had not seen them.
	all, misses := r.signs(rows), r.guide.LeftOut().Energies()
	for i, precision := range r.guide.Precisions() {
		all[disagreement][centres[i]] = math.Sqrt(misses[i]) + deviations*math.Sqrt(r.guide.Variance/precision)
	}
	for sign, sizes := range all {
		slices.Sort(sizes)
		r.limits[sign] = max(1, room*stat.Quantile(ordinary, stat.Empirical, sizes, nil))
	}
	// A fit expects less at its own rows than at others like them.
	r.limits[ownDeviation] = max(r.limits[ownDeviation], 5*t.Error)
	return r
}

// features returns the varying coordinates, with an indicator for each level of a choice.
func (r *risk) features(y []float64) (f []float64) {
	for _, j := range r.varying {
		if r.laws[j].Kind != surrogate.Choice {
			f = append(f, y[j])
			continue
		}
		levels := make([]float64, r.laws[j].Levels())
		levels[int(r.value(j, y[j])-r.laws[j].Lo)] = 1
		f = append(f, levels...)
	}
	return f
}

// standardised returns the features, scaled so that the rows' span about [−1, 1].
func (r *risk) standardised(ys [][]float64) linalg.Matrix {
	all := lists.Each(ys, r.features)
	for _, f := range all {
		for a, lo := range r.extent.Lo {
			if hi := r.extent.Hi[a]; hi > lo {
				f[a] = (2*f[a] - lo - hi) / (hi - lo)
			}
		}
	}
	return linalg.Stack(all)
}

func (r *risk) centred(values [][]float64) linalg.Matrix {
	return linalg.Stack(values).Shift(-1, r.mean)
}

// regress finds how well the rows would determine terms of degree up to 2 through noise of
// the size of the fit's error. The terms of each kind are together as large as ten misses that matter.
func (r *risk) regress(rows [][]float64) {
	const mostTerms, rowsForATerm = 300, 2.5
	d, most := float64(len(r.extent.Lo)), min(float64(len(rows))/rowsForATerm, mostTerms)
	if r.squares, r.products = 1+2*d <= most, (d+1)*(d+2)/2 <= most; 1+d <= most {
		noise := r.noise()
		r.root, _ = linalg.InverseRoot(linalg.Gram(r.design(rows)), noise*noise*d/100)
		r.root.Scale(noise)
	}
}

func (r *risk) noise() float64 { return min(max(r.Error, 1e-4), 0.1) }

func (r *risk) design(ys [][]float64) linalg.Matrix {
	return linalg.Stack(lists.Each(ys, func(y []float64) []float64 {
		f := r.features(y)
		terms := append([]float64{1}, f...)
		for a, v := range f {
			if r.squares {
				terms = append(terms, v*v)
			}
			for b := 0; r.products && b < a; b++ {
				terms = append(terms, v*f[b]*math.Sqrt(2/float64(len(f))))
			}
		}
		return terms
	}))
}

func (r *risk) signs(ys [][]float64) (all [signs][]float64) {
	xs, points := lists.Each(ys, r.unmapped), r.standardised(ys)
	z, means := linalg.MulT(r.centred(lists.Each(xs, r.Predict)), r.axes), r.guide.Mean(points)
	all[ownDeviation], all[leverage] = r.Deviations(xs), make([]float64, len(ys))
	if r.root.Rows > 0 {
		all[leverage] = lists.Each(linalg.MulUpper(r.design(ys), r.root).Energies(), func(v float64) float64 { return deviations * math.Sqrt(v) })
	}
	for i, share := range r.guide.Unexplained(points) {
		own := z.Row(i)
		all[disagreement] = append(all[disagreement], floats.Distance(own, means.Row(i), 2)+deviations*math.Sqrt(r.guide.Variance*share))
		all[excess] = append(all[excess], floats.Distance(own, r.seen.Clip(own), 2)/max(r.seen.Width(), 1))
	}
	return all
}

// at returns the risk at each point. Above 1, the rows do not support the fit there.
// Between the levels of a fine grid it is no more than at them.
func (r *risk) at(ys [][]float64) []float64 {
	risks := r.worst(ys)
	if len(r.fine) > 0 {
		for i, risk := range r.worst(lists.Each(ys, r.onGrid)) {
			risks[i] = min(risks[i], risk)
		}
	}
	return risks
}

func (r *risk) worst(ys [][]float64) []float64 {
	risks := make([]float64, len(ys))
	if len(ys) == 0 {
		return risks
	}
	for sign, sizes := range r.signs(ys) {
		for i, size := range sizes {
			if risks[i] = max(risks[i], size/r.limits[sign]); math.IsNaN(size) {
				risks[i] = math.Inf(1)
			}
		}
	}
	return risks
}

// unsupported returns the share of the risks that are above 1.
func unsupported(risks []float64) float64 {
	return float64(floats.Count(func(risk float64) bool { return risk > 1 }, risks)) / float64(max(len(risks), 1))
}

// expectedMisses returns the share of the points at which the miss matters. Part of a
// risk is a deviation and part a known distance, so the chance rises faster than a normal error's would.
func expectedMisses(risks []float64) (share float64) {
	for _, risk := range risks {
		if risk > 1 {
			share += math.Erfc(deviations/(risk*risk)/math.Sqrt2) / float64(len(risks))
		}
	}
	return share
}
