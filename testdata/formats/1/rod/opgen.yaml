package: rod
model:
  command: [awk, '{ for (i = 1; i <= 4; i++) printf "%.17g\n", $i * $i }']
inputs:
  - {name: a, field: {basis: fourier, grid: [4], modes: 2, mean: 1, radius: 0.2, decay: 2}}
outputs:
  - {name: u, field: {basis: fourier, grid: [4]}}
form: relu
method: interpolate
tolerance: 1e-2
max_runs: 40
holdout: 10
