// Package envelope finds the least and the greatest of each value in some rows.
package envelope

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// An Envelope is the smallest box that holds some rows.
type Envelope struct{ Lo, Hi []float64 }

// Empty returns the envelope of no rows, for rows of n values.
func Empty(n int) Envelope {
	return Envelope{slices.Repeat([]float64{math.Inf(1)}, n), slices.Repeat([]float64{math.Inf(-1)}, n)}
}

// Of returns the envelope of one or more rows.
func Of(rows [][]float64) Envelope {
	e := Empty(len(rows[0]))
	for _, row := range rows {
		e.Add(row)
	}
	return e
}

// Add widens the envelope to hold a row.
func (e Envelope) Add(row []float64) {
	for j, v := range row {
		e.Lo[j], e.Hi[j] = min(e.Lo[j], v), max(e.Hi[j], v)
	}
}

// Width is the length of the diagonal.
func (e Envelope) Width() float64 { return floats.Distance(e.Lo, e.Hi, 2) }

// Clip returns the nearest values within the envelope.
func (e Envelope) Clip(values []float64) []float64 {
	clipped := make([]float64, len(values))
	for j, v := range values {
		clipped[j] = min(max(v, e.Lo[j]), e.Hi[j])
	}
	return clipped
}

// Sign is 1 if no value is negative, −1 if none is positive, and 0 if both or neither hold.
func (e Envelope) Sign() (sign float64) {
	if floats.Min(e.Lo) >= 0 {
		sign++
	}
	if floats.Max(e.Hi) <= 0 {
		sign--
	}
	return sign
}
