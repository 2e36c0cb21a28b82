grid: {cells: [5, 5, 3], size: [1000 m, 1000 m, 30 m], structure: dome, relief: 30 m}
fluid: {system: water_gas}
schedule: {duration: 1 year, seasonal: true, steps: 4}
