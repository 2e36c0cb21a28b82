include("parts/flood.jl")

# Each period has its own dictionaries, and the injector reaches the limit that it is given.
model = flood()
periods = map((50/day, 5000/day)) do rate
    control = merge(controls(), Dict(:INJ => inject(rate)))
    setup_reservoir_forces(model; control, limits = Dict{Symbol,Any}(:INJ => (bhp = 200bar,)))
end
solve(model, forces = [periods[1], periods[1], periods[2], periods[2]])
