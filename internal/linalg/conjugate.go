package linalg

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// An Operator sets out to a symmetric, positive semidefinite matrix times in.
type Operator func(out, in []float64)

// Solve is [ConjugateGradients] to working precision.
func Solve(x, b []float64, a, precondition Operator) error {
	const tolerance, maxSteps = 1e-13, 20_000
	return ConjugateGradients(x, b, a, precondition, tolerance, maxSteps)
}

// ConjugateGradients sets x to the solution of A·x = b, given a preconditioner
// that approximates the inverse of A. The tolerance is of the residual relative to
// b, in the preconditioner's norm. If that is not reached, x is the last iterate.
func ConjugateGradients(x, b []float64, a, precondition Operator, tolerance float64, maxSteps int) error {
	clear(x)
	residual := slices.Clone(b)
	direction, work := make([]float64, len(b)), make([]float64, len(b))
	precondition(direction, residual)
	energy := floats.Dot(residual, direction)
	goal := energy * tolerance * tolerance
	for step := 0; !(energy <= goal); step++ {
		if step == maxSteps || !(energy > 0) {
			return fmt.Errorf("conjugate gradients did not converge in %d steps", step)
		}
		a(work, direction)
		length := energy / floats.Dot(direction, work)
		floats.AddScaled(x, length, direction)
		floats.AddScaled(residual, -length, work)
		precondition(work, residual)
		previous := energy
		energy = floats.Dot(residual, work)
		floats.AddScaledTo(direction, work, energy/previous, direction)
	}
	return nil
}
