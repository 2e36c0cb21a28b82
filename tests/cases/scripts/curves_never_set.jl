include("parts/flood.jl")

model = flood()
curves = BrooksCoreyRelativePermeabilities(2, [2.0, 3.0])
forces = setup_reservoir_forces(model, control = controls())
result = simulate_reservoir(start(model), model, steps; forces)
