include("parts/flood.jl")

solve(flood(rock(viscosity = 5e-3)))
