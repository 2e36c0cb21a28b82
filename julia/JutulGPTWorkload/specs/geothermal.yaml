grid: {cells: [5, 5, 2], size: [1000 m, 1000 m, 40 m]}
fluid: {system: geothermal}
pattern: doublet
injector: {rate: 500 m^3/day}
schedule: {duration: 90 day, steps: 3}
