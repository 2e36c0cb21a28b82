# A column in one dimension, fed by a source and drained through a boundary, solved by Jutul's own `simulate`.
using Jutul, JutulDarcy

bar, day = si_units(:bar, :day)
cells = 30
domain = reservoir_domain(CartesianMesh((cells,), (60.0,)), permeability = 1e-12, porosity = 0.3)
system = ImmiscibleSystem((AqueousPhase(), LiquidPhase()), reference_densities = [1000.0, 1000.0])
model = SimulationModel(domain, system)
model.secondary_variables[:RelativePermeabilities] = BrooksCoreyRelativePermeabilities(system, 2.0)
source = SourceTerm(1, 0.1/day, fractional_flow = [1.0, 0.0], type = JutulDarcy.StandardVolumeSource)
forces = setup_forces(model, sources = [source], bc = [FlowBoundaryCondition(domain, cells, 100bar)])
parameters = setup_parameters(model, PhaseViscosities = [1e-3, 4e-3])
state0 = setup_state(model, Pressure = 100bar, Saturations = [0.0, 1.0])
states, reports = simulate(state0, model, fill(10day, 12); forces, parameters, info_level = -1)
@assert states[end][:Saturations][1, 1] > 0.5
