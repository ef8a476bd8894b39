model: {table: runs.csv}
inputs: [{name: x, uniform: [0, 1], unit: m}]
outputs: [{name: y}]
