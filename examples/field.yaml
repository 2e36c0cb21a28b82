# An oil field with an edge aquifer, an infill well and an economic limit.
grid: {size: 1800 x 1200 x 24 m, cells: 18 x 12 x 3, top_depth: 2400 m}
rock: {porosity: 22 %, permeability: 180 mD, net_to_gross: 0.7}
fluid.oil: {api_gravity: 34, bubble_point: 170 bar}
initial.pressure: 245 bar
aquifers.edge: {side: east, volume_ratio: 10}
wells:
  P1: {kind: producer, place: west, oil_rate: 600 m3/d, bhp_limit: 120 bar}
  P2: {kind: producer, place: centre, oil_rate: 400 m3/d, bhp_limit: 120 bar, start: 2 years}
producer.max_water_cut: 90 %
economics: {oil_price: $70/bbl, capex: $150MM, well_cost: $12MM}
schedule.duration: 12 years
question: What is the NPV, and when does the pressure fall below the bubble point?
