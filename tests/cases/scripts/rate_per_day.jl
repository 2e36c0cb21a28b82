include("parts/flood.jl")

model = flood()
solve(model, forces = setup_reservoir_forces(model, control = merge(controls(), Dict(:INJ => inject(50.0)))))
