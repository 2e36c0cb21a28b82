include("parts/flood.jl")

domain = rock()
producer = setup_well(domain, [(i, 3, 1) for i in 3:6], dir = :x, name = :PROD)
solve(flood(domain, wells = [corner_wells(domain)[1], producer]))
