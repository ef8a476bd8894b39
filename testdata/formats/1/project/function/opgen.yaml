model: {go: example.com/project/physics.Flow}
inputs: [{name: x, uniform: [0, 1], unit: m}]
outputs: [{name: y}]
method: interpolate
max_runs: 12
holdout: 4
run: {store: store}
