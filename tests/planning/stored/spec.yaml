grid:
  cells: [21, 21, 5]
  size: 4000, 4000, 50 m
  top_depth: 1500 m
  layer_cells: [5]
  structure: flat
  relief: 0 m
  refinement: [1, 1, 1]

rock:
  porosity: 0.2
  permeability: 200 mD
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
  salinity: 0.05
  dissolution: true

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

regions:
  leak:
    kind: fault
    i: [3, 3]
    j: [1, 21]
    k: [1, 5]
    porosity: none
    permeability: 0.1 mD
    permeability_multiplier: 50
    curves: none
  cap:
    kind: caprock
    i: [1, 21]
    j: [1, 21]
    k: [1, 1]
    porosity: 0.05
    permeability: 0.0001 mD
    curves:
      water:
        exponent: 3
        residual: 0.2
        endpoint: 1
      gas:
        exponent: 2
        residual: 0.05
        endpoint: 0.8
      entry_pressure: 20 bar
      pore_size_index: 2
      trapped_saturation: none
  pipe:
    kind: zone
    i: [7, 7]
    j: [1, 21]
    k: [1, 5]
    porosity: none
    permeability: 10 mD
    curves: none

initial:
  state: hydrostatic
  pressure: 151 bar
  datum_depth: 1500 m
  temperature: 60 degC
  temperature_gradient: 0 K/km
  water_saturation: 1
  contact_depth: none

boundaries:
  xmin: closed
  xmax: closed
  ymin: closed
  ymax: closed
  top: closed
  bottom: closed

wells:
  INJ1:
    kind: injector
    control: rate
    phase: gas
    rate: 14656.212191186154 m^3/day
    rate_limit: none
    bhp_limit: none
    heel: [1, 1, 2]
    toe: [1, 1, 5]
    direction: z
    radius: 0.1 m
    skin: 0
  INJ2:
    kind: injector
    control: rate
    phase: gas
    rate: 14656.212191186154 m^3/day
    rate_limit: none
    bhp_limit: none
    heel: [21, 1, 2]
    toe: [21, 1, 5]
    direction: z
    radius: 0.1 m
    skin: 0
  INJ3:
    kind: injector
    control: rate
    phase: gas
    rate: 14656.212191186154 m^3/day
    rate_limit: none
    bhp_limit: none
    heel: [21, 21, 2]
    toe: [21, 21, 5]
    direction: z
    radius: 0.1 m
    skin: 0
  INJ4:
    kind: injector
    control: rate
    phase: gas
    rate: 14656.212191186154 m^3/day
    rate_limit: none
    bhp_limit: none
    heel: [1, 21, 2]
    toe: [1, 21, 5]
    direction: z
    radius: 0.1 m
    skin: 0
  PROD:
    kind: producer
    control: bhp
    phase: water
    bhp: 137 bar
    rate_limit: none
    bhp_limit: none
    heel: [11, 11, 2]
    toe: [11, 11, 5]
    direction: z
    radius: 0.1 m
    skin: 0

schedule:
  duration: 20 year
  cycles: 1
  steps: 40

solver:
  max_step: 182.625 day
  first_step: 1 day
  max_iterations: 15
  max_cuts: 10
