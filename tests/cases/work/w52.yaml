# A build-up on a damaged oil well beside a no-flow boundary.
well_test: {flow_time: 36 hrs, shut_in_time: 60 hrs, boundary: no-flow, boundary_distance: 250 ft}
producer: {rate: 600 BOPD, skin: 14}
grid.thickness: 30 ft
rock: {porosity: 24%, permeability: 110 md}
fluid:
  oil: {viscosity: 1.6 cp, formation_volume_factor: 1.2}
  total_compressibility: 1.1E-5 1/psi
initial.pressure: 3685 psig
