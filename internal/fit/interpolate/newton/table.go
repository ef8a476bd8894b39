package newton

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Table holds the surpluses of a growing grid. It is [Grid.Hierarchise] one
// index at a time, for which it keeps each row as it was after every factor.
type Table struct {
	grid   *Grid
	stages [][]float64 // for each index, its values and then a row for each factor
	width  int
}

// NewTable returns an empty table for rows of the given width.
func NewTable(g *Grid, width int) *Table { return &Table{grid: g, width: width} }

// Len is the number of surpluses.
func (t *Table) Len() int { return len(t.stages) }

// Append takes the values at the grid's next node, and returns their surplus.
func (t *Table) Append(values []float64) []float64 {
	i := t.Len()
	ix := t.grid.At(i)
	t.stages = append(t.stages, slices.Repeat(values, len(ix)+1))
	for k, f := range ix {
		axis := t.grid.Axes[f.Coordinate]
		axis.extend(int(f.Degree))
		row, weights := t.stage(i, k+1), axis.atNode[f.Degree]
		copy(row, t.stage(i, k))
		t.grid.descend(i, k, func(below, degree int) {
			// At degree 0 the factor is absent, and so is its stage.
			floats.AddScaled(row, -weights[degree], t.stage(below, k+min(degree, 1)))
		})
	}
	return t.Surplus(i)
}

// Surplus returns the surplus of index i, which the caller must not change.
func (t *Table) Surplus(i int) []float64 { return t.stage(i, len(t.grid.At(i))) }

func (t *Table) stage(i, k int) []float64 { return t.stages[i][k*t.width:][:t.width] }

// A Residual follows the error of the interpolant at one point.
type Residual struct {
	Point  []float64
	Error  []float64   // the values minus the interpolant, as of the last Update
	Gain   float64     // about the variance of Error if each run has noise of variance 1
	newton [][]float64 // for each coordinate, N_0, N_1, … at the point
	done   int         // surpluses subtracted
}

// NewResidual returns the error at a point with the given values, which it keeps.
func (t *Table) NewResidual(point, values []float64) *Residual {
	r := &Residual{Point: point, Error: values, Gain: 1, newton: make([][]float64, len(point))}
	t.Update(r)
	return r
}

// Update subtracts the surpluses that r has not seen.
func (t *Table) Update(r *Residual) {
	for ; r.done < t.Len(); r.done++ {
		product := 1.0
		for _, f := range t.grid.At(r.done) {
			j := f.Coordinate
			if int(f.Degree) >= len(r.newton[j]) {
				r.newton[j] = make([]float64, f.Degree+1)
				t.grid.Axes[j].Values(r.newton[j], r.Point[j])
			}
			product *= r.newton[j][f.Degree]
		}
		floats.AddScaled(r.Error, -product, t.Surplus(r.done))
		r.Gain += product * product * t.grid.Gain(r.done)
	}
}
