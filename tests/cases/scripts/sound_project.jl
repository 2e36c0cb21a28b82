# In functions, with an include, a data file, aliases, splats, a pipe and a main guard.
using Jutul
import JutulDarcy
using JutulDarcy: setup_vertical_well as drill, simulate_reservoir as solve
include("parts/rock.jl")

const day, bar = si_units(:day, :bar)

function build(; oil_viscosity = 3e-3)
    domain = CartesianMesh((6, 6, 3), (300.0, 300.0, 18.0), origin = [0.0, 0.0, 1500.0]) |> layered_rock
    wells = [drill(domain, i, i; name) for (i, name) in ((1, :INJ), (6, :PROD))]
    surface = [1010.0, 820.0]
    system = JD.ImmiscibleSystem((JD.AqueousPhase(), JD.LiquidPhase()); reference_densities = surface)
    model = JD.setup_reservoir_model(domain, system; wells)
    variables = Dict(
        :PhaseMassDensities => JD.ConstantCompressibilityDensities(system, 150bar, surface, [4e-10, 1e-9]),
        :RelativePermeabilities => JD.BrooksCoreyRelativePermeabilities(system, [2.0, 3.0], [0.15, 0.2]),
    )
    replace_variables!(model; variables...)
    parameters = setup_parameters(model)
    viscosity = parameters[:Reservoir][:PhaseViscosities]
    @views viscosity[2, :] .= oil_viscosity
    control = Dict(
        :INJ => JD.InjectorControl(JD.TotalRateTarget(120/day), [1.0, 0.0];
            density = first(surface)),
        :PROD => JD.ProducerControl(JD.BottomHolePressureTarget(140bar)),
    )
    forces = JD.setup_reservoir_forces(model; control, limits = Dict{Symbol,Any}(:INJ => (bhp = 400bar,)))
    state0 = JD.setup_reservoir_state(model, Pressure = 150bar, Saturations = [0.15, 0.85])
    return JutulCase(model, fill(90day, 6), forces; state0, parameters)
end

if abspath(PROGRAM_FILE) == @__FILE__
    @time wells, states = solve(build(), info_level = -1)
    @assert length(states) == 6 && wells[:PROD][:orat][end] < 0
end
