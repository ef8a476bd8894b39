package models

import (
	"math"
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// Extra lists models of other kinds than the [Standard] ones.
var Extra = slices.Concat(Smooth, Unseen, Rough, Switching, Hidden, Hard, Failing)

// Smooth lists models that are analytic in their inputs.
var Smooth = []Model{
	{"duffing", uniform(0.1, 0.3, 0.8, 1.2, 0, 0.5, 0.5, 1, -0.2, 0.2, 0, 0.3), duffingSteps, Duffing},
	{"ripple", cube(6), 1, Ripple},
	{"ridge", cube(10), 1, Ridge},
	{"scattered", cube(30), 1, Scattered},
	{"column", []surrogate.Distribution{normal(500, 100), normal(2000, 400), logNormal(1.6, 0.1), normal(10, 0.3), normal(20, 0.5)}, 1, Column},
	{"piston", uniform(30, 60, 0.005, 0.02, 0.002, 0.01, 1000, 5000, 90000, 110000, 290, 296, 340, 360), 1, Piston},
	{"fin", cube(12), finNodes, Fin},
}

// tails is where unbounded laws are cut off, in standard deviations.
const tails = 5

func normal(mean, sd float64) surrogate.Distribution {
	return surrogate.Distribution{Kind: surrogate.Normal, Lo: mean - tails*sd, Hi: mean + tails*sd, A: mean, B: sd}
}

func logNormal(mu, sigma float64) surrogate.Distribution {
	return surrogate.Distribution{Kind: surrogate.LogNormal, Lo: math.Exp(mu - tails*sigma), Hi: math.Exp(mu + tails*sigma), A: mu, B: sigma}
}

// Ripple is a plane wave of about two periods along the cube's diagonal.
func Ripple(out, in []float64) error {
	phase := 0.7
	for j, y := range in {
		phase += 2.4 * y / float64(j+1)
	}
	out[0] = math.Cos(phase)
	return nil
}

// Ridge is a sigmoid of one oblique direction, with weights of both signs.
func Ridge(out, in []float64) error {
	sum := 0.2
	for j, y := range in {
		sum += 0.7 * math.Cos(2.1*float64(j)) * math.Pow(0.75, float64(j)) * y
	}
	out[0] = math.Tanh(sum)
	return nil
}

// Scattered has 30 inputs whose importance follows no order, coupled in two overlapping sums.
func Scattered(out, in []float64) error {
	var a, b float64
	for j, y := range in {
		a += y * math.Pow(0.62, float64((7*j+11)%30))
		b += y * math.Pow(0.55, float64((13*j+4)%30))
	}
	out[0] = math.Exp(0.5*a)*math.Sin(0.6*b) + 0.3*b*b
	return nil
}

// Column is the safety margin of a short column under an axial force and a
// bending moment. Its inputs are normal or lognormal.
func Column(out, in []float64) error {
	force, moment, yield, width, depth := in[0], in[1], in[2], in[3], in[4]
	axial := force / (width * depth * yield)
	out[0] = 1 - 4*moment/(width*depth*depth*yield) - axial*axial
	return nil
}

// Piston is the time that a piston takes for one cycle.
func Piston(out, in []float64) error {
	mass, area, volume, spring, pressure, ambient, gas := in[0], in[1], in[2], in[3], in[4], in[5], in[6]
	force := pressure*area + 19.62*mass - spring*volume/area
	work := pressure * volume * ambient / gas
	v := area / (2 * spring) * (math.Sqrt(force*force+4*spring*work) - force)
	out[0] = 2 * pi * math.Sqrt(mass/(spring+area*area*work/(v*v)))
	return nil
}
