grid.size: 6000 x 3000 x 60 ft
rock: {porosity: 27 %, permeability: 700 md}
initial.pressure: 3900 psia
fluid.oil.viscosity: 1.4 cp
aquifers.east: {kind: carter_tracy, side: east, radius_ratio: 8}
wells:
  B-1: {kind: producer, place: centre, oil_rate: 1500 STB/D}
  B-2: {kind: producer, place: west, oil_rate: 1000 STB/D}
producer: {bhp_limit: 1800 psia, max_water_cut: 90 %}
schedule.duration: 12 years
