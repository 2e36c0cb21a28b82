grid: {cells: [5, 5, 3], size: [500 m, 500 m, 30 m], layers: 3, structure: anticline, relief: 20 m}
rock: {permeability: [100 mD, 300 mD, 50 mD], lognormal: both}
fluid: {system: water_oil}
initial: {state: hydrostatic}
pattern: five_spot
schedule: {duration: 90 day, steps: 3}
injector: {rate: 50 m^3/day, bhp_limit: 400 bar}
