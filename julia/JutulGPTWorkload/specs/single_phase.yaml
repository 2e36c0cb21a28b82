grid: {cells: [4, 4, 2], size: [400 m, 400 m, 20 m]}
fluid: {system: single_phase, phase: water}
pattern: quarter_five_spot
schedule: {duration: 90 day, steps: 3}
injector: {rate: 50 m^3/day}
