"""Sound scripts are valid and quiet, and a faulty one's cause is named. The labels are model-labelled."""

import json
import re
from pathlib import Path

import pytest

from jutulgpt.checks.verdict import after_solve, before_solve
from jutulgpt.engines.protocol import Observer
from jutulgpt.ledger.findings import error, errors
from tests.engines.solving import attempt

FOLDER = Path(__file__).parents[3] / "cases" / "scripts"
CASES = [json.loads(line) for name in ("samples", "expected") for line in (FOLDER / f"{name}.jsonl").open()]
SEEN_ONLY_BY_SOLVING = ("stops_early.jl",)


def judged(engine, script):
    outcome = attempt(engine, FOLDER / script, Observer(admit=lambda case: not errors(before_solve(case, {}))))
    findings = [*outcome.findings, *([error("failure", outcome.failure.message)] if outcome.failure else [])]
    for simulation in outcome.simulations:
        findings += before_solve(simulation.case, {})
        findings += after_solve(simulation.case, simulation.result, {}) if simulation.result else []
    return outcome, [finding for finding in findings if finding.severity != "note"]


def assert_as_listed(case, findings):
    for severity in ("error", "warning"):
        assert sorted({finding.check for finding in findings if finding.severity == severity}) == case[f"{severity}s"]


@pytest.mark.parametrize("case", [case for case in CASES if not case["fault"]], ids=lambda case: case["script"])
def test_a_sound_script_is_valid_and_quiet(engine, case):
    outcome, findings = judged(engine, case["script"])
    assert_as_listed(case, findings)
    assert not errors(findings)
    assert len(findings) <= case.get("warnings_allowed", 0), findings
    assert outcome.simulations[0].result.times[-1] == pytest.approx(outcome.simulations[0].case.duration)


@pytest.mark.parametrize("case", [case for case in CASES if case["fault"]], ids=lambda case: case["script"])
def test_a_fault_is_named_before_the_solve(engine, case):
    outcome, findings = judged(engine, case["script"])
    assert_as_listed(case, findings)
    named = findings if case.get("may_be_meant") else errors(findings)
    assert any(re.search(case["names"], finding.message, re.I | re.S) for finding in named), findings
    if not case.get("may_be_meant") and case["script"] not in SEEN_ONLY_BY_SOLVING:
        assert all(simulation.result is None for simulation in outcome.simulations)


@pytest.mark.parametrize(
    ("code", "check"),
    [
        (
            "model = flood(); forces = setup_reservoir_forces(model, control = controls())\n"
            "simulate_reservoir(start(model), model, steps)",
            "forces_not_passed",
        ),
        ("domain = rock(); FlowBoundaryCondition(domain, 1, 150bar); solve(flood(domain))", "left_out"),
        ("domain = rock(); setup_well(domain, 7, name = :SPARE); solve(flood(domain))", "left_out"),
        ("domain = rock(); model = flood(domain); domain[:permeability] .*= 2; solve(model)", "lost_edit"),
        ("model = flood(); rock(porosity = 0.3); solve(model)", "left_out"),
        ("model = flood(); solve(model, state0 = start(model, Saturations = [10.0, 90.0]))", "clamped_value"),
        ("solve(flood(), max_timestep = 10.0)", "step_range"),
        (
            "solve(replace_variables!(flood(), PhaseMassDensities = ConstantCompressibilityDensities(2, 150.0)))",
            "pressure_range",
        ),
        (
            "model = flood(); state0 = start(model); state0[:Pressure] = fill(2e7, 50); solve(model; state0)",
            "ignored_initial_value",
        ),
        ("solve(flood(rock(net_to_gross = 0.5)))", "well_net_to_gross"),
        ("solve(flood(rock(net_to_gross = 0.5)))", "ignored_net_to_gross"),
        (
            "domain = rock(); along = setup_well(domain, [(i, 3, 1) for i in 2:5], name = :PROD)\n"
            "solve(flood(domain, wells = [corner_wells(domain)[1], along]))",
            "well_direction",
        ),
        (
            "model = flood(); oil = InjectorControl(SurfaceOilRateTarget(1e-3), [0.0, 1.0], density = 900.0)\n"
            "solve(model, forces = setup_reservoir_forces(model, control = merge(controls(), Dict(:INJ => oil))))",
            "booked_phase",
        ),
        (
            "model = flood(); forces = setup_reservoir_forces(model, control = controls())\n"
            "criterion = Jutul.EndTimeTerminationCriterion(60day)\n"
            "case = JutulCase(model, steps, forces, state0 = start(model), termination_criterion = criterion)\n"
            "simulate_reservoir(case)",
            "ignored_keyword",
        ),
    ],
)
def test_what_only_the_trace_shows_is_found(run, code, check):
    outcome = run(code, solve=check == "left_out")
    assert outcome.failure is None, outcome.failure.message
    findings = [*outcome.simulations[0].case.findings, *outcome.findings]
    assert check in [finding.check for finding in findings if finding.severity != "note"]


@pytest.mark.parametrize(("rate", "severity"), [("10/day", "note"), ("1e5/day", "error")])
def test_a_source_of_the_default_type_is_judged_by_its_size(run, rate, severity):
    source = f"SourceTerm(13, {rate}, fractional_flow = [1.0, 0.0])"
    forces = f"setup_reservoir_forces(model, control = controls(), sources = {source})"
    (finding,) = run(f"model = flood(); solve(model, forces = {forces})", solve=False).simulations[0].case.findings
    assert (finding.check, finding.severity) == ("source_type", severity)


def test_what_a_later_turn_of_a_loop_uses_is_not_left_out(run):
    outcome = run(
        "model = flood(); bc = FlowBoundaryCondition(13, 150bar)\n"
        "for bc in (nothing, bc)\n"
        "    solve(model, forces = setup_reservoir_forces(model; control = controls(), bc))\n"
        "end"
    )
    assert [outcome.findings, *(simulation.case.findings for simulation in outcome.simulations)] == [[], [], []]


def test_parameters_that_a_later_solve_gets_are_not_lost(run):
    outcome = run(
        "model, thick = flood(extra_out = true)\nthick[:Reservoir][:PhaseViscosities] .*= 3\n"
        "solve(model)\nsolve(model, parameters = thick)"
    )
    assert [simulation.case.findings for simulation in outcome.simulations] == [[], []]
    assert [simulation.case.phases[0].viscosity[0] for simulation in outcome.simulations] == [1e-3, 3e-3]


@pytest.mark.jutuldarcy
@pytest.mark.parametrize(
    ("edit", "is_wrong"),
    [
        ("domain = rock(UnstructuredMesh(box()), net_to_gross = 0.5)", False),
        ("domain[:transmissibility_override, Faces()] = JutulDarcy.reservoir_transmissibility(net)", False),
        ("domain[:transmissibilities, Faces()] = JutulDarcy.reservoir_transmissibility(domain)", True),
        ("domain[:transmissibility_multiplier, Faces()] = fill(0.1, number_of_faces(domain))", True),
        ("domain[:net_to_gross][2:end] .= 1", True),
        ("domain[:net_to_gross] .= 1", False),
    ],
)
def test_net_to_gross_is_judged_by_the_transmissibilities_that_were_built(run, edit, is_wrong):
    code = "domain = rock(net_to_gross = 0.5); net = rock(permeability = [0.15, 0.15, 0.3]*darcy)"
    case = run(f"{code}\n{edit}\nsolve(flood(domain))", solve=False).simulations[0].case
    assert ("ignored_net_to_gross" in {finding.check for finding in errors(case.findings)}) == is_wrong
    assert ("rock.net_to_gross" in case.changeable) == ("UnstructuredMesh" in edit)


def test_the_built_case_says_which_phases_can_move(run):
    case = run("solve(flood())").simulations[0].case
    assert [phase.is_mobile for phase in case.phases] == [True, True]
