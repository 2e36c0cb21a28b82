using Jutul, JutulDarcy
using JutulDarcy.MultiComponentFlash

darcy, bar, day = si_units(:darcy, :bar, :day)
mixture = MultiComponentMixture(["Methane", "n-Decane"])
system = MultiPhaseCompositionalSystemLV(GenericCubicEOS(mixture), (LiquidPhase(), VaporPhase()), reference_densities = [730.0, 0.68])
domain = reservoir_domain(CartesianMesh((8, 1, 1), (400.0, 50.0, 10.0)), permeability = 0.1darcy, porosity = 0.2, temperature = 360.0)
wells = [setup_well(domain, 1, name = :INJ), setup_well(domain, 8, name = :PROD)]
model = setup_reservoir_model(domain, system; wells)
control = Dict(
    :INJ => InjectorControl(TotalRateTarget(3000/day), [1.0, 0.0], density = 0.68, phases = ((2, 1.0),)),
    :PROD => ProducerControl(BottomHolePressureTarget(90bar)),
)
state0 = setup_reservoir_state(model, Pressure = 100bar, OverallMoleFractions = [0.2, 0.8])
simulate_reservoir(state0, model, fill(30day, 6), forces = setup_reservoir_forces(model; control), info_level = -1)
