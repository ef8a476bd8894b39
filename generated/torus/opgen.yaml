# Steady diffusion on the torus, from the 64 Fourier modes of the coefficient
# to the solution on a 33 × 33 grid.
package: torus
model:
  go: github.com/opgen/opgen/bench/models/standard.Torus
inputs:
  - {name: y, count: 64, uniform: [-1, 1], description: the modes of the diffusion coefficient}
outputs:
  - {name: u, count: 1089, description: the solution in rows}
tolerance: 1e-3
