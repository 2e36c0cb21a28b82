include("parts/flood.jl")

domain = rock()
model = flood(domain)
parameters = setup_parameters(model)
domain[:porosity] = fill(0.3, 50)
solve(model; parameters)
