import numpy as np
import pytest

from jutulgpt.ledger.comparison import compare
from jutulgpt.ledger.entries import by_key
from tests.engines.solving import attempt, solved

DEFAULTS = """
domain = reservoir_domain(CartesianMesh((3, 3, 2), {size}){rock})
wells = [setup_vertical_well(domain, 1, 1, name = :INJ{well}), setup_vertical_well(domain, 3, {j}, name = :PROD)]
model = setup_reservoir_model(domain, ImmiscibleSystem((AqueousPhase(), LiquidPhase()){system}); wells)
parameters, state0, limits, extra = setup_parameters(model), start(model), Dict{{Symbol,Any}}(), (;)
control = Dict{{Symbol,Any}}(:INJ => InjectorControl(TotalRateTarget(1e-4), [1.0, 0.0]{injector}), :PROD => produce())
{edit}
forces = setup_reservoir_forces(model; control, limits, extra...)
simulate_reservoir(state0, model, steps; forces, parameters)
"""
PLAIN = {"size": "(90.0, 90.0, 6.0)", "rock": "", "well": "", "j": 3, "system": "", "injector": "", "edit": ""}
DENSITIES = "replace_variables!(model, PhaseMassDensities = ConstantCompressibilityDensities(2, {}))"
CURVES = "replace_variables!(model, RelativePermeabilities = BrooksCoreyRelativePermeabilities(2, {}))"
PHYSICAL_INPUTS = [
    {"size": "([20.0, 30.0, 40.0], 90.0, 6.0)"},
    {"rock": ", porosity = 0.11"},
    {"rock": ", permeability = [0.1, 0.2, 0.1]*darcy"},
    {"rock": ", net_to_gross = 0.9"},
    {"rock": ", transmissibility_multiplier = [0.5; ones(32)]"},
    {"well": ", radius = 0.11"},
    {"well": ", skin = 1.0"},
    {"well": ", reference_depth = -10.0"},
    {"well": ", Kh = 1e-12"},
    {"well": ", toe = 1"},
    {"j": 2},
    {"system": ", reference_densities = [1.0, 2.0]"},
    {"injector": ", density = 2.0"},
    {"injector": ", factor = 0.5"},
    *({"edit": DENSITIES.format(given)} for given in ("2e5", "101325.0, [1000.0, 999.0]", "101325.0, 1000.0, 2e-10")),
    *({"edit": CURVES.format(given)} for given in ("[1.0, 2.0]", "1.0, [0.0, 0.1]", "1.0, 0.0, [0.9, 1.0]")),
    *(
        {"edit": f"parameters[:{part}][:{name}][end] += 1e-9"}
        for part, names in {
            "Reservoir": "Transmissibilities TwoPointGravityDifference FluidVolume PhaseViscosities ConnateWater",
            "PROD": "WellIndices PerforationGravityDifference FluidVolume",
        }.items()
        for name in names.split()
    ),
    {"edit": "state0[:Reservoir][:Pressure][7] += 1"},
    {"edit": "state0[:Reservoir][:Saturations][:, 7] .= 0.5"},
    {"edit": "control[:PROD] = ProducerControl(BottomHolePressureTarget(121bar))"},
    {"edit": "limits[:PROD] = (orat = -1.0,)"},
    {"edit": "extra = (bc = FlowBoundaryCondition(5, 150bar),)"},
    {"edit": "extra = (sources = SourceTerm(5, 1e-9, fractional_flow = [1.0, 0.0]),)"},
    {"edit": "extra = (PROD = (mask = PerforationMask([1.0, 0.0]),),)"},
    {"edit": "steps[1:2] .+= [day, -day]"},
    {"edit": "JutulDarcy.set_rock_compressibility!(model); parameters = setup_parameters(model)"},
]
USERS = {
    "grid.top_depth": "sound_project.jl:10",
    "rock.porosity": "parts/rock.jl:10",
    "fluid.oil.density": "sound_project.jl:16",
    "curves.oil.exponent": "sound_project.jl:17",
    "fluid.oil.viscosity": "sound_project.jl:22",
    "wells.INJ.rate": "sound_project.jl:24",
    "wells.INJ.density": "sound_project.jl:25",
    "wells.INJ.bhp_limit": "sound_project.jl:28",
    "initial.pressure": "sound_project.jl:29",
}
OWN_CURVES = """
struct {name} <: JutulDarcy.AbstractRelativePermeabilities
    power::Float64
end
@jutul_secondary function update_curves!(kr, curves::{name}, model, Saturations, cells)
    foreach(cell -> kr[:, cell] .= Saturations[:, cell] .^ curves.power, cells)
end
solve(replace_variables!(flood(), RelativePermeabilities = {name}(2.5)))
"""


def built(outcome):
    assert outcome.failure is None, outcome.failure.message
    return outcome.simulations[0].case


def test_the_fully_specified_task_leads_with_its_inherited_fluid(engine, scripts):
    (simulation,) = attempt(engine, scripts / "fully_specified.jl").simulations
    assert simulation.result.fields["pressure"][-1].mean() == pytest.approx(203.7e5, rel=1e-3)
    assert [(entry.key, entry.value, entry.source) for entry in simulation.case.ledger[:5]] == [
        ("fluid.oil.density", 1000.0, "inherited"),
        ("fluid.gas.density", 1000.0, "inherited"),
        ("fluid.oil.viscosity", 1e-3, "inherited"),
        ("fluid.gas.viscosity", 1e-3, "inherited"),
        ("curves.relative_permeability", "BrooksCoreyRelativePermeabilities", "inherited"),
    ]
    assert simulation.result.wells["INJ"].rates["gas"].min() > 0


def test_each_value_is_credited_to_its_own_line(engine, scripts):
    ledger = by_key(solved(engine, scripts / "sound_project.jl").case.ledger)
    assert {key: ledger[key].evidence for key in ledger if key in USERS} == USERS
    assert {ledger[key].source for key in USERS} == {"user"}
    for key in ("fluid.water.viscosity", "curves.oil.endpoint", "wells.PROD.radius", "wells.PROD.rate_limit"):
        assert ledger[key].source == "inherited"
    assert ledger["rock.permeability"].value == pytest.approx(np.array([300, 80, 150]) * 9.869233e-16, rel=1e-6, abs=0)
    assert ledger["rock.kv_kh"].value == pytest.approx(0.1)
    assert (ledger["rock.thermal.density"].role, ledger["solver.max_cuts"].role) == ("unused", "numerical")


def test_a_value_that_is_set_equal_to_its_default_is_the_users(run):
    code = """model = flood(reservoir_domain(box(), porosity = 0.1))
        replace_variables!(model, RelativePermeabilities = BrooksCoreyRelativePermeabilities(2, 1.0))
        parameters = setup_parameters(model)
        parameters[:Reservoir][:PhaseViscosities][1, :] .= 1e-3
        solve(model; parameters, max_timestep_cuts = 25)"""
    ledger = by_key(built(run(code, solve=False)).ledger)
    stated = ("rock.porosity", "curves.oil.exponent", "fluid.water.viscosity", "solver.max_cuts")
    left = ("rock.permeability", "curves.oil.residual", "fluid.oil.viscosity", "solver.max_iterations")
    assert [ledger[key].source for key in stated + left] == ["user"] * 4 + ["inherited"] * 4


@pytest.mark.jutuldarcy
def test_the_ledger_follows_a_default_that_changes_and_the_next_run_does_not(run):
    changed = run("Jutul.default_value(model, ::JutulDarcy.PhaseViscosities) = 7e-3\nsolve(flood())", solve=False)
    entry = by_key(built(changed).ledger)["fluid.oil.viscosity"]
    assert (entry.value, entry.source) == (7e-3, "inherited")
    assert [(finding.check, finding.line) for finding in changed.findings] == [("redefined_method", 2)]
    assert by_key(built(run("solve(flood())", solve=False)).ledger)["fluid.oil.viscosity"].value == 1e-3


def test_every_physical_input_changes_the_ledger_and_nothing_else_does(run):
    def ledger(change):
        return built(run(DEFAULTS.format(**PLAIN | change), solve=False)).ledger

    plain = ledger({})
    assert compare(plain, ledger({}), tolerance=0) == []
    assert [change for change in PHYSICAL_INPUTS if not compare(plain, ledger(change), tolerance=0)] == []


def test_an_unknown_type_is_described_by_reflection(run):
    ledger = by_key(built(run(OWN_CURVES.format(name="PowerLaw"), solve=False)).ledger)
    assert ledger["curves.relative_permeability"].value == "PowerLaw"
    assert (ledger["curves.tables.power"].value, ledger["curves.tables.power"].source) == (2.5, "user")


def test_a_known_type_with_other_fields_is_a_finding(run):
    """As it would be in a version of the simulator that renamed them."""
    case = built(run(OWN_CURVES.format(name="BrooksCoreyRelativePermeabilities"), solve=False))
    (finding,) = case.findings
    assert (finding.check, finding.severity) == ("audit_unreadable", "error")
    assert "has no `exponents`" in finding.message
    assert "rock.porosity" in by_key(case.ledger)


@pytest.mark.jutuldarcy
def test_an_unseeded_script_draws_the_same_each_time(run):
    first, second = (built(run("solve(flood(rock(porosity = 0.1 .+ 0.1rand(50))))", solve=False)) for _ in range(2))
    assert np.array_equal(first.porosity, second.porosity)
    assert by_key(first.ledger)["script.random_seed"].source == "assumed"
