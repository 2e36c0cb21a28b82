include("parts/flood.jl")

model = flood()
_, config = setup_reservoir_simulator(model, start(model), info_level = -1)
solve(model; config, tol_cnv = 1e-5)
