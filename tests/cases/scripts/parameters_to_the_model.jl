include("parts/flood.jl")

solve(flood(parameters = Dict(:Reservoir => Dict(:PhaseViscosities => [1e-3, 8e-3]))))
