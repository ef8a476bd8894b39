// Package relu constructs a strict ReLU network that emulates a polynomial
// surrogate. Its weights are computed, not trained.
//
// The polynomials are first written as a circuit of sums, products and a few
// curves. Sample points show how much the outputs depend on each node. For a
// given price of error, counted in weights, each node then gets the sawtooth
// depth, the knots and the digits that are worth their cost, or is dropped.
// Interval arithmetic follows the construction, and proves the bound. A short
// search finds the lowest prices at which the measured errors are allowed.
package relu

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// Construct returns a small network that emulates the polynomials of s.
//
// allowances[k] is the root mean square error that output k may take on, over
// the input distribution, relative to the spread of its components. Where that
// is out of reach, the network is about as accurate as it can be, and its
// Errors say how far it got.
func Construct(s *surrogate.Surrogate, allowances []float64) (*surrogate.Network, error) {
	if len(allowances) != len(s.Outputs) {
		return nil, fmt.Errorf("relu: %d allowances for %d outputs", len(allowances), len(s.Outputs))
	}
	least := 1e-13
	if s.Precision == surrogate.Float32 {
		least = 2e-7
	}
	targets := make([]float64, len(allowances))
	for k, allowance := range allowances {
		if !(allowance >= 0) {
			return nil, fmt.Errorf("relu: the allowance of output %q is %v", s.Outputs[k].Name, allowance)
		}
		targets[k] = min(max(allowance, least), 1)
	}

	c := expand(s)
	if slices.ContainsFunc(c.nodes, func(n node) bool { return !(n.reach() < 1e150) }) {
		return nil, errors.New("relu: the polynomial takes values that are too large to emulate")
	}
	points := draw(c, s.Precision)
	network, errs := search(c, points, targets)
	if excess(errs, targets) > 1 {
		// Settle for what rounding and the limit on knots allow, but no larger.
		for k := range targets {
			targets[k] = max(targets[k], 1.5*errs[k])
		}
		if smaller, errs := search(c, points, targets); excess(errs, targets) <= 1 {
			network = smaller
		}
	}
	return network, nil
}

// search returns the smallest network that it finds within the targets or,
// failing that, the most accurate, with upper confidence bounds on its errors.
func search(c *circuit, points *sample, targets []float64) (best *surrogate.Network, bestErrs []float64) {
	const rounds = 8
	// A price is the number of weights that an output's squared error is worth
	// when it is at its target. At the optimum, a node loses a few weights' worth.
	prices := slices.Repeat([]float64{float64(len(c.nodes))}, len(targets))
	for round := range rounds {
		seeds := make([]float64, len(targets))
		for k, spread := range points.spreads {
			if spread > 0 {
				seeds[k] = math.Sqrt(prices[k]) / (targets[k] * spread)
			}
		}
		network := emulate(c, points.profile(c, seeds))
		errs := points.measure(network)

		over, bestOver := max(excess(errs, targets), 1), max(excess(bestErrs, targets), 1)
		if best == nil || over < bestOver || over == bestOver && network.Size() < best.Size() {
			best, bestErrs = network, errs
		}
		settled := true
		for k, err := range errs {
			ratio := err / targets[k]
			settled = settled && ratio <= 1 && (ratio > 0.85 || err == 0)
			// The squared error falls about as 1/price. Late rounds aim lower, to be sure of a hit.
			ratio /= 0.95 - 0.03*float64(round)
			prices[k] *= min(max(ratio*ratio, 1.0/16), 100)
		}
		if settled {
			break
		}
	}
	return best, bestErrs
}

// excess is the largest ratio of an error to its target.
func excess(errs, targets []float64) (worst float64) {
	for k, err := range errs {
		worst = max(worst, err/targets[k])
	}
	return worst
}
