question: Does any CO2 get into the caprock?
fluid.system: co2_brine
grid:
  size: 6 km x 6 km x 120 m
  top_depth: 1210 m                  # the sand's top is at 1,250 m
  layer_thickness: 40, 40, 40 m      # the shale, and the two halves of the sand
rock: {porosity: 25 %, permeability: 400 mD}
regions.caprock: {layers: 1, permeability: 100 nD, entry_pressure: 3 MPa}
initial: {state: hydrostatic, temperature: 48 °C}
boundaries.sides: open
injector: {count: 1, place: centre, layers: 3, mass_rate: 0.7 Mtpa}
schedule: {injection_time: 25 years, monitoring_time: 75 years}
