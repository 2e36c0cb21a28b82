include("parts/flood.jl")

model = flood()
case = JutulCase(model, steps, setup_reservoir_forces(model, control = controls()), state0 = start(model))
simulator, config = setup_reservoir_simulator(case, info_level = -1)
case.parameters[:Reservoir][:PhaseViscosities] .*= 3
simulate!(simulator, steps; case.forces, config)
