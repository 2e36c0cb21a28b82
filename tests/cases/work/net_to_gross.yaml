question: What is the NPV at $70/bbl and 10 %?
fluid.system: water_oil
grid.size: 1000 x 1000 x 40 m
rock: {net_to_gross: 0.6, porosity: 0.2, permeability: 100 mD}
schedule.duration: 10 years
economics: {oil_price: $70/bbl, discount_rate: 10 %}
