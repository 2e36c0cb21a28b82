include("parts/flood.jl")

solve(flood(reservoir_domain(box(); permeability = 0.3darcy, (:phi => 0.3,)...)))
