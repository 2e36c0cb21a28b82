grid: {cells: [4, 4, 2]}
producer: {bhp_limit: 150 bar, max_water_cut: 0.9}
injector: {bhp_limit: 400 bar}
field: {oil_rate: 100 m^3/day, voidage_replacement: 1}
schedule: {duration: 90 day, steps: 3, start_date: 2027-01-01}
solver: {max_step: 30 day}
