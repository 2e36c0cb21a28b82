grid: {cells: [4, 4, 2]}
fluid.oil.bubble_point: 150 bar
injector.phase: gas
schedule: {duration: 90 day, steps: 3}
