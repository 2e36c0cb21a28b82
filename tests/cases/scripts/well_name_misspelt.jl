include("parts/flood.jl")

model = flood()
solve(model, forces = setup_reservoir_forces(model, control = Dict(:INJ => inject(), :Prod => produce())))
