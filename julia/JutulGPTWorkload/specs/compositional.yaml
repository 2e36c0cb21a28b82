grid: {cells: [4, 4, 2], size: [1000 m, 1000 m, 30 m]}
initial: {pressure: 60 bar, composition: methane}
injector.composition: hydrogen
schedule: {duration: 1 year, seasonal: true, steps: 4}
