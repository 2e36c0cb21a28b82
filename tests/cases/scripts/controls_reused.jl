include("parts/flood.jl")

model = flood()
control = controls()
early = setup_reservoir_forces(model; control)
control[:INJ] = inject(80/day)
late = setup_reservoir_forces(model; control)
solve(model, forces = [early, early, late, late])
