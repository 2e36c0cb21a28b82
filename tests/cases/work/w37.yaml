question: When has the produced water cooled by 2 degrees?
fluid.system: geothermal
pattern: doublet
well_spacing: 1300 m
grid: {top_depth: 2200 m, size: 4000 x 3000 x 90 m}
rock: {porosity: 19 %, permeability: 400 mD}
initial: {temperature: 78 °C, pressure: 225 bar}
producer.rate: 200 m3/h
injector: {rate: 200 m3/h, temperature: 32 °C}
cooling_threshold: 2 °C
schedule.duration: 50 years
