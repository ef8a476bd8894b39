package models

import "math"

// integrate solves the ODE state′ = slope(t, state) by the classical Runge–Kutta
// method, and sets out to the first component at equal steps up to the end.
func integrate(out, state []float64, end float64, slope func(d []float64, t float64, state []float64)) {
	const substeps = 4
	h := end / float64(substeps*len(out))
	d, trial, next := make([]float64, len(state)), make([]float64, len(state)), make([]float64, len(state))
	for step := range substeps * len(out) {
		copy(next, state)
		for stage, ahead := range [...]float64{0, 0.5, 0.5, 1} {
			for i := range state {
				trial[i] = state[i] + ahead*h*d[i]
			}
			slope(d, (float64(step)+ahead)*h, trial)
			for i := range state {
				next[i] += h * [...]float64{1, 2, 2, 1}[stage] / 6 * d[i]
			}
		}
		copy(state, next)
		out[step/substeps] = state[0]
	}
}

const duffingSteps = 100

// Duffing is the trajectory of a damped, driven oscillator with a hardening spring.
func Duffing(out, in []float64) error {
	damping, stiffness, hardening, start, speed, drive := in[0], in[1], in[2], in[3], in[4], in[5]
	integrate(out, []float64{start, speed}, 10, func(d []float64, t float64, s []float64) {
		d[0] = s[1]
		d[1] = drive*math.Cos(1.7*t) - damping*s[1] - stiffness*s[0] - hardening*s[0]*s[0]*s[0]
	})
	return nil
}

const finNodes = 96

// Fin is the temperature along a cooling fin, −(k u′)′ + 4u = 0, with a unit flux
// at its root and none at its tip. Each input sets the conductivity k of one
// segment, within 40% of 1.
func Fin(out, in []float64) error {
	const h = 1.0 / finNodes
	// March from the tip, and then scale to the flux at the root.
	u, flux := 1.0, 0.0
	for i := finNodes - 1; i >= 0; i-- {
		flux += 4 * u * h
		u += flux * h / (1 + 0.4*in[i*len(in)/finNodes])
		out[i] = u
	}
	for i := range out {
		out[i] /= flux
	}
	return nil
}
