include("parts/flood.jl")

model = flood()
curves = BrooksCoreyRelativePermeabilities(2, [2.0, 3.0])
solve(model)
