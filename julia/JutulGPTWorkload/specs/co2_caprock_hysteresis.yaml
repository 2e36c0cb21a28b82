grid: {cells: [5, 5, 4], size: [1000 m, 1000 m, 40 m]}
fluid: {system: co2_brine, salinity: 0.05}
regions: {caprock: {kind: caprock, thickness: 10 m}}
curves: {hysteresis: true}
boundaries: {sides: open}
injector: {mass_rate: 1000 tonne/year}
schedule: {duration: 120 day, injection_time: 60 day, steps: 4}
