package: well
model:
  command: [awk, '{ printf "%.17g\n%.17g\n", exp(3 * $1) / $2, log($2) * $3 + sqrt($2) }']
inputs:
  - {name: head, uniform: [1, 3], unit: m}
  - {name: reach, uniform: [1, 100], description: of the well}
  - {name: yield, normal: {mean: 2, sd: 0.1}}
outputs:
  - {name: flow, unit: m3/s}
  - {name: level}
method: regress
tolerance: 1e-3
max_runs: 80
holdout: 10
