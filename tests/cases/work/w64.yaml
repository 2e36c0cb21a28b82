# A Buckley-Leverett displacement, run until well after breakthrough.
fluid.system: water_oil
grid.dimensions: 1
injector: {count: 1, place: west}
producer: {count: 1, place: east}
