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

var errTooLarge = errors.New("the polynomial takes values that are too large for a ReLU network in this precision")

// Construct returns a small network that emulates the polynomials of s.
//
// allowances[k] is the root mean square error that output k may take on, over
// the input distribution, relative to the spread of its components. Where that
// is out of reach, the network is about as accurate as it can be, and its
// Errors say how far it got.
func Construct(s *surrogate.Surrogate, allowances []float64) (*surrogate.Network, error) {
	if len(allowances) != len(s.Outputs) {
		return nil, fmt.Errorf("%d allowances for %d outputs", len(allowances), len(s.Outputs))
	}
	least := 1e-13
	if s.Precision == surrogate.Float32 {
		least = 2e-7
	}
	targets := make([]float64, len(allowances))
	for k, allowance := range allowances {
		if !(allowance >= 0) {
			return nil, fmt.Errorf("the allowance of output %q is %v", s.Outputs[k].Name, allowance)
		}
		targets[k] = min(max(allowance, least), 1)
	}

	c := expand(s)
	if slices.ContainsFunc(c.nodes, func(n node) bool { return !(n.reach() < 1e150) }) {
		return nil, errTooLarge
	}
	points := draw(c)
	best, err := search(s, c, points, targets)
	if err != nil || best.excess == 1 {
		return best.Network, err
	}
	// Settle for what rounding and the limit on knots allow, but pay no more than that needs.
	for k := range targets {
		targets[k] = max(targets[k], 1.2*best.upper[k])
	}
	if smaller, err := search(s, c, points, targets); err == nil && smaller.excess == 1 {
		best = smaller
	}
	return best.Network, nil
}

// A candidate is a measured network.
type candidate struct {
	*surrogate.Network
	upper  []float64 // confidence bounds on its errors
	excess float64   // the largest ratio of one to its target, or 1 if that is more
}

// search returns the smallest network that it finds within the targets or,
// failing that, the most accurate.
func search(s *surrogate.Surrogate, c *circuit, points *sample, targets []float64) (best candidate, err error) {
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
		next := candidate{Network: emulate(c, points.profile(c, seeds)), excess: 1}
		if next.upper, err = points.measure(next.Network, s); err != nil {
			return candidate{}, err
		}
		settled := true
		for k, upper := range next.upper {
			ratio := upper / targets[k]
			next.excess = max(next.excess, ratio)
			settled = settled && ratio <= 1 && (ratio > 0.85 || upper == 0)
			// The squared error falls about as 1/price. Late rounds aim lower, to be sure of a hit.
			ratio /= 0.95 - 0.03*float64(round)
			prices[k] *= min(max(ratio*ratio, 1.0/16), 100)
		}
		if round == 0 || next.excess < best.excess || next.excess == best.excess && next.Size() < best.Size() {
			best = next
		}
		if settled {
			break
		}
	}
	return best, nil
}
