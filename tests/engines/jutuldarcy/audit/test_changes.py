"""A change to the captured case gives what the same change in the script gives."""

import pytest

from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import by_key

LIMITED = """model = flood()
limits = Dict{Symbol,Any}(:INJ => (bhp = 125bar,))
solve(model, forces = setup_reservoir_forces(model; control = controls(), limits))"""
THICK = """model, parameters = flood(extra_out = true)
parameters[:Reservoir][:PhaseViscosities] .= [2e-3, 6e-3]
solve(model; parameters)"""
CURVED = "BrooksCoreyRelativePermeabilities(2, [1.0, 2.0], [0.05, 0.2])"


def outcome(attempt):
    assert attempt.failure is None, attempt.failure.message
    (simulation,) = attempt.simulations
    assert simulation.case.findings == []
    well = simulation.result.wells["PROD"]
    return [well.rates["oil"] @ simulation.result.steps, simulation.result.mean_pressure[-1]]


@pytest.mark.parametrize(
    ("changes", "script"),
    [
        (
            {"rock.permeability": Scale(0.5), "rock.kv_kh": 0.1, "rock.porosity": [0.1, 0.3]},
            "solve(flood(rock(permeability = [0.15, 0.15, 0.015]*darcy, porosity = repeat([0.1, 0.3], inner = 25))))",
        ),
        ({"fluid.water.viscosity": Scale(2), "fluid.oil.viscosity": 6e-3}, THICK),
        (
            {"curves.oil.exponent": 2, "curves.water.residual": 0.05, "curves.oil.residual": 0.2},
            f"solve(replace_variables!(flood(), RelativePermeabilities = {CURVED}))",
        ),
        (
            {"initial.pressure": 170e5, "initial.water_saturation": 0.3},
            "model = flood(); solve(model, state0 = start(model, Pressure = 170bar, Saturations = [0.3, 0.7]))",
        ),
        ({"wells.INJ.rate": Scale(2)}, "inject() = inject(100/day); solve(flood())"),
        ({"wells.INJ.bhp_limit": 125e5}, LIMITED),
        (
            {"schedule.report_steps": Scale(2), "schedule.duration": 400 * 86400, "solver.max_step": 20 * 86400},
            "steps = fill(50day, 8); solve(flood(), max_timestep = 20day, max_dt = 20day)",
        ),
        (
            {"rock.compressibility": 2e-9},
            "solve(JutulDarcy.set_rock_compressibility!(flood(), compressibility = 2e-9, reference_pressure = 150bar))",
        ),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_a_change_is_the_same_as_editing_the_script(run, changes, script):
    changed = outcome(run("solve(flood())", changes=changes))
    assert changed == pytest.approx(outcome(run(script)), rel=1e-5)
    assert changed != pytest.approx(outcome(run("solve(flood())")), rel=1e-3)


def test_a_change_keeps_the_scripts_own_multiplier_and_objects(run):
    code = """model, parameters = flood(extra_out = true)
        parameters[:Reservoir][:FluidVolume][1] *= 100
        solve(model; parameters)
        @assert all(==(0.2), reservoir_domain(model)[:porosity])"""
    attempt = run(code, changes={"rock.porosity": 0.1})
    assert attempt.failure is None
    assert attempt.simulations[0].case.pore_volume[:2] == pytest.approx([125_000, 1250])


def test_closed_sides_can_be_opened(run):
    (simulation,) = run("solve(flood())", changes={"boundaries.sides": "open"}).simulations
    assert by_key(simulation.case.ledger)["boundaries.sides"].value == "open"
    assert simulation.result.balances["oil"].inflow > 0


def test_added_capillary_pressure_draws_water_into_dry_rock(run):
    code = """model = flood()
        wet = [cell_ijk(box(), cell)[1] == 1 ? 0.9 : 0.1 for cell in 1:50]
        solve(model, state0 = start(model, Saturations = [wet'; 1 .- wet']), forces = setup_reservoir_forces(model))"""
    (simulation,) = run(code, changes={"curves.entry_pressure": 1e5}).simulations
    assert simulation.result.fields["water_saturation"][-1, 1] > 0.2


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"rock.porosty": 0.3}, "rock.porosity"),
        ({"grid.cells": [9, 9, 9]}, "only the script itself"),
        ({"rock.compressibility": Scale(2)}, "a value and not a factor"),
        ({"rock.porosity": [0.1, 0.2, 0.3]}, "each of 2 layers"),
        ({"wells.INJ.rate": "fast"}, "one number"),
        ({"solver.max_cuts": 2.5}, "whole number"),
    ],
)
def test_a_change_that_cannot_be_made_is_refused_before_the_solve(run, changes, words):
    (simulation,) = run("solve(flood())", changes=changes).simulations
    (finding,) = simulation.case.findings
    assert (finding.check, finding.severity, simulation.result) == ("change_refused", "error", None)
    assert words in finding.message


@pytest.mark.jutuldarcy
@pytest.mark.parametrize(
    "statement",
    [
        "domain[:transmissibility_override, Faces()] = JutulDarcy.reservoir_transmissibility(domain)",
        "wells[2] = setup_vertical_well(domain, 5, 5, name = :PROD, WI = [1e-12, 1e-12])",
    ],
)
def test_a_permeability_that_stated_numbers_would_not_follow_is_refused(run, statement):
    code = f"domain = rock(); wells = corner_wells(domain)\n{statement}\nsolve(flood(domain; wells))"
    attempt = run(code, changes={"rock.permeability": Scale(2)}, solve=False)
    findings = [*attempt.findings, *(finding for one in attempt.simulations for finding in one.case.findings)]
    assert any(finding.check == "change_refused" and "outright" in finding.message for finding in findings)
