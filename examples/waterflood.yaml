# A quarter five-spot waterflood in three even layers. Either engine gives about 409,150 m³ of oil.
grid:
  cells: [10, 10, 3]
  size: [500 m, 500 m, 30 m]
  top_depth: 0 m

rock:
  porosity: 0.25
  permeability: 200 mD
  kv_kh: 1
  compressibility: 0 1/bar

fluid:
  system: water_oil
  reference_pressure: 200 bar
  water: {surface_density: 1000 kg/m^3, density: 1000 kg/m^3, viscosity: 1 cP, compressibility: 4e-5 1/bar}
  oil: {surface_density: 850 kg/m^3, density: 850 kg/m^3, viscosity: 5 cP, compressibility: 1e-4 1/bar}

curves:
  water: {exponent: 2, residual: 0.2, endpoint: 1}
  oil: {exponent: 2, residual: 0.2, endpoint: 1}

initial:
  state: uniform
  pressure: 200 bar
  water_saturation: 0.2

wells:
  INJ: {kind: injector, cell: [1, 1], radius: 0.1 m, rate: 300 m^3/day}
  PROD: {kind: producer, cell: [10, 10], radius: 0.1 m, bhp: 180 bar}

schedule:
  duration: 1440 day
  steps: 24
