# The pieces of a small, sound waterflood. Each faulty script misuses one of them.
using Jutul, JutulDarcy

darcy, bar, day = si_units(:darcy, :bar, :day)

box() = CartesianMesh((5, 5, 2), (250.0, 250.0, 10.0))
rock(mesh = box(); extra...) = reservoir_domain(mesh; permeability = 0.3darcy, porosity = 0.2, extra...)
corner_wells(domain) = [setup_vertical_well(domain, 1, 1, name = :INJ), setup_vertical_well(domain, 5, 5, name = :PROD)]
fluids() = ImmiscibleSystem((AqueousPhase(), LiquidPhase()), reference_densities = [1000.0, 900.0])
flood(domain = rock(); wells = corner_wells(domain), extra...) = setup_reservoir_model(domain, fluids(); wells, extra...)
start(model; extra...) = setup_reservoir_state(model; Pressure = 150bar, Saturations = [0.1, 0.9], extra...)
inject(rate = 50/day) = InjectorControl(TotalRateTarget(rate), [1.0, 0.0], density = 1000.0)
produce() = ProducerControl(BottomHolePressureTarget(120bar))
controls() = Dict{Symbol,Any}(:INJ => inject(), :PROD => produce())
steps = fill(50day, 4)

function solve(model; state0 = start(model), forces = setup_reservoir_forces(model, control = controls()), extra...)
    return simulate_reservoir(state0, model, steps; forces, info_level = -1, extra...)
end
