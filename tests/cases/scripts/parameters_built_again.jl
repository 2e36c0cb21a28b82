include("parts/flood.jl")

model = flood()
parameters = setup_parameters(model)
parameters[:Reservoir][:PhaseViscosities][2, :] .= 8e-3
forces = setup_reservoir_forces(model, control = controls())
parameters = setup_parameters(model)
wells, states = simulate_reservoir(start(model), model, steps; forces, parameters)
