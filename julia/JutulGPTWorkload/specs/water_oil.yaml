# Large enough for a multigrid hierarchy, and with a first step that is cut.
grid: {cells: [24, 24, 1], size: [400 m, 400 m, 20 m]}
fluid: {system: water_oil}
pattern: quarter_five_spot
schedule: {duration: 90 day, steps: 3}
injector: {rate: 1000 m^3/day}
solver: {first_step: 30 day, max_iterations: 4}
