include("parts/flood.jl")

# Data that the script keeps on the domain for itself, a look beyond the edge, and a value set equal to its default.
domain = rock(facies = ones(50), thickness = fill(5.0, 50))
neighbours = filter(<=(50), [cell_index(box(), (i + 1, 2, 1)) for i in 1:5])
domain[:porosity][neighbours] .= 0.25
model = flood(domain)
parameters = setup_parameters(model)
parameters[:Reservoir][:PhaseViscosities][1, :] .= 1e-3
solve(model; parameters)
