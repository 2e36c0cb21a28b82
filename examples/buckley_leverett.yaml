# Water displaces oil along one row of cells, which Buckley and Leverett solved exactly.
# A quarter of a pore volume goes in, so the front is still well short of the producer at the end.
grid:
  cells: [200, 1, 1]
  size: [1000 m, 20 m, 10 m]

rock:
  porosity: 0.2
  permeability: 1000 mD
  compressibility: 0 1/bar

fluid:
  system: water_oil
  reference_pressure: 200 bar
  water: {surface_density: 1000 kg/m^3, density: 1000 kg/m^3, viscosity: 1 cP, compressibility: 1e-6 1/bar}
  oil: {surface_density: 850 kg/m^3, density: 850 kg/m^3, viscosity: 3 cP, compressibility: 1e-6 1/bar}

curves:
  water: {exponent: 2, residual: 0.2, endpoint: 1}
  oil: {exponent: 2, residual: 0.2, endpoint: 1}

initial:
  state: uniform
  pressure: 200 bar
  water_saturation: 0.2

wells:
  INJ: {kind: injector, cell: [1, 1], rate: 10 m^3/day}
  PROD: {kind: producer, cell: [200, 1], bhp: 195 bar}

schedule:
  duration: 1000 day
