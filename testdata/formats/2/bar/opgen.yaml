package: bar
model:
  command: [awk, '{ for (i = 1; i <= 8; i++) printf "%.17g\n", $9 * $i * $i }']
inputs:
  - {name: a, field: {basis: fourier, grid: [8], modes: 2, mean: 1, radius: 0.2, decay: 2}}
  - {name: load, uniform: [0, 2]}
outputs:
  - {name: u, field: {basis: fourier, grid: [8]}}
precision: float32
tolerance: 1e-2
max_runs: 50
holdout: 10
