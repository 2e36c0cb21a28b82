include("parts/flood.jl")

model = flood()
solve(model, state0 = start(model, Temperature = 350.0))
