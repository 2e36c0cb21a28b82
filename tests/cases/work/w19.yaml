question: How long does the plateau hold?
fluid: {system: water_gas, gas.specific_gravity: 0.65}
grid.size: 10000 x 8000 x 80 ft
boundaries.all: closed
rock: {porosity: 15 %, permeability: 25 md}
initial: {water_saturation: 25 %, pressure: 4500 psia, temperature: 220 F}
producer: {count: 4, bhp_limit: 800 psia}
injector.count: 0
field.gas_rate: 50 MMscf/d
schedule.duration: 25 years
