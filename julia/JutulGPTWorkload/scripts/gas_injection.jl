# Gas injection with the simulator's default fluid, its progress bar and its closing tables.
using Jutul, JutulDarcy

darcy, bar, day = si_units(:darcy, :bar, :day)

mesh = CartesianMesh((4, 4, 2), (400.0, 400.0, 20.0))
domain = reservoir_domain(mesh, permeability = fill(0.1*darcy, 32), porosity = fill(0.2, 32))
wells = [setup_well(domain, [(1, 1, 1)], name = :Injector), setup_vertical_well(domain, 4, 4, name = :Producer)]
system = ImmiscibleSystem((LiquidPhase(), VaporPhase()), reference_densities = [900.0, 90.0])
model = setup_reservoir_model(domain, system; wells)

steps = fill(30*day, 3)
rate = 0.1*sum(pore_volume(domain))/sum(steps)
control = Dict(
    :Injector => InjectorControl(TotalRateTarget(rate), [0.0, 1.0], density = 90.0),
    :Producer => ProducerControl(BottomHolePressureTarget(80*bar)),
)
state0 = setup_reservoir_state(model, Pressure = 100*bar, Saturations = [1.0, 0.0])
result = simulate_reservoir(state0, model, steps, forces = setup_reservoir_forces(model; control))
