include("parts/flood.jl")

model = flood()
set_secondary_variables!(model[:Reservoir], RelativePermeability = BrooksCoreyRelativePermeabilities(2, 2.0))
solve(model)
