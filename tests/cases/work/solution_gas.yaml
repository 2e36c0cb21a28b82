grid.size: 2000, 2000, 50 ft
rock: {porosity: 20 %, permeability: 100 mD}
fluid.oil: {api_gravity: 35, gas_oil_ratio: 600 scf/stb, bubble_point: 2500 psia}
initial: {pressure: 3500 psia, temperature: 180 F}
producer: {count: 1, place: centre, rate: 1000 stb/d, bhp_limit: 500 psi}
injector.count: 0
schedule.duration: 10 years
