grid: {cells: [5, 5, 3], size: [1000 m, 1000 m, 30 m]}
fluid: {system: co2_brine}
injector: {mass_rate: 1000 tonne/year}
schedule: {duration: 90 day, steps: 3}
