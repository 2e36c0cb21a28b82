"""All the checks, the user's waivers and the verdict that follows."""

from collections.abc import Iterable, Mapping

from jutulgpt.checks import controls, fluids, rock, schedule, solution, storage, wells
from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, errors

RANGES = (
    rock.permeability_range,
    rock.porosity_range,
    fluids.viscosity_range,
    fluids.density_range,
    fluids.compressibility_range,
    fluids.pressure_range,
    fluids.temperature_range,
    fluids.saturation_range,
    schedule.duration_range,
    wells.well_fits_cell,
    wells.well_pressures,
    wells.injector_density,
)
CONSEQUENCES = (
    fluids.pressure_gradient,
    fluids.oil_shrinks,
    wells.well_is_used,
    wells.rate_can_be_met,
    storage.pressure_can_be_held,
    storage.pressure_control_can_flow,
)
AFTER = (
    solution.solved_afresh,
    solution.mass_balance,
    solution.oil_enters,
    solution.states_bounded,
    solution.pressure_contained,
    controls.controls_met,
)
UNWAIVABLE = frozenset({"schedule_incomplete"})
"""`valid` always means that the run reached its end."""


def before_solve(case: Case, waivers: Mapping[str, str], *, scripted: bool = True) -> list[Finding]:
    """What follows from a value out of range would only bury the cause, so it is checked once the ranges hold."""
    found = waive([*case.findings, *(finding for check in RANGES for finding in check(case))], waivers)
    if not errors(found):
        found += waive((finding for check in CONSEQUENCES for finding in check(case)), waivers)
        # Specs and decks count their layers from the top in so many words, so there a low seal may be meant.
        severity = {"severity": "error" if scripted else "warning"}
        found += waive((finding.model_copy(update=severity) for finding in rock.seal_position(case)), waivers)
    return found


def after_solve(case: Case, result: Result, waivers: Mapping[str, str]) -> list[Finding]:
    found = list(solution.schedule_completed(case, result))
    if result.times.size:
        found += [finding for check in AFTER for finding in check(case, result)]
    return waive(found, waivers)


def waive(findings: Iterable[Finding], waivers: Mapping[str, str]) -> list[Finding]:
    """The findings without repeats, and as notes where the user has given a reason."""
    return [
        finding.model_copy(update={"severity": "note", "waived": waivers[finding.check]})
        if finding.check in waivers and finding.check not in UNWAIVABLE
        else finding
        for finding in dict.fromkeys(findings)
    ]
