# An infinite-acting oil well test.
well_test: {rate: 500 stb/d, flow_time: 48 hours, shut_in_time: 96 hours, boundary: infinite-acting}
producer: {radius: 0.35 ft, skin: 3}
grid.thickness: 40 ft
rock: {permeability: 50 md, porosity: 0.2}
fluid:
  oil: {viscosity: 1.2 cp, formation_volume_factor: 1.25}
  total_compressibility: 1.5e-5 1/psi
initial.pressure: 4000 psia
