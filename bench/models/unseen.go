package models

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// Unseen lists smooth models that were written after the fitting methods were
// tuned. They show what to expect on a new model only while nobody tunes on them.
var Unseen = []Model{
	{"epidemic", uniform(0.35, 0.5, 0.2, 0.35, 0.1, 0.16, 0.002, 0.01, 0, 0.02, 0, 0.2), epidemicDays, Epidemic},
	{"absorber", uniform(0.9, 1.1, 0.15, 0.25, 0.8, 1.2, 0.12, 0.22, 0.1, 0.2, 0.06, 0.12, 0.9, 1.1), 1, Absorber},
	{"arm", slices.Repeat(uniform(0.5, 1, -1, 1), 4), 1, Arm},
	{"bond", slices.Repeat([]surrogate.Distribution{normal(0, 1)}, 16), 1, Bond},
}

const epidemicDays = 80

// Epidemic is the infectious share of a population on each day, in an SEIR model
// with waning immunity and a periodic contact rate.
func Epidemic(out, in []float64) error {
	contact, onset, recovery, seed, waning, swing := in[0], in[1], in[2], in[3], in[4], in[5]
	integrate(out, []float64{seed, 0, 1 - seed}, epidemicDays, func(d []float64, t float64, s []float64) {
		infectious, exposed, susceptible := s[0], s[1], s[2]
		infections := contact * (1 + swing*math.Sin(t/5)) * susceptible * infectious
		d[0] = onset*exposed - recovery*infectious
		d[1] = infections - onset*exposed
		d[2] = waning*(1-infectious-exposed-susceptible) - infections
	})
	return nil
}

// Absorber is the amplitude of a driven mass that carries a tuned damper.
func Absorber(out, in []float64) error {
	mass, added, spring, coupling, friction, damper, frequency := in[0], in[1], in[2], in[3], in[4], in[5], in[6]
	link := complex(coupling, damper*frequency)
	first := complex(spring-mass*frequency*frequency, friction*frequency) + link
	second := link - complex(added*frequency*frequency, 0)
	out[0] = cmplx.Abs(second / (first*second - link*link))
	return nil
}

// Arm is the height of the tip of a planar arm. The inputs are the length and
// the joint angle of each segment.
func Arm(out, in []float64) error {
	heading := 0.5
	out[0] = 0
	for segment := range slices.Chunk(in, 2) {
		heading += segment[1]
		out[0] += segment[0] * math.Sin(heading)
	}
	return nil
}

// Bond is the present value of yearly payments, when the logarithm of the
// interest rate walks at random. The inputs are its normal steps.
func Bond(out, in []float64) error {
	rate, discount := 0.05, 1.0
	out[0] = 0
	for _, step := range in {
		rate *= math.Exp(0.1 * step)
		discount /= 1 + rate
		out[0] += discount
	}
	return nil
}
