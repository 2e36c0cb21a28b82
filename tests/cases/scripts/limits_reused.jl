include("parts/flood.jl")

model = flood()
limits = Dict{Symbol,Any}()
on_rate = setup_reservoir_forces(model; control = controls(), limits)
on_pressure = InjectorControl(BottomHolePressureTarget(250bar), [1.0, 0.0], density = 1000.0)
later = setup_reservoir_forces(model; control = merge(controls(), Dict(:INJ => on_pressure)), limits)
solve(model, forces = [on_rate, on_rate, later, later])
