# A build-up on a new oil well.
well_test: {flow_time: 72 hours, shut_in_time: 96 hours, boundary: infinite-acting}
producer: {rate: 350 STB/D, radius: 0.33 ft, skin: 4}
grid.thickness: 42 ft
rock: {porosity: 0.16, permeability: 45 md}
fluid:
  oil: {viscosity: 1.1 cp, formation_volume_factor: 1.28}
  total_compressibility: 1.4e-5 1/psi
initial.pressure: 4150 psia
