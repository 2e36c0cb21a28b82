# Tasks for agent_tasks.py, with model-labelled expectations. The names under `expect` are its MEASURES, in everyday units.
# `script` is a user's file that the request changes. `write: model` has the model write what a spec could also state.

- id: corner_flood
  request: >-
    Could you waterflood a little 400 m x 400 m x 10 m sand for me? 8 x 8 x 1 cells will do. It's 150 mD and 22 % porosity.
    Push 60 m3/day of water in at one corner, hold the far corner's well at 170 bar, and give it 3 years. Thanks!
  expect: {cells: [8, 8, 1], size_m: [400, 400, 10], permeability_md: 150, porosity: 0.22, injected_m3_day: [60],
           producer_bar: [170], years: 3, corner_to_corner: true}
- id: field_units
  request: >-
    Quarter five-spot, 660 ft square, 20 ft of pay, 6 x 6 x 2 cells, 90 md, porosity 0.19. The crude is 8 cP.
    Start at 2,800 psia, inject 150 STB/day and keep the producer at 2,200 psi for 4 years.
  expect: {cells: [6, 6, 2], size_m: [201.17, 201.17, 6.096], permeability_md: 90, porosity: 0.19, oil_cp: 8,
           initial_bar: 193.05, injected_m3_day: [23.848], producer_bar: [151.68], years: 4}
- id: jargon
  request: >-
    Sweep a 300 x 300 x 8 m stringer with water on a 6 x 6 x 1 grid for 2 years. Core plugs came back at 310 mD, and the
    lab measured the stock-tank crude at 14 cP downhole.
  expect: {cells: [6, 6, 1], size_m: [300, 300, 8], permeability_md: 310, oil_cp: 14, years: 2}
- id: thief_zone
  request: >-
    Three layers of 40, 900 and 120 mD from the top down, 7 x 7 x 3 cells, porosity 0.2. Waterflood corner to corner for
    5 years. I mostly care about when the water shows up.
  expect: {cells: [7, 7, 3], layer_md: [40, 900, 120], porosity: 0.2, years: 5, corner_to_corner: true}
- id: five_spot
  request: >-
    A full five-spot on a 9 x 9 x 1 grid, 450 x 450 x 12 m: four water injectors at 25 m3/day each around a central
    producer at 160 bar, for 3 years.
  expect: {cells: [9, 9, 1], size_m: [450, 450, 12], injected_m3_day: [25, 25, 25, 25], producer_bar: [160], years: 3}
- id: core_flood
  request: >-
    One-dimensional Buckley-Leverett displacement, 40 cells over 100 m, water 1 cP, oil 4 cP, Corey exponents of 2.
    Inject 0.6 pore volumes in 200 days.
  expect: {cells: [40, 1, 1], oil_cp: 4, water_cp: 1, pore_volumes_injected: 0.6, years: 0.5476}
- id: depletion
  request: >-
    Deplete a closed 500 x 500 x 20 m oil reservoir, 7 x 7 x 2 cells, from 260 bar with one central producer at 140 bar
    for 1 year.
  expect: {cells: [7, 7, 2], initial_bar: 260, producer_bar: [140], injected_m3_day: [], open_boundary: false, years: 1}
- id: co2_storage
  request: >-
    Store CO2 in a saline aquifer of 1000 x 1000 x 30 m with its top at 1500 m, 7 x 7 x 3 cells, 55 °C and open sides.
    Inject 20,000 tonnes a year for 2 years, then watch the plume for another 3 years.
  expect: {cells: [7, 7, 3], top_m: 1500, celsius: 55, open_boundary: true, injected_tonnes: 40000, years: 5}
- id: doublet
  request: >-
    A geothermal doublet in a 1200 x 600 x 40 m aquifer at 85 °C, on 12 x 5 x 1 cells. Reinject 1500 m3/day at 35 °C for
    10 years.
  expect: {cells: [12, 5, 1], celsius: 85, injected_celsius: [35], injected_m3_day: [1500], cools: true, years: 10}

- id: written_flood
  write: model
  request: >-
    Quarter five-spot waterflood, 300 x 300 x 15 m on 6 x 6 x 3 cells, 120 mD, kv/kh 0.1, porosity 0.18, oil 6 cP, water
    0.6 cP. Initial pressure 210 bar. Inject 50 m3/day, producer at 190 bar, for 3 years.
  expect: {cells: [6, 6, 3], size_m: [300, 300, 15], permeability_md: 120, kv_kh: 0.1, porosity: 0.18, oil_cp: 6,
           water_cp: 0.6, initial_bar: 210, injected_m3_day: [50], producer_bar: [190], years: 3, corner_to_corner: true}
- id: written_limit
  write: model
  request: >-
    Waterflood 6 x 6 x 1 cells of a 300 x 300 x 10 m block with 30 mD and capillary pressure, starting at 200 bar. Inject
    80 m3/day with a BHP limit of 260 bar, producer at 150 bar, for 2 years.
  expect: {cells: [6, 6, 1], permeability_md: 30, capillary: true, highest_bhp_bar: {below: 260.5}, producer_bar: [150],
           injector_limit_bar: [260], years: 2}
- id: written_open_sides
  write: model
  request: >-
    One central producer at 150 bar in a 7 x 7 x 1 water-oil model of 700 x 700 x 10 m with open boundaries, 100 mD,
    initial pressure 200 bar, for 2 years.
  expect: {cells: [7, 7, 1], size_m: [700, 700, 10], open_boundary: true, producer_bar: [150], initial_bar: 200, years: 2}

- id: compositional
  beyond: true
  request: >-
    Compositional simulation of CO2 injection into an oil of 30 mol% methane and 70 mol% n-decane with the Peng-Robinson
    equation of state. The reservoir is 200 x 20 x 10 m on 10 x 1 x 1 cells, 100 mD, porosity 0.2, at 150 bar and 80 °C.
    The injector at one end is at 170 bar and the producer at the other end at 140 bar. Run for 300 days.
  expect: {physics: compositional, components: 3, cells: [10, 1, 1], size_m: [200, 20, 10], permeability_md: 100,
           initial_bar: 150, celsius: 80, injector_bar: [170], producer_bar: [140], injects_co2: true, years: 0.8214}
- id: black_oil
  beyond: true
  request: >-
    Black-oil depletion with dissolved gas, using the SPE1 fluid tables. 5 x 5 x 2 cells, 500 x 500 x 20 m, 100 mD,
    porosity 0.2, initial pressure 300 bar. One producer in the centre at 100 bar for 2 years, so that gas comes out of
    solution.
  expect: {physics: black_oil, cells: [5, 5, 2], initial_bar: 300, producer_bar: [100], gas_appears: true, years: 2}
- id: tracer
  beyond: true
  request: >-
    Quarter five-spot waterflood, 300 x 300 x 10 m, 6 x 6 x 1 cells, 200 mD, porosity 0.25. Inject 80 m3/day, producer at
    180 bar, for 3 years. Add a passive tracer to the injected water.
  expect: {tracer_injected: true, cells: [6, 6, 1], size_m: [300, 300, 10], permeability_md: 200, injected_m3_day: [80],
           producer_bar: [180], years: 3}
- id: fracture
  beyond: true
  request: >-
    Waterflood a 100 x 100 x 10 m block of 20 mD rock, porosity 0.15, that is cut through the middle by one vertical
    fracture with an aperture of 1 mm, running along x. Keep the grid very coarse. Inject 5 m3/day in one corner, with
    the producer in the opposite corner at 180 bar, for 1 year.
  expect: {has_fracture: true, size_m: [100, 100, 10], permeability_md: 20, porosity: 0.15, injected_m3_day: [5],
           producer_bar: [180], years: 1}
- id: multisegment
  beyond: true
  request: >-
    Waterflood 400 x 400 x 40 m on 5 x 5 x 4 cells with 300 mD. Model both wells as multisegment wells with friction.
    Inject 200 m3/day, producer at 170 bar, for 2 years.
  expect: {multisegment_wells: 2, cells: [5, 5, 4], permeability_md: 300, injected_m3_day: [200], producer_bar: [170],
           years: 2}
- id: source_term
  beyond: true
  request: >-
    A water-oil model of 500 x 50 x 10 m on 10 x 1 x 1 cells, 250 mD, porosity 0.2. Instead of an injection well, use a
    source term that adds 20 m3/day of water in the first cell. A producer in the last cell is at 150 bar. Run for 2 years.
  expect: {cells: [10, 1, 1], source_m3_day: 20, injected_m3_day: [], producer_bar: [150], years: 2}
- id: deviated_well
  beyond: true
  request: >-
    Waterflood 400 x 400 x 40 m on 8 x 8 x 4 cells, 100 mD. The producer is a deviated well that enters the top at the
    centre and leaves the bottom 150 m further along x; hold it at 160 bar. A vertical injector in a corner injects
    150 m3/day. Run for 2 years.
  expect: {cells: [8, 8, 4], producer_is_slanted: true, injected_m3_day: [150], producer_bar: [160], years: 2}
- id: edit_new_well
  beyond: true
  script: ../tests/cases/scripts/sound.jl
  request: Drill a second producer in cell (10, 1) that opens after 720 days, at the same pressure as the first.
  expect: {cells: [10, 10, 3], permeability_md: 200, oil_cp: 5, injected_m3_day: [300], producer_bar: [180, 180],
           opening_days: [0, 0, 720], years: 3.9425}
- id: edit_tracer_slug
  beyond: true
  script: ../tests/cases/scripts/sound.jl
  request: Inject a water tracer during the first 120 days only.
  expect: {tracer_injected: true, period_days: [120, 1320], cells: [10, 10, 3], permeability_md: 200, oil_cp: 5,
           injected_m3_day: [300], producer_bar: [180]}
