grid:
  size: 1.8 km, 1 km, 60 m
  top_depth: 2450 m
rock: {net_to_gross: 0.65, porosity: 21 %, permeability: 280 mD, kv_kh: 0.05}
initial: {pressure: 255 bar, datum_depth: 2480 m}
injector: {count: 1, place: west, rate: 900 Sm3/day}
producer: {count: 1, place: east, bhp: 220 bar}
schedule.duration: 15 years
