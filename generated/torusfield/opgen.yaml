# Diffusion on the torus, from a coefficient to the solution, both as fields.
package: torusfield
model:
  builtin: torus
  source: 100 * (sin(2*pi*x)*cos(2*pi*y) + cos(4*pi*x)/2)
inputs:
  - name: a
    description: the diffusion coefficient
    field: {basis: fourier, grid: [33, 33], modes: 24, mean: 1, radius: 0.1, decay: 5}
outputs:
  - name: u
    field: {basis: fourier, grid: [33, 33], norm: 0}
tolerance: 1e-2
