include("parts/flood.jl")

domain = rock()
producer = setup_well(domain, cell_index(box(), (0, 5, 1)), name = :PROD)
solve(flood(domain, wells = [corner_wells(domain)[1], producer]))
