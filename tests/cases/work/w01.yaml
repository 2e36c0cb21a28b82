grid: {cells: 25 x 25 x 4, size: 5000 x 5000 x 80 ft}
rock: {porosity: 0.21, permeability: 180 md}
initial.pressure: 3600 psia
fluid.oil.viscosity: 2.5 cp
wells:
  INJ-1: {kind: injector, place: centre, rate: 3000 BWPD, bhp_limit: 5500 psia}
  P-1: {kind: producer, place: northwest, rate: 900 BOPD}
  P-2: {kind: producer, place: northeast, rate: 600 BOPD}
  P-3: {kind: producer, place: southeast, bhp: 2800 psia}
  P-4: {kind: producer, place: southwest, bhp: 2800 psia}
producer.max_water_cut: 95 %
schedule.duration: 15 yrs
