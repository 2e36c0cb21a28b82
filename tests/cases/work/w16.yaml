question: How much oil we can take without any injection?
grid.size: 1000, 1000, 14 m
rock: {porosity: 18 %, permeability: 90 mD}
fluid.oil: {surface_density: 860 kg/m3, gas_oil_ratio: 65 m3/m3, bubble_point: 11.5 MPa}
initial: {pressure: 17 MPa, temperature: 60 degC}
producer: {count: 1, place: centre, bhp: 6 MPa}
injector.count: 0
schedule.duration: 15 years
