package models

import (
	"math"
	"slices"
)

// Rough lists physical models that are not smooth, or whose features are local.
var Rough = []Model{
	{"gas", uniform(260, 350, 20, 120), 1, Gas},
	{"pipe", uniform(0.5, 2, 0.02, 0.05, 8e-6, 2e-5, 1e-5, 2e-4), 1, Pipe},
	{"strut", uniform(60e3, 100e3, 1e3, 3e3, 1.5, 2.5, 0.04, 0.06, 0.06, 0.09, 190e9, 215e9), 1, Strut},
	{"solar", uniform(0, 1100, -5, 40, 0, 10, 0, 1.1, 0.9, 1), 1, Solar},
	{"modes", uniform(0.4, 0.6, 0.02, 0.05, 0.02, 0.05, 4800, 5300), 3, Modes},
	{"stall", uniform(-2, 20, 0, 0.05, 0.08, 0.18, 5.5, 6.7), 1, Stall},
	{"plume", uniform(200, 2000, -300, 300, 2, 8, 20, 50), 1, Plume},
	{"front", uniform(0.8, 1.2, 0, 0.3, 0.1, 0.3), 200, Front},
}

// Gas is the Peng–Robinson density of CO2 at a temperature and a pressure in
// bar. It jumps along a curve that ends inside the box.
func Gas(out, in []float64) error {
	t, p := in[0]/304.13, in[1]/73.77
	a, b := 0.45724*square(1+0.7064*(1-math.Sqrt(t)))*p/(t*t), 0.0778*p/t
	least := math.Inf(1)
	for _, z := range cubicRoots(b-1, a-3*b*b-2*b, b*b*b+b*b-a*b) {
		gibbs := z - math.Log(z-b) - a/(2*math.Sqrt2*b)*math.Log((z+(1+math.Sqrt2)*b)/(z+(1-math.Sqrt2)*b))
		if z > b && gibbs < least {
			least, out[0] = gibbs, in[1]*1e5*0.04401/(z*8.314*in[0])
		}
	}
	return nil
}

// cubicRoots returns the real roots of z³ + a·z² + b·z + c.
func cubicRoots(a, b, c float64) (roots []float64) {
	q, r := (a*a-3*b)/9, (2*a*a*a-9*a*b+27*c)/54
	if excess := r*r - q*q*q; excess >= 0 {
		s := -math.Copysign(math.Cbrt(math.Abs(r)+math.Sqrt(excess)), r)
		return []float64{s + q/s - a/3}
	}
	for k := range 3 {
		roots = append(roots, -2*math.Sqrt(q)*math.Cos((math.Acos(r/math.Sqrt(q*q*q))+2*pi*float64(k))/3)-a/3)
	}
	return roots
}

// Pipe is a friction factor, which jumps where the flow turns turbulent.
func Pipe(out, in []float64) error {
	speed, diameter, viscosity, roughness := in[0], in[1], in[2], in[3]
	reynolds := speed * diameter / viscosity
	if out[0] = 64 / reynolds; reynolds >= 2300 {
		out[0] = 1 / square(1.8*math.Log10(math.Pow(roughness/diameter/3.7, 1.11)+6.9/reynolds))
	}
	return nil
}

// Strut is the utilisation of a strut: the largest of three checks.
func Strut(out, in []float64) error {
	load, side, length, width, depth, modulus := in[0], in[1], in[2], in[3], in[4], in[5]
	stress := (load/(width*depth) + 1.5*side*length/(width*depth*depth)) / 120e6
	buckling := 1.6 * 12 * load * length * length / (pi * pi * modulus * depth * width * width * width)
	sag := 550 * side * length * length / (4 * modulus * width * depth * depth * depth)
	out[0] = max(stress, buckling, sag)
	return nil
}

// Solar is the power of a plant: zero below a threshold, and clipped by the inverter.
func Solar(out, in []float64) error {
	sun, air, wind, angle, dirt := in[0], in[1], in[2], in[3], in[4]
	light := sun * math.Cos(angle) * dirt
	cell := air + light/(25+6.8*wind)
	out[0] = min(max(0.14*light*(1-0.004*(cell-25))-6, 0), 100)
	return nil
}

// Modes is the three lowest natural frequencies of a cantilever, which cross.
func Modes(out, in []float64) error {
	length, width, depth, speed := in[0], in[1], in[2], in[3]
	unit := speed / (2 * pi * math.Sqrt(12) * length * length)
	all := []float64{3.516 * width * unit, 3.516 * depth * unit, 22.03 * width * unit, 22.03 * depth * unit}
	slices.Sort(all)
	copy(out, all)
	return nil
}

// Stall is the lift of an aerofoil, which falls sharply at an angle that moves.
func Stall(out, in []float64) error {
	angle, camber, thickness, decades := in[0], in[1], in[2], in[3]
	limit := 9 + 30*thickness + 2*(decades-6) - 30*camber
	attached := 1 / (1 + math.Exp((angle-limit)/0.5))
	out[0] = attached*0.11*(angle+95*camber) + (1-attached)*(0.5+0.7*math.Sin(angle*pi/90))
	return nil
}

// Plume is the concentration downwind of a stack: a narrow ridge on a flat floor.
func Plume(out, in []float64) error {
	along, across, wind, height := in[0], in[1], in[2], in[3]
	wide, high := 0.08*along/math.Sqrt(1+1e-4*along), 0.06*along/math.Sqrt(1+1.5e-3*along)
	out[0] = 1e6 / (pi * wind * wide * high) * math.Exp(-square(across/wide)/2-square(height/high)/2)
	return nil
}

// Front is a viscous Burgers front: a steep step that moves along the output.
func Front(out, in []float64) error {
	left, right, start := in[0], in[1], in[2]
	for i := range out {
		distance := float64(i)/float64(len(out)-1) - start - 0.3*(left+right)
		out[i] = (left+right)/2 - (left-right)/2*math.Tanh((left-right)*distance/0.008)
	}
	return nil
}

func square(v float64) float64 { return v * v }
