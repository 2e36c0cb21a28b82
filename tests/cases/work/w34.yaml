fluid: {system: co2_brine, salinity: 200 g/L}
grid: {size: 8 km x 8 km x 70 m, structure: dome, top_depth: 1100 m, relief: 120 m}
rock: {porosity: 20 %, permeability: 300 mD}
initial: {state: hydrostatic, temperature: 45 °C}
boundaries.sides: open
injector: {count: 2, place: flanks, mass_rate: 500 kt/year, bhp_limit: 170 bar}
schedule: {injection_time: 25 years, monitoring_time: 100 years}
