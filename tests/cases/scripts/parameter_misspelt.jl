include("parts/flood.jl")

model = flood()
solve(model, parameters = setup_parameters(model, Reservoir = Dict(:PhaseViscosity => [1e-3, 8e-3])))
