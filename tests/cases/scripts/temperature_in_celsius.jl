include("parts/flood.jl")

domain = rock()
model = setup_reservoir_model(domain, :geothermal, wells = corner_wells(domain))
control = merge(controls(), Dict(:INJ => InjectorControl(TotalRateTarget(50/day), [1.0], density = 998.2)))
state0 = setup_reservoir_state(model, Pressure = 150bar, Temperature = 85.0)
solve(model; state0, forces = setup_reservoir_forces(model; control))
