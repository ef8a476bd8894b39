package: wing
model:
  command: [awk, '{ printf "%.17g\n%.17g\n", $1 * $2, $1 + $2 * $2 }']
inputs:
  - {name: span, uniform: [1, 2]}
  - {name: chord, uniform: [-1, 1]}
outputs: [{name: area}, {name: mass}]
form: relu
tolerance: 3e-2
max_runs: 40
holdout: 10
