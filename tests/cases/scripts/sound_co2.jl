# CO2 under a nanodarcy seal, with hysteresis, an open side and a period without injection.
using Jutul, JutulDarcy

darcy, bar, year = si_units(:darcy, :bar, :year)
mesh = CartesianMesh((10, 1, 5), (1000.0, 200.0, 50.0), origin = [0.0, 0.0, 1200.0])
permeability = [cell_ijk(mesh, c)[3] == 1 ? 1e-9darcy : 0.2darcy for c in 1:number_of_cells(mesh)]
domain = reservoir_domain(mesh; permeability, porosity = 0.2, temperature = convert_to_si(50.0, :Celsius))
model = setup_reservoir_model(domain, :co2brine, wells = setup_well(domain, (3, 1, 5), name = :INJ))
s = range(0, 1, 21)
drainage, imbibition = (PhaseRelativePermeability(s, JutulDarcy.brooks_corey_relperm.(s; n = 2, residual), label = :g) for residual in (0.05, 0.25))
curves = JutulDarcy.ReservoirRelativePermeabilities(
    g = (drainage, imbibition), og = PhaseRelativePermeability(s, s.^2, label = :og), hysteresis_g = JutulDarcy.KilloughHysteresis(),
)
replace_variables!(model, RelativePermeabilities = curves)
JutulDarcy.add_relperm_parameters!(model)
pressure = 9.80665*995.0 .* domain[:cell_centroids][3, :] .+ 1bar
edge = [cell_index(mesh, (10, 1, k)) for k in 2:5]
bc = flow_boundary_condition(edge, domain, pressure[edge], fractional_flow = [1.0, 0.0])
control = Dict(:INJ => InjectorControl(TotalRateTarget(0.5/1.868), [0.0, 1.0], density = 1.868, phases = ((2, 1.0),)))
forces = [fill(setup_reservoir_forces(model; control, bc), 2); fill(setup_reservoir_forces(model; bc), 3)]
state0 = setup_reservoir_state(model, Pressure = pressure, OverallMoleFractions = [1.0, 0.0])
simulate_reservoir(state0, model, [1, 1, 2, 5, 10] .* year; forces, info_level = -1)
