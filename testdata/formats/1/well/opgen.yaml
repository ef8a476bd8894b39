# flow = head ln(reach), and level[i] = i + head cos(i). The model fails above reach = 70.
package: well
model: {manual: true}
inputs:
  - {name: head, uniform: [1, 3], unit: m}
  - {name: reach, loguniform: [1, 100], description: of the well}
outputs:
  - {name: flow, unit: m3/s}
  - {name: level, count: 12}
tolerance: 1e-6
max_runs: 60
holdout: 10
on_failure: skip
run: {store: store}
