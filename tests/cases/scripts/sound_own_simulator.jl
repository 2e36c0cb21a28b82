# Multisegment wells, a simulator and settings of the script's own, and a hook of its own.
using Jutul, JutulDarcy

darcy, bar, day = si_units(:darcy, :bar, :day)
mesh = UnstructuredMesh(CartesianMesh((6, 4, 3), (600.0, 400.0, 30.0)))
for (i, point) in enumerate(mesh.node_points)
    mesh.node_points[i] = point + [0.0, 0.0, 1000.0 + 0.2*point[1]]
end
domain = reservoir_domain(mesh, permeability = 0.3darcy, porosity = 0.2)
injector = setup_vertical_well(domain, 6, 2, name = :INJ, simple_well = false)
producer = setup_well(domain, [(1, j, 1) for j in 1:4], name = :PROD, dir = :y, simple_well = false)
system = ImmiscibleSystem((AqueousPhase(), LiquidPhase()), reference_densities = [1000.0, 800.0])
model = setup_reservoir_model(domain, system, wells = [injector, producer])
replace_variables!(model, PhaseMassDensities = ConstantCompressibilityDensities(system, 100bar, [1000.0, 800.0], 5e-10))
JutulDarcy.set_rock_compressibility!(model, compressibility = 3e-10)
state0 = setup_reservoir_state(model, Pressure = 7850.0 .* domain[:cell_centroids][3, :] .+ 20bar, Saturations = [0.1, 0.9])
control = Dict(
    :INJ => InjectorControl(TotalRateTarget(400/day), [1.0, 0.0], density = 1000.0),
    :PROD => ProducerControl(SurfaceLiquidRateTarget(-400/day)),
)
forces = setup_reservoir_forces(model; control, limits = Dict{Symbol,Any}(:PROD => (bhp = 40bar,)))
case = JutulCase(model, fill(60day, 5), forces; state0)

simulator, config = setup_reservoir_simulator(case, info_level = -1, tol_cnv = 1e-4)
seen = Ref(0)
config[:post_ministep_hook] = (done, report, _...) -> (seen[] += 1; (done, report))
config[:max_nonlinear_iterations] = 20
result = simulate!(simulator, case.dt; forces, config)
@assert length(result.states) == 5 && seen[] >= 5
