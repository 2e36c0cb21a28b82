grid:
  length: 700 m
  width: 700 m
  layer_thickness: 12, 2, 16 m
  top_depth: 2600 m
rock:
  permeability: 40, 2500, 25 mD
  porosity: 17 %
initial.pressure: 280 bar
pattern: quarter_five_spot
injector.rate: 250 m3/day
producer.bhp: 240 bar
schedule.duration: 8 years
question: After how many months does the water come to the producer?
