# A fall-off on a water injector.
well_test: {kind: fall-off, flow_time: 5 days, shut_in_time: 3 days, boundary: infinite-acting, wellbore_storage: 0}
injector: {rate: 600 m3/d, radius: 0.108 m, skin: -1.5}
grid.thickness: 35 m
rock: {porosity: 0.21, permeability: 90 mD}
fluid: {water.viscosity: 0.55 mPa*s, total_compressibility: 8e-10 1/Pa}
initial.pressure: 19.5 MPa
