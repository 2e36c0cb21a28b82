include("parts/flood.jl")

model, parameters = flood(extra_out = true)
fill!(view(parameters[:Reservoir][:PhaseViscosities], 2, :), 8e-3)
case = JutulCase(model, steps, setup_reservoir_forces(model, control = controls()), state0 = start(model))
case |> simulate_reservoir
