package models

import (
	"cmp"
	"math"
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// Switching lists simulators from eight fields, each of which changes regime within the range of its inputs.
var Switching = []Model{
	{"magnet", uniform(10, 50, 5, 85), 1, Magnet},
	{"flash", uniform(320, 390, 1.5, 3.5, 0.25, 0.65), 1, Flash},
	{"proton", uniform(145, 155, 0.3, 1.2, 1, 1.08, 11, 16.5), 1, Proton},
	{"lake", append(uniform(0.5, 0.8, 40, 65, 70, 90, 10, 50), logNormal(3.3, 0.25)), 1, Lake},
	{"freezer", uniform(10, 40, -35, -20, 25, 60, 0.02, 0.04, 0.6, 0.85, -2.5, -0.5), 120, Freezer},
	{"brakes", uniform(20, 30, 5e3, 11e3, 0.58, 0.8, 0.5, 1, 1200, 1800, 0.5, 0.7, -0.06, 0.06), 1, Brakes},
	{"dispatch", append([]surrogate.Distribution{normal(42, 6), logNormal(3.3, 0.25)}, uniform(8, 16, 20, 90, 8, 12, 12, 18, 14, 20, 0.52, 0.6)...), 3, Dispatch},
	{"basin", uniform(40, 100, 1, 4, 8, 12, 0.3, 0.7, 10, 60, 0.2, 0.6, 1800, 3000, 0.35, 0.55, 1.2, 1.8, 2, 5), 1, Basin},
}

const gravity = 9.81

// Magnet is the magnetisation of a Stoner–Wohlfarth grain along a reverse field, both in kA/m,
// at an angle in degrees to its easy axis. It jumps where the grain's energy well vanishes.
func Magnet(out, in []float64) error {
	const anisotropy, saturation = 50, 480
	field, angle := in[0]/anisotropy, in[1]*pi/180
	var tilt float64
	for range 1000 {
		torque := field*math.Sin(tilt+angle) - math.Sin(2*tilt)/2
		if math.Abs(torque) < 1e-12 {
			break
		}
		tilt += torque / (1 + field) // 1 + field bounds the curvature, so no step skips a well
	}
	out[0] = -saturation * math.Cos(tilt+angle)
	return nil
}

// Flash is the share of a pentane, hexane and heptane feed that boils off in a drum (K, bar,
// mole fraction of pentane), by Rachford–Rice. It has kinks at the bubble and dew points.
func Flash(out, in []float64) error {
	temperature, pressure, pentane := in[0], in[1], in[2]
	feed := [3]float64{pentane, 0.6 * (1 - pentane), 0.4 * (1 - pentane)}
	var volatility [3]float64
	for i, antoine := range [3][3]float64{{3.989, 1071, 40.45}, {4.003, 1172, 48.78}, {4.028, 1269, 56.2}} {
		volatility[i] = math.Pow(10, antoine[0]-antoine[1]/(temperature-antoine[2])) / pressure
	}
	lo, hi := 0.0, 1.0
	for range 52 {
		vapour, excess := (lo+hi)/2, 0.0
		for i, k := range volatility {
			excess += feed[i] * (k - 1) / (1 + vapour*(k-1))
		}
		if excess > 0 {
			lo = vapour
		} else {
			hi = vapour
		}
	}
	out[0] = lo
	return nil
}

// Proton is the energy that a therapy beam leaves at a depth in tissue, in MeV cm²/g per proton
// (MeV, % spread, g/cm³, cm). It rises to the narrow Bragg peak where the protons stop, and is zero beyond.
func Proton(out, in []float64) error {
	const alpha, power, nuclear, nodes = 0.0022, 1.77, 0.012, 100 // range = alpha·energy^power
	energy, spread, density, depth := in[0], in[1]/100, in[2], in[3]
	reach := alpha * math.Pow(energy, power)
	straggling := math.Hypot(0.012*math.Pow(reach, 0.935), power*spread*reach)
	left := reach - density*depth
	// The mean stopping power is an integral over the energy that remains, which has no singularity.
	step := math.Pow(max(left+7*straggling, 0)/alpha, 1/power) / nodes
	var dose float64
	for i := range nodes {
		residual := alpha * math.Pow((float64(i)+0.5)*step, power)
		dose += step * (1 + nuclear*residual) * math.Exp(-square((residual-left)/straggling)/2)
	}
	out[0] = dose / (math.Sqrt(2*pi) * straggling * (1 + nuclear*reach))
	return nil
}

// Lake is the phosphorus in a shallow lake after 25 years, in µg/L (rates are per year). It climbs a
// steep step where the load sets off release from the sediment, and the lake tips from clear to turbid.
func Lake(out, in []float64) error {
	const years, steps = 25.0, 250
	loss, release, threshold, phosphorus, load := in[0], in[1], in[2], in[3], in[4]
	rate := func(p float64) float64 {
		hill := square(square(square(p / threshold)))
		return load - loss*p + release*hill/(1+hill)
	}
	for range steps {
		phosphorus += years / steps * rate(phosphorus+years/steps/2*rate(phosphorus))
	}
	out[0] = phosphorus
	return nil
}

// Freezer is the temperature in °C of a slab of food at each minute in a blast freezer. It holds at
// the freezing point for Plank's time while the water turns to ice, so the curve has two kinks that move.
func Freezer(out, in []float64) error {
	const density, latent, conductivity = 1050, 334e3, 1.6
	start, air, transfer, thickness, water, freezing := in[0], in[1], in[2], in[3], in[4], in[5]
	mass := density * thickness / 2 // behind each m² of surface
	fresh, frozen := mass*(840+3350*water)/transfer, mass*(840+1260*water)/transfer
	onset := fresh * math.Log((start-air)/(freezing-air))
	solid := onset + mass*water*latent/(freezing-air)*(1/transfer+thickness/(4*conductivity))
	for i := range out {
		switch t := 60 * float64(i+1); {
		case t < onset:
			out[i] = air + (start-air)*math.Exp(-t/fresh)
		case t < solid:
			out[i] = freezing
		default:
			out[i] = air + (freezing-air)*math.Exp((solid-t)/frozen)
		}
	}
	return nil
}

// Brakes is the stopping distance of a car without anti-lock brakes, in SI units. It jumps where an
// axle, whose load shifts as the car slows, is asked for more than its grip and slides.
func Brakes(out, in []float64) error {
	const wheelbase, frontShare, sliding, drag = 2.7, 0.56, 0.75, 0.4
	speed, demand, bias, friction, mass, height, slope := in[0], in[1], in[2], in[3], in[4], in[5], in[6]
	weight := mass * gravity * math.Cos(slope)
	var locked [2]bool
	var force float64
	for step := range 200 { // the pedal goes down over 100 steps, and then the load settles
		applied := demand * min(float64(step+1)/100, 1)
		front := frontShare*weight + force*height/wheelbase
		grip := [2]float64{friction * front, friction * (weight - front)}
		force = 0
		for axle, braking := range [2]float64{bias * applied, (1 - bias) * applied} {
			if locked[axle] = locked[axle] || braking > grip[axle]; locked[axle] {
				braking = sliding * grip[axle]
			}
			force += braking
		}
	}
	out[0] = mass / (2 * drag) * math.Log1p(drag*speed*speed/(force+mass*gravity*math.Sin(slope)))
	return nil
}

// Dispatch is a power market's price, mean running cost and mean carbon cost in €/MWh (GW, €/MWh of
// fuel, €/t). Plants run cheapest first, so the price jumps as each fills, and coal and gas trade places.
func Dispatch(out, in []float64) error {
	demand, gas, coal, carbon, nuclearSize, coalSize, gasSize, efficiency := in[0], in[1], in[2], in[3], in[4], in[5], in[6], in[7]
	type plant struct{ size, cost, emission float64 }
	burner := func(size, fuel, emission, efficiency float64) plant {
		return plant{size, (fuel + carbon*emission) / efficiency, emission / efficiency}
	}
	plants := []plant{
		{nuclearSize, 10, 0},
		burner(coalSize, coal, 0.34, 0.4),
		burner(gasSize, gas, 0.2, efficiency),
		burner(math.Inf(1), gas, 0.2, 0.35), // open-cycle turbines meet the rest
	}
	slices.SortStableFunc(plants, func(a, b plant) int { return cmp.Compare(a.cost, b.cost) })
	var price, cost, emission float64
	unmet := demand
	for _, p := range plants {
		if power := min(p.size, unmet); power > 0 {
			price, cost, emission = p.cost, cost+power*p.cost, emission+power*p.emission
			unmet -= power
		}
	}
	out[0], out[1], out[2] = price, cost/demand, carbon*emission/demand
	return nil
}

// Basin is the peak outflow in m³/s of a detention basin in a storm (mm, hours, hectares, metres). It has
// kinks where the rain outruns the soil's infiltration and where the water tops the spillway.
func Basin(out, in []float64) error {
	const steps = 720
	rainfall, duration, catchment, paved, infiltration, lag := in[0], in[1], in[2], in[3], in[4], in[5]
	floor, diameter, crest, width := in[6], in[7], in[8], in[9]
	dt := 2 * duration / steps
	var inflow, level, peak float64
	for step := range steps {
		rain := 2 * rainfall / duration * max(1-math.Abs(2*(float64(step)+0.5)*dt/duration-1), 0)
		runoff := (paved*rain + (1-paved)*max(rain-infiltration, 0)) * catchment / 360
		inflow += dt * (runoff - inflow) / lag
		head := max(level-crest, 0)
		outflow := 0.6*pi/4*diameter*diameter*math.Sqrt(2*gravity*level) + 1.7*width*head*math.Sqrt(head)
		level = max(level+3600*dt*(inflow-outflow)/floor, 0)
		peak = max(peak, outflow)
	}
	out[0] = peak
	return nil
}
