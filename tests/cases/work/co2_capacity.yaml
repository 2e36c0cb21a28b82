question: How much CO2 can we put in?
fluid.system: co2_brine
grid: {size: 6 km x 6 km x 60 m, top_depth: 1500 m}
rock: {permeability: 300 mD, porosity: 20 %}
boundaries.all: closed
injector.count: 1
schedule.duration: 25 years
fracture: {gradient: 0.16 bar/m, limit: 90 %}
