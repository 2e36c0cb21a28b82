include("parts/flood.jl")

domain = rock()
solve(flood(domain, wells = [setup_vertical_well(domain, 5, 6, name = :PROD)]))
