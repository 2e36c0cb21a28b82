grid: {size: 1200 x 800 x 20 m, cells: 24 x 16 x 2}
rock: {porosity: 22 %, permeability: 150 mD}
fluid.oil.viscosity: 3 cP
initial.pressure: 230 bar
wells:
  I1: {kind: injector, cell: [1, 1], rate: 700 m3/d, bhp_limit: 330 bar}
  P1: {kind: producer, cell: [24, 16], bhp: 170 bar}
  P2: {kind: producer, cell: [20, 3], bhp: 170 bar, start: 3 years}
producer.max_water_cut: 95 %
schedule.duration: 15 years
