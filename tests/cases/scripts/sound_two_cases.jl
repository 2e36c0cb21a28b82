# Two simulations through a broadcast, on a mesh of two dimensions with one phase.
using Jutul, JutulDarcy

function drawdown(permeability)
    domain = reservoir_domain(CartesianMesh((7, 7), (700.0, 700.0)); permeability, porosity = 0.2)
    system = SinglePhaseSystem(AqueousPhase(), reference_density = 1000.0)
    model = setup_reservoir_model(domain, system, wells = [setup_well(domain, (4, 4), name = :PROD)], block_backend = false)
    forces = setup_reservoir_forces(model, control = Dict(:PROD => ProducerControl(BottomHolePressureTarget(1.5e7))))
    return JutulCase(model, fill(6*3600.0, 8), forces, state0 = setup_reservoir_state(model, Pressure = 2e7))
end

results = simulate_reservoir.(drawdown.([1e-14, 2e-14]), info_level = -1)
@assert results[2].states[end][:Pressure][1] < results[1].states[end][:Pressure][1]
