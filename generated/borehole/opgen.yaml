# The flow of water through a borehole between two aquifers.
package: borehole
model:
  go: github.com/opgen/opgen/bench/models/standard.Borehole
inputs:
  - {name: radius, uniform: [0.05, 0.15], unit: m}
  - {name: reach, uniform: [100, 50000], unit: m, description: the radius of influence}
  - {name: upper_transmissivity, uniform: [63070, 115600], unit: m2/yr}
  - {name: upper_head, uniform: [990, 1110], unit: m}
  - {name: lower_transmissivity, uniform: [63.1, 116], unit: m2/yr}
  - {name: lower_head, uniform: [700, 820], unit: m}
  - {name: length, uniform: [1120, 1680], unit: m}
  - {name: conductivity, uniform: [9855, 12045], unit: m/yr}
outputs:
  - {name: flow, unit: m3/yr}
tolerance: 1e-4
