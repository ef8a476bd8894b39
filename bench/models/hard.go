package models

import (
	"errors"
	"math"
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// Hidden lists models that are smooth but for a feature on about 2% of the probability.
var Hidden = []Model{
	Scalar("clip", []surrogate.Distribution{normal(5, 0.5), normal(2.5, 0.25)}, func(x []float64) float64 { return min(x[0]*x[1], 16.5) }),
	Scalar("ledge", unit(2), func(x []float64) float64 { return x[0] + 2*x[1] + 0.5*step(min(x[0], x[1])-0.85) }),
	Scalar("hinge", unit(5), func(x []float64) float64 {
		return math.Exp(x[0]-x[1]/2) + x[2]*x[3] + 6*max(x[1]+x[2]+x[4]-2.5, 0)
	}),
	Scalar("island", unit(2), func(x []float64) float64 {
		return math.Sin(2*x[0]) + x[1]*x[1] + 0.6*max(1-(square(x[0]-0.37)+square(x[1]-0.58))/0.0064, 0)
	}),
	Scalar("band", unit(4), func(x []float64) float64 {
		return x[0] + math.Cos(x[1]+x[2]) - x[3] + 0.4*step(0.01-math.Abs(x[1]-0.31))
	}),
	Scalar("cutoff", unit(8), func(x []float64) float64 {
		return math.Log(2+x[0]+x[1]*x[2]) + 0.3*x[3] + 0.1*x[4]*x[5] - 0.05*x[7] - 0.3*step(x[6]-0.98)
	}),
}

// Hard lists other models that are made to mislead a check of the error.
var Hard = []Model{
	// Kinks, steep corners and poles nearby.
	Scalar("kink", cube(4), func(x []float64) float64 { return math.Exp(0.4*x[2]-0.2*x[3]) + max(x[0]+0.5*x[1]-0.2, 0) }),
	Scalar("root", unit(1), func(x []float64) float64 { return math.Sqrt(x[0]) }),
	Scalar("cusp", unit(3), func(x []float64) float64 { return math.Cbrt(x[0]+x[1]) + x[2]/3 }),
	Scalar("peak", unit(5), func(x []float64) float64 {
		return math.Pow(1+x[0]+x[1]/2+x[2]/3+x[3]/4+x[4]/5, -6) + 0.02*x[4]
	}),
	Scalar("queue", uniform(1, 2, 0, 0.99), func(x []float64) float64 { return x[1] / (x[0] * (x[0] - x[1])) }),
	Scalar("layer", unit(3), func(x []float64) float64 { return x[1] + math.Sin(x[2]) + 2*math.Exp(-x[0]*(40+30*x[1])) }),
	{"critical", uniform(308, 350, 20, 120), 1, Gas},

	// Heavy tails.
	Scalar("fatigue", []surrogate.Distribution{logNormal(0, 0.5), logNormal(0, 0.3), normal(0, 1)}, func(x []float64) float64 {
		return math.Pow(x[0], 2.5)/(1+x[1]) + 0.3*x[2]
	}),
	Scalar("saturation", slices.Repeat([]surrogate.Distribution{normal(0, 1)}, 2), func(x []float64) float64 { return math.Tanh(x[0] + x[1]/2) }),

	// Noise: of 1% of the spread, and in rare bursts.
	Scalar("noisy", cube(5), func(x []float64) float64 {
		return math.Sin(2*x[0])*math.Cos(x[1]) + 0.5*x[2]*x[3] + 0.2*math.Exp(x[4]) + 0.012*jitter(x)
	}),
	Scalar("bursts", cube(3), func(x []float64) float64 {
		return math.Exp(x[0]*x[1]) + x[2] + 0.05*math.Pow(jitter(x), 15)
	}),
}

// Failing lists models that fail in part of the box, and need on_failure: skip.
var Failing = []Model{
	Scalar("wall", unit(2), func(x []float64) float64 { return failAbove(x[0], 0.8) + math.Exp(2*x[0])*math.Sin(3*x[1]) }),
	Scalar("choke", unit(3), func(x []float64) float64 { return math.Sqrt(1.5-x[0]-x[1]) + x[2]*x[0] }),
	Scalar("runaway", unit(2), func(x []float64) float64 { return failAbove(x[0]*x[1], 0.5) + math.Exp(8*x[0]*x[1]) - 5*x[1] }),
}

// Scalar returns the model that f computes. It fails where f gives NaN.
func Scalar(name string, inputs []surrogate.Distribution, f func(x []float64) float64) Model {
	return Model{name, inputs, 1, func(out, in []float64) error {
		if out[0] = f(in); math.IsNaN(out[0]) {
			return errors.New("no solution")
		}
		return nil
	}}
}

func unit(dimension int) []surrogate.Distribution { return slices.Repeat(uniform(0, 1), dimension) }

func step(v float64) float64 {
	if v > 0 {
		return 1
	}
	return 0
}

func failAbove(v, limit float64) float64 { return 0 * math.Sqrt(limit-v) }

// jitter returns a number in [−1, 1) that depends erratically on the point.
func jitter(point []float64) float64 {
	var h uint64
	for _, x := range point {
		h = (h ^ math.Float64bits(x)) * 0x9e3779b97f4a7c15
		h = (h ^ h>>32) * 0xd6e8feb86659fd93
	}
	return float64(h>>11)/(1<<52) - 1
}
