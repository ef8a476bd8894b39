package models

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// Points draws n random points from the model's input distribution.
func (m Model) Points(n int, seed uint64) [][]float64 {
	random := rand.New(rand.NewPCG(seed, 0))
	points := make([][]float64, n)
	for i := range points {
		for _, d := range m.Inputs {
			points[i] = append(points[i], d.Quantile(random.Float64()))
		}
	}
	return points
}

// Values runs the model at each point.
func (m Model) Values(points [][]float64) ([][]float64, error) {
	values := make([][]float64, len(points))
	for i, point := range points {
		values[i] = make([]float64, m.Outputs)
		if err := m.Run(values[i], point); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// RelativeError is the root mean square of (estimate − truth) over points and
// outputs, relative to the spread of the truth about its mean.
func RelativeError(truth, estimate [][]float64) float64 {
	mean := make([]float64, len(truth[0]))
	for _, row := range truth {
		floats.AddScaled(mean, 1/float64(len(truth)), row)
	}
	var residual, spread float64
	for i, row := range truth {
		residual = math.Hypot(residual, floats.Distance(row, estimate[i], 2))
		spread = math.Hypot(spread, floats.Distance(row, mean, 2))
	}
	return residual / spread
}
