# Diffusion on a pentagon, from a periodic coefficient to the solution on a mesh.
package: polygon
model:
  builtin: polygon
  source: 1
inputs:
  - name: a
    description: the diffusion coefficient
    field: {basis: fourier, grid: [17, 17], modes: 24, mean: 1, radius: 0.1, decay: 5}
outputs:
  - name: u
    field:
      basis: multilevel
      polygon: [[0.5, 0.1], [0.9, 0.4], [0.75, 0.85], [0.25, 0.85], [0.1, 0.4]]
      levels: 3
      norm: 1
tolerance: 1e-2
