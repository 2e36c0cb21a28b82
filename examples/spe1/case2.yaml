# The first SPE comparative solution project, case 2: gas is injected into undersaturated oil and dissolves in it.
# The data are from A. S. Odeh (1981), "Comparison of solutions to a three-dimensional black-oil reservoir simulation
# problem", as OPM's SPE1CASE2 deck has them. Eclipse produces 51,619,600 STB of oil.
grid:
  cells: [10, 10, 3]
  cell_size: 1000 ft
  layer_thickness: 20, 30, 50 ft
  top_depth: 8325 ft
rock:
  porosity: 0.3
  permeability: 500, 50, 200 mD
  kv_kh: 1
  compressibility: 3e-6 1/psi
fluid:
  reference_pressure: 14.7 psia   # of the porosity
  oil: {surface_density: 53.66 lb/ft3, gas_oil_ratio: 1270 scf/STB, pvt.file: oil.csv}
  gas: {surface_density: 0.0533 lb/ft3, pvt.file: gas.csv}
  water:
    surface_density: 64.49 lb/ft3
    formation_volume_factor: 1.0515
    compressibility: 3.22e-6 1/psi
    viscosity: 0.318 cP
curves:
  gas_table.file: gas_oil.csv
  table:                          # the water is connate, and all but immobile
    saturation: [0.12, 0.84, 1]
    water: [0, 7e-6, 1e-5]
    nonwetting: [1, 0, 0]
initial: {pressure: 4800 psia, datum_depth: 8400 ft, temperature: 200 degF}
wells:
  INJ:
    kind: injector
    cell: [1, 1]
    perforations: [1, 1]
    radius: 0.25 ft
    phase: gas
    rate: 100 MMscf/day
    bhp_limit: 9014 psia
  PROD:
    kind: producer
    cell: [10, 10]
    perforations: [3, 3]
    radius: 0.25 ft
    phase: oil
    rate: 20000 STB/day
    bhp_limit: 1000 psia
schedule: {duration: 3650 days, steps: 120}
