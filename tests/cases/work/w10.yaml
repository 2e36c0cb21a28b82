question: When does the average reservoir pressure fall below the bubble point?
grid.size: 2640, 2640, 45 ft
rock: {porosity: 0.17, permeability: 60 mD}
fluid.oil: {api_gravity: 35, gas_oil_ratio: 600 scf/STB, bubble_point: 2500 psia}
fluid.gas.specific_gravity: 0.75
initial: {pressure: 3400 psia, temperature: 190 F}
producer: {count: 1, place: centre, rate: 500 STB/day, bhp_limit: 500 psia}
injector.count: 0
schedule.duration: 10 years
