include("parts/flood.jl")

model = flood()
forces = setup_reservoir_forces(model, control = controls())
simulate_reservoir(start(model), model, steps, info_level = -1)
