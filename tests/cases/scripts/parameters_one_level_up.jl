include("parts/flood.jl")

model = flood()
parameters = setup_parameters(model)
parameters[:PhaseViscosities] = [1e-3, 8e-3]
solve(model; parameters)
