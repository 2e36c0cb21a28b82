grid: {size: '1500, 600, 70 m', top_depth: 1550 m}
rock: {porosity: 0.28, permeability: 2 D}
fluid.oil: {api_gravity: 29, gas_oil_ratio: 70 Sm3/Sm3}
fluid.gas.specific_gravity: 0.66
initial:
  gas_oil_contact_depth: 1575 m
  contact_depth: 1590 m
  datum_depth: 1575 m
  pressure: 158 bar
  temperature: 68 degC
producer: {count: 1, length: 800 m, above_contact: 5 m, rate: 400 Sm3/day, phase: oil, bhp_limit: 100 bar}
injector.count: 0
schedule.duration: 6 years
