grid:
  cells: [6, 1, 1]
  size: 500, 83, 10 m
  top_depth: 2000 m
  layer_cells: [1]
  structure: flat
  relief: 0 m
  refinement: [1, 1, 1]

rock:
  porosity: 20 %
  permeability: 200 mD
  kv_kh: 1
  compressibility: 4e-05 1/bar
  heterogeneity: none

fluid:
  system: water_oil
  reference_pressure: 201 bar
  water:
    surface_density: 1000 kg/m^3
    density: 1000 kg/m^3
    viscosity: 0.37 cP
    compressibility: 4e-05 1/bar
  oil:
    surface_density: 850 kg/m^3
    density: 850 kg/m^3
    viscosity: 2 cP
    compressibility: 0.0001 1/bar

curves:
  water:
    exponent: 2
    residual: 0.2
    endpoint: 1
  oil:
    exponent: 2
    residual: 0.2
    endpoint: 1
  entry_pressure: none
  trapped_saturation: none

initial:
  state: uniform
  pressure: 201 bar
  datum_depth: 2000 m
  temperature: 75 degC
  temperature_gradient: 0 K/km
  water_saturation: 0.2
  contact_depth: none

boundaries:
  xmin: closed
  xmax: closed
  ymin: closed
  ymax: closed
  top: closed
  bottom: closed

wells:
  INJ:
    kind: injector
    control: rate
    phase: water
    rate: 86 m^3/day
    rate_limit: none
    bhp_limit: none
    heel: [1, 1, 1]
    toe: [1, 1, 1]
    direction: z
    radius: 0.1 m
    skin: 0
  PROD:
    kind: producer
    control: bhp
    phase: total
    bhp: 181 bar
    rate_limit: none
    bhp_limit: none
    heel: [6, 1, 1]
    toe: [6, 1, 1]
    direction: z
    radius: 0.1 m
    skin: 0

schedule:
  duration: 1 year
  cycles: 1
  steps: 4

solver:
  max_step: 22.828125 day
  first_step: 1 day
  max_iterations: 15
  max_cuts: 10
