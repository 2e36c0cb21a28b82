grid:
  cells: [5, 5, 2]
  size: 5, 5, 0.06 km
  top_depth: 1500 m
  layer_cells: [2]
  structure: flat
  relief: 0 m
  refinement: [1, 1, 1]

rock:
  porosity: 0.2
  permeability: 100 mD
  kv_kh: 1
  compressibility: 4e-05 1/bar
  heterogeneity: none

fluid:
  system: co2_brine
  reference_pressure: 151 bar
  water:
    surface_density: 998.20715 kg/m^3
  gas:
    surface_density: 1.868048 kg/m^3
  salinity: 0.1
  dissolution: false

curves:
  water:
    exponent: 3
    residual: 0.2
    endpoint: 1
  gas:
    exponent: 2
    residual: 0.05
    endpoint: 0.8
  entry_pressure: none
  trapped_saturation: none

initial:
  state: hydrostatic
  pressure: 151 bar
  datum_depth: 1500 m
  temperature: 55 degC
  temperature_gradient: 0 K/km
  water_saturation: 1
  contact_depth: none

boundaries:
  xmin: open
  xmax: open
  ymin: open
  ymax: open
  top: closed
  bottom: closed

wells:
  INJ:
    kind: injector
    control: rate
    phase: gas
    rate: 439686.3657355845 m^3/day
    rate_limit: none
    bhp_limit: none
    heel: [3, 3, 1]
    toe: [3, 3, 2]
    direction: z
    radius: 0.1 m
    skin: 0

schedule:
  duration: 5 year
  cycles: 1
  steps: 40

solver:
  max_step: 45.65625 day
  first_step: 1 day
  max_iterations: 15
  max_cuts: 10
