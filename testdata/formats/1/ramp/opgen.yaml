package: ramp
model: {table: runs.csv}
inputs: [{name: x}]
outputs: [{name: y}]
