question: How much CO2 can we store in 30 years?
fluid: {system: co2_brine, salinity: 90000 ppm}
grid: {size: 12 km x 10 km x 120 m, top_depth: 1600 m}
rock: {porosity: 22 %, permeability: 200 mD}
initial: {pressure: 165 bar, temperature: 58 °C}
boundaries.all: closed
injector: {count: 1, place: centre, bhp: 240 bar}
schedule.duration: 30 years
