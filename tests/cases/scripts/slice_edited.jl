include("parts/flood.jl")

model, parameters = flood(extra_out = true)
oil = parameters[:Reservoir][:PhaseViscosities][2, :]
oil .= 8e-3
solve(model; parameters)
