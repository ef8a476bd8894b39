# The weight of a light aircraft's wing, as a ReLU network.
package: wingrelu
model:
  go: github.com/opgen/opgen/bench/models/standard.Wing
inputs:
  - {name: area, uniform: [150, 200], unit: ft2}
  - {name: fuel, uniform: [220, 300], unit: lb, description: the weight of fuel in the wing}
  - {name: aspect_ratio, uniform: [6, 10]}
  - {name: sweep, uniform: [-10, 10], unit: deg, description: at a quarter of the chord}
  - {name: pressure, uniform: [16, 45], unit: lb/ft2, description: the dynamic pressure at cruise}
  - {name: taper_ratio, uniform: [0.5, 1]}
  - {name: thickness, uniform: [0.08, 0.18], description: relative to the chord}
  - {name: load_factor, uniform: [2.5, 6]}
  - {name: gross_weight, uniform: [1700, 2500], unit: lb}
  - {name: paint, uniform: [0.025, 0.08], unit: lb/ft2}
outputs:
  - {name: weight, unit: lb}
form: relu
tolerance: 1e-2
