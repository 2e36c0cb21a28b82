include("parts/flood.jl")

model = flood()
source = SourceTerm(13, 0.01, fractional_flow = [1.0, 0.0], type = JutulDarcy.MassSource)
solve(model, forces = setup_reservoir_forces(model, control = controls(), sources = source))
