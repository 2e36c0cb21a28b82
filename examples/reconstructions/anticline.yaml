# A reconstruction, not the original: the layered anticline that the JutulGPT authors describe in arXiv:2603.00214.
# Theirs are the 300,000 cells, the lognormal layers and the four injectors that share one pore volume in ten years.
# The other numbers are ours. anticline_coarse.yaml is the same model on few cells.
grid:
  cells: [100, 100, 30]
  size: [1000 m, 1000 m, 60 m]
  top_depth: 1500 m
  layers: 3
  structure: anticline
  relief: 50 m

rock:
  porosity: [0.18, 0.22, 0.26]
  permeability: [100 mD, 250 mD, 600 mD]
  kv_kh: 0.2
  compressibility: 4e-5 1/bar
  heterogeneity:
    permeability: [0.6, 0.5, 0.4]
    porosity: 0.1
    correlation_length: [200 m, 200 m, 10 m]
    correlation: 0.8
    seed: 1

fluid:
  system: water_oil
  water: {density: 1000 kg/m^3, viscosity: 0.5 cP, compressibility: 4e-5 1/bar}
  oil: {density: 800 kg/m^3, viscosity: 3 cP, compressibility: 1e-4 1/bar}

curves: {exponent: 2, residual: 0.2}

initial:
  state: hydrostatic
  pressure: 150 bar
  water_saturation: 0.2

# Injectors in the four corners, low on the flanks, and producers along the crest.
pattern: peripheral
injector: {count: 4}
producer: {count: 3, bhp: 130 bar}

targets:
  pore_volumes_injected: 1

schedule:
  duration: 10 year
  steps: 20
