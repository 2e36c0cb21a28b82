grid:
  size: 1200, 500, 30 m
  top_depth: 1100 m
rock: {porosity: 31 %, permeability: 3 darcy}
fluid:
  oil.viscosity: 65 cP
  water.viscosity: 0.7 cP
initial: {pressure: 115 bar, contact_depth: 1120 m}
aquifers:
  bottom: {side: bottom, kind: constant_pressure}
producer: {count: 1, length: 700 m, direction: x, below_top: 3 m, rate: 500 m3/day, phase: liquid}
injector.count: 0
schedule.duration: 10 years
question: Send me water cut against cumulative oil.
