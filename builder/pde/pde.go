// Package pde holds the built-in models, which map the coefficient a of
//
//	−∇·(a∇u) = f
//
// to the solution u: on the torus, and on a convex polygon with u = 0 on its
// boundary. They are the examples of section 7 of Herrmann, Schwab and Zech.
package pde

import "fmt"

func checkPositive(a []float64) error {
	for i, v := range a {
		if !(v > 0) {
			return fmt.Errorf("the diffusion coefficient must be positive, but value %d is %v", i, v)
		}
	}
	return nil
}
