question: How pure is the hydrogen that comes back?
grid.size: 1500, 1000, 30 m
rock: {porosity: 18 %, permeability: 150 mD}
initial: {pressure: 60 bar, temperature: 70 degC, composition: methane}
pattern: single_well
injector: {composition: H2, rate: 0.5 MSm3/day, bhp_limit: 180 bar}
producer: {rate: 0.5 MSm3/day, bhp_limit: 40 bar}
schedule:
  duration: 10 years
  cycles: 10
  periods:
    injection: {duration: 6 months}
    withdrawal: {duration: 6 months, kind: producer}
