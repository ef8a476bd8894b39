package piecewise

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
)

// A committee fits one value by the mean of its first models. Without any, the value is a constant.
type committee struct {
	models    []*model
	averaged  int // how many make up the mean
	plausible int // and how many the runs support nearly as well, those included
	constant  float64
}

func (c committee) rows() *rows {
	if c.models == nil {
		return nil
	}
	return c.models[0].rows
}

func (c committee) structured() bool {
	return c.models != nil && slices.ContainsFunc(c.models[0].root.nodes(), func(n *node) bool {
		_, trained := n.piece.(*network)
		return trained || len(n.parts) > 1
	})
}

func (m *model) designAt(points [][]float64) *design {
	return newDesign(columnsOf(m.laws, points), m.warps())
}

// mean returns the fit at the points, in the rows' units, and each model's values.
func (c committee) mean(points [][]float64, models int) (mean []float64, each [][]float64) {
	mean = make([]float64, len(points))
	for i, m := range c.models[:models] {
		if each = append(each, m.root.evaluate(m.designAt(points)).values); i < c.averaged {
			floats.AddScaled(mean, 1/float64(c.averaged), each[i])
		}
	}
	return mean, each
}

func (c committee) values(points [][]float64) []float64 {
	r := c.rows()
	if r == nil {
		return slices.Repeat([]float64{c.constant}, len(points))
	}
	values, _ := c.mean(points, c.averaged)
	floats.Scale(r.scale, values)
	floats.AddConst(r.shift, values)
	return values
}

// variances returns the square of the error to expect at each point, in the rows'
// units: from the parameters' uncertainty, from the misfit of the nearest run,
// and from the disagreement between the models.
func (c committee) variances(points [][]float64) []float64 {
	best := c.models[0]
	d := best.designAt(points)
	j, _ := jacobian(best.root.evaluate(d), d, best.free)
	variances := linalg.TMul(j, best.covarianceRoot).Energies()
	lowest, highest := floats.Min(best.targets), floats.Max(best.targets)
	width := highest - lowest
	for i, misfit := range best.misfits(d) {
		variances[i] = min(variances[i], width*width/4) + misfit
	}
	mean, each := c.mean(points, c.plausible)
	// A value that lies far outside all the runs' is as doubtful as it is far.
	for i, v := range mean {
		variances[i] += math.Pow(max(v-highest-width, lowest-width-v, 0), 2)
	}
	for _, values := range each {
		for i, v := range values {
			gap := min(math.Abs(v-mean[i]), width)
			variances[i] += gap * gap / float64(len(each))
		}
	}
	return variances
}

// misfits returns the noise at each point of a design. Most of it lies where the residuals do.
func (m *model) misfits(d *design) []float64 {
	const even = 0.1 // the share that is spread evenly
	distances := m.squaredDistances(d)
	n := distances.Cols
	misfits, mean := make([]float64, d.size), floats.Dot(m.residuals[:n], m.residuals[:n])/float64(n)+1e-300
	noise := m.noise
	if m.twins != nil { // which may be fitted far better than the values
		noise = max(noise, mean)
	}
	for i := range misfits {
		r := m.residuals[floats.MinIdx(distances.Row(i))]
		misfits[i] = noise * (even + (1-even)*r*r/mean)
	}
	return misfits
}

// squaredDistances returns a row for each point of a design, with its distances to the first runs.
func (m *model) squaredDistances(d *design) linalg.Matrix {
	points, rows := linalg.New(len(d.axes), d.size), linalg.New(len(d.axes), min(m.runs, searchedRows))
	for j, a := range d.axes {
		copy(points.Row(j), a.u)
		copy(rows.Row(j), m.columns[j])
	}
	energies, distances := rows.T().Energies(), linalg.TMul(points, rows)
	for i, own := range points.T().Energies() {
		floats.AddConst(own, floats.AddScaledTo(distances.Row(i), energies, -2, distances.Row(i)))
	}
	return distances
}
