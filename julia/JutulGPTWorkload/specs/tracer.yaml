grid: {cells: [4, 4, 1]}
tracers.A.duration: 10 day
schedule: {duration: 90 day, steps: 3}
