// Package models holds the benchmark models. Nothing in the product imports it.
//
// Each model has the signature that opgen expects of a Go function, and takes
// its inputs in physical units.
package models

import (
	"math"
	"slices"

	"github.com/opgen/opgen/bench/models/standard"
	"github.com/opgen/opgen/surrogate"
)

const pi = math.Pi

// A Model is a function with the distribution of its inputs.
type Model struct {
	Name    string
	Inputs  []surrogate.Distribution
	Outputs int
	Run     func(out, in []float64) error
}

// Standard lists the models on which the peers' errors are known.
var Standard = []Model{
	{"ishigami", slices.Repeat(uniform(-pi, pi), 3), 1, standard.Ishigami},
	{"borehole", uniform(0.05, 0.15, 100, 50000, 63070, 115600, 990, 1110, 63.1, 116, 700, 820, 1120, 1680, 9855, 12045), 1, standard.Borehole},
	{"wing", uniform(150, 200, 220, 300, 6, 10, -10, 10, 16, 45, 0.5, 1, 0.08, 0.18, 2.5, 6, 1700, 2500, 0.025, 0.08), 1, standard.Wing},
	{"rational", cube(100), 1, standard.Rational},
	{"rod", cube(32), 255, standard.Rod},
	{"torus", cube(64), 33 * 33, standard.Torus},
}

// uniform returns a distribution for each pair of bounds.
func uniform(bounds ...float64) (inputs []surrogate.Distribution) {
	for pair := range slices.Chunk(bounds, 2) {
		inputs = append(inputs, surrogate.Distribution{Kind: surrogate.Uniform, Lo: pair[0], Hi: pair[1]})
	}
	return inputs
}

func cube(dimension int) []surrogate.Distribution {
	return slices.Repeat(uniform(-1, 1), dimension)
}
