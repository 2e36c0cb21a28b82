# A waterflood as people write one by hand, with the fluid's properties replaced.
using Jutul, JutulDarcy

darcy, bar, day = si_units(:darcy, :bar, :day)

mesh = CartesianMesh((4, 4, 2), (400.0, 400.0, 20.0))
domain = reservoir_domain(mesh, permeability = 0.1*darcy, porosity = 0.2)
injector = setup_vertical_well(domain, 1, 1, name = :INJ)
producer = setup_vertical_well(domain, 4, 4, name = :PROD)

system = ImmiscibleSystem((AqueousPhase(), LiquidPhase()), reference_densities = [1000.0, 800.0])
model = setup_reservoir_model(domain, system, wells = [injector, producer])
densities = ConstantCompressibilityDensities(
    p_ref = 100*bar, density_ref = [1000.0, 800.0], compressibility = [1e-5, 1e-4]./bar)
replace_variables!(model, PhaseMassDensities = densities)
curves = BrooksCoreyRelativePermeabilities(system, [2.0, 3.0], [0.1, 0.1], [1.0, 1.0])
replace_variables!(model, RelativePermeabilities = curves)
parameters = setup_parameters(model)
parameters[:Reservoir][:PhaseViscosities][2, :] .= 3e-3

state0 = setup_reservoir_state(model, Pressure = 100*bar, Saturations = [0.1, 0.9])
controls = Dict(
    :INJ => InjectorControl(TotalRateTarget(100/day), [1.0, 0.0], density = 1000.0),
    :PROD => ProducerControl(BottomHolePressureTarget(80*bar)),
)
forces = setup_reservoir_forces(model, control = controls)
steps = fill(30*day, 3)
result = simulate_reservoir(state0, model, steps, parameters = parameters, forces = forces, info_level = -1)

wells, states, times = result
sum(wells[:PROD][:orat] .* steps)
