# A flood of viscous oil between opposite corners.
fluid: {oil.viscosity: 100 cp, water.viscosity: 1 cp}
injector: {count: 1, place: SW corner}
producer: {count: 1, place: NE corner}
targets.pore_volumes_injected: 1  # long enough for the water to show up
question: How early does the water break through, and what is the recovery?
