grid: {size: 1500 x 1500 x 30 m, cells: 31 x 31 x 5}
rock: {porosity: 0.25, permeability: 400 mD}
fluid: {oil.viscosity: 3.2 mPa·s, water.viscosity: 0.45 mPa·s}
initial.pressure: 22 MPa
producer: {count: 1, phase: liquid, rate: 1200 m³/d}
injector: {count: 4, bhp_limit: 32 MPa}
field.voidage_replacement: 1
schedule.duration: 20 years
