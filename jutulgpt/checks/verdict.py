"""All the checks, the user's waivers, and the state that each check ends in."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from jutulgpt.checks import (
    aquifers,
    boundaries,
    controls,
    fluids,
    fracturing,
    in_place,
    material_balance,
    rock,
    schedule,
    solution,
    tracers,
    wells,
)
from jutulgpt.checks.wording import SPEC, Language, is_code, with_fix
from jutulgpt.engines.case import Case
from jutulgpt.engines.registry import written_kind
from jutulgpt.engines.result import Result
from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.findings import CheckStatus, Finding, errors

_WRITTEN: Language = written_kind().name
"""A case of unknown source is judged as one that a language model wrote."""


class Check(NamedTuple):
    """A function that yields findings, with the name that users know it by and the cases that it applies to."""

    name: str
    run: Callable[..., Iterator[Finding]]
    applies: Callable[[Case], bool] = lambda case: True


def _has_wells(case: Case) -> bool:
    return bool(case.wells)


def _injects(case: Case) -> bool:
    return any(control.kind == "injector" for _, control in wells.open_controls(case))


def _takes_in_fluid(case: Case) -> bool:
    return _injects(case) or case.has_open_boundary or case.has_sources


def _has(phase: str) -> Callable[[Case], bool]:
    return lambda case: case.phase(phase) is not None


def _knows_if_oil_moves(case: Case) -> bool:
    oil = case.phase("oil")
    return oil is not None and oil.is_mobile is not None and len(case.phases) > 1 and _has_wells(case)


RANGES = (
    Check("permeability_range", rock.permeability_range),
    Check("porosity_range", rock.porosity_range),
    Check("viscosity_range", fluids.viscosity_range),
    Check("density_range", fluids.density_range),
    Check("density_range", fluids.surface_densities),
    Check("compressibility_range", fluids.compressibility_range),
    Check("pressure_range", fluids.pressure_range),
    Check("temperature_range", fluids.temperature_range, lambda case: case.thermal or case.temperature is not None),
    Check("saturation_range", fluids.saturation_range),
    Check("duration_range", schedule.duration_range),
    Check("well_fits_cell", wells.well_fits_cell, _has_wells),
    Check("pressure_range", wells.well_pressures, _has_wells),
    Check("injector_density", wells.injector_density, _injects),
)
CONSEQUENCES = (
    Check("pressure_gradient", fluids.pressure_gradient),
    Check("inherited_fluid", fluids.oil_shrinks, _has("oil")),
    Check("no_oil", fluids.oil_can_move, _knows_if_oil_moves),
    Check("well_never_flows", wells.well_is_used, _has_wells),
    Check("rate_range", wells.rate_can_be_met, _has_wells),
    Check("runaway_pressure", material_balance.pressure_can_be_held, _injects),
    Check("well_never_flows", material_balance.pressure_control_can_flow, _has_wells),
    Check("seal_position", rock.seal_position, _has("gas")),
)
AFTER = (
    Check("results_reloaded", solution.solved_afresh),
    Check("mass_balance", solution.mass_balance),
    Check("tracer_balance", tracers.tracer_balance, lambda case: bool(case.tracers)),
    Check("volume_in_place", in_place.holds_stated_volume, lambda case: bool(in_place.stated_volumes(case))),
    Check("aquifer_backflow", aquifers.takes_only_mobile_water, aquifers.has_stated_aquifers),
    Check("oil_inflow", boundaries.oil_enters, _has("oil")),
    Check("front_at_boundary", boundaries.front_stays_inside, lambda case: case.has_open_boundary),
    Check("states_bounded", solution.states_bounded),
    Check("runaway_pressure", solution.pressure_contained),
    Check("fracture_pressure", fracturing.rock_holds, _takes_in_fluid),
    Check("fracture_limit", fracturing.limit_holds, fracturing.has_limit),
    Check("well_control", controls.controls_met, _has_wells),
)
UNWAIVABLE = frozenset({"schedule_incomplete", "no_simulation"})
"""`valid` always means that a solve reached its end."""


def _run(checks: Iterable[Check], language: Language, case: Case, *result: Result) -> Iterator[Finding]:
    for check in checks:
        if check.applies(case):
            for finding in check.run(case, *result):
                if finding.severity == "error" and _may_be_meant(finding.check, case, language):
                    finding = finding.model_copy(update={"severity": "warning"})
                yield with_fix(finding, language)


def _may_be_meant(check: str, case: Case, language: Language) -> bool:
    """Return whether what is otherwise an error can be intended in this kind of input."""
    if check == "seal_position":
        # Specs and decks count their layers from the top in so many words.
        return not is_code(language)
    if check == "fracture_pressure":
        # Benchmarks are set at any depth, and a depth that we chose says nothing of the user's site.
        depth = by_key(case.ledger).get("grid.top_depth")
        return language != SPEC or depth is None or depth.source != "user"
    return False


def before_solve(case: Case, waivers: Mapping[str, str], language: Language = _WRITTEN) -> list[Finding]:
    """Return the findings on a built case. What follows from a value is checked only once all are in range."""
    found = waive([*case.findings, *_run(RANGES, language, case)], waivers)
    return found if errors(found) else found + waive(_run(CONSEQUENCES, language, case), waivers)


def after_solve(case: Case, result: Result, waivers: Mapping[str, str], language: Language = _WRITTEN) -> list[Finding]:
    found = list(solution.schedule_completed(case, result))
    if result.times.size:
        found += _run(AFTER, language, case, result)
    return waive(found, waivers)


def waive(findings: Iterable[Finding], waivers: Mapping[str, str]) -> list[Finding]:
    """Return the findings without repeats, and as notes where the user has given a reason."""
    return [
        finding.model_copy(update={"severity": "note", "waived": waivers[finding.check]})
        if finding.check in waivers and finding.check not in UNWAIVABLE
        else finding
        for finding in dict.fromkeys(findings)
    ]


def made(name: str, whole: bool = True) -> CheckStatus:
    """Return a check's state before its findings are counted."""
    return CheckStatus(check=name, status="passed" if whole else "not_checked")


def checks_made(case: Case, result: Result | None, findings: list[Finding]) -> list[CheckStatus]:
    """Return each check that applies to the case, as passed where the run got far enough for it to be made."""
    first = {check.name for check in RANGES} | {finding.check for finding in case.findings}
    ranges_hold = not any(finding.check in first for finding in errors(findings))
    solved = result is not None and result.times.size > 0
    stages = ((RANGES, True), (CONSEQUENCES, ranges_hold), (AFTER, solved))
    states = [made(check.name, reached) for checks, reached in stages for check in checks if check.applies(case)]
    if any(control.observed for _, control in wells.open_controls(case)):
        states.append(made("history_missed", solved))
    return [*states, made("schedule_incomplete", result is not None)]


def statuses(checks: Iterable[CheckStatus], findings: Iterable[Finding]) -> list[CheckStatus]:
    """Return each check's state. An error fails it, and one that was waived or made only in part is not checked."""
    states = {state.check: state for state in checks}
    for finding in sorted(findings, key=lambda finding: finding.severity == "error"):
        if finding.severity == "error":
            states[finding.check] = CheckStatus(check=finding.check, status="failed")
        elif finding.not_checked or finding.waived:
            states[finding.check] = made(finding.check, whole=False)
    return list(states.values())
