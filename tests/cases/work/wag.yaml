pattern: quarter_five_spot
grid.size: 500 x 500 x 20 m
rock.permeability: 100 mD
initial.pressure: 200 bar
producer.bhp: 180 bar
schedule:
  duration: 8 years
  periods:
    water: {duration: 6 months, injector: {phase: water, rate: 300 m3/d}}
    gas: {duration: 6 months, injector: {phase: gas, rate: 60000 Sm3/d}}
