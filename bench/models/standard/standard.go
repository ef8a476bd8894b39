// Package standard holds the six models on which the peers' errors are known.
// It imports almost nothing, since the examples in generated are rebuilt
// whenever it or one of its imports changes.
package standard

import (
	"math"
	"sync"
)

const pi = math.Pi

// Ishigami is the function of Ishigami and Homma, with a = 7 and b = 0.1.
func Ishigami(out, in []float64) error {
	a, b, c := math.Sin(in[0]), math.Sin(in[1]), in[2]*in[2]
	out[0] = a + 7*b*b + 0.1*c*c*a
	return nil
}

// Borehole is the flow of water through a borehole between two aquifers.
func Borehole(out, in []float64) error {
	radius, reach := in[0], in[1]
	upperTransmissivity, upperHead := in[2], in[3]
	lowerTransmissivity, lowerHead := in[4], in[5]
	length, conductivity := in[6], in[7]

	log := math.Log(reach / radius)
	resistance := log*(1+upperTransmissivity/lowerTransmissivity) +
		2*length*upperTransmissivity/(radius*radius*conductivity)
	out[0] = 2 * pi * upperTransmissivity * (upperHead - lowerHead) / resistance
	return nil
}

// Wing is the weight of a light aircraft's wing.
func Wing(out, in []float64) error {
	area, fuel, aspect, sweep, pressure := in[0], in[1], in[2], in[3], in[4]
	taper, thickness, load, gross, paint := in[5], in[6], in[7], in[8], in[9]

	cos, pow := math.Cos(sweep*pi/180), math.Pow
	out[0] = 0.036*pow(area, 0.758)*pow(fuel, 0.0035)*pow(aspect/(cos*cos), 0.6)*pow(pressure, 0.006)*
		pow(taper, 0.04)*pow(100*thickness/cos, -0.3)*pow(load*gross, 0.49) + area*paint
	return nil
}

// Rational is 1 / (1 + ½ Σ y_j / j²): many inputs of decaying importance.
func Rational(out, in []float64) error {
	sum := 1.0
	for j, y := range in {
		sum += 0.5 * y / float64((j+1)*(j+1))
	}
	out[0] = 1 / sum
	return nil
}

const rodCells = 256

// rodModes holds sin(jπx) / j² at the midpoint of each cell.
var rodModes = sync.OnceValue(func() *[rodCells][32]float64 {
	var modes [rodCells][32]float64
	for i := range modes {
		for j := range modes[i] {
			k := float64(j + 1)
			modes[i][j] = math.Sin(k*pi*midpoint(i)) / (k * k)
		}
	}
	return &modes
})

func midpoint(cell int) float64 { return (float64(cell) + 0.5) / rodCells }

// Rod solves −(a u′)′ = 1 on (0, 1) with u(0) = u(1) = 0 and
// log a = Σ y_j sin(jπx) / j², by three-point differences. It gives u at the
// interior nodes.
func Rod(out, in []float64) error {
	var inverse [rodCells]float64 // 1/a
	var total, moment float64
	for i, modes := range rodModes() {
		var log float64
		for j, y := range in {
			log += y * modes[j]
		}
		inverse[i] = math.Exp(-log)
		total += inverse[i]
		moment += inverse[i] * midpoint(i)
	}
	// The flux a u′ is c − x, where c makes u vanish at both ends.
	var u float64
	for i := range out {
		u += (moment/total - midpoint(i)) * inverse[i] / rodCells
		out[i] = u
	}
	return nil
}
