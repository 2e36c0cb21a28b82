include("parts/flood.jl")

model = flood()
replace_variables!(model, RelativePermeabilities = BrooksCoreyRelativePermeabilities(2, 2.0, 0.1))
solve(model)
