include("parts/flood.jl")

model = flood()
curve = get_1d_interpolator([0.0, 1.0], [-1e5, 0.0])
replace_variables!(model, CapillaryPressure = JutulDarcy.SimpleCapillaryPressure((curve,)))
solve(model)
