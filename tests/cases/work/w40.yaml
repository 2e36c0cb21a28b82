fluid.system: geothermal
pattern: doublet
well_spacing: 900 m
grid: {top_depth: 1700 m, size: 3000 x 3000 x 45 m}
rock: {porosity: 26 %, permeability: 0.8 Darcy, thermal.confining_beds: true}
initial.temperature: 68 °C
wells:
  GT1: {kind: producer, rate: 150 m³/h}
  GT2: {kind: injector, rate: 150 m³/h, temperature: 40 °C}
schedule.duration: 40 years
