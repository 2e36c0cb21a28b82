"""The check that a rate which was set on a deck is of the phase that its unit names."""

from collections.abc import Iterable, Iterator

from jutulgpt.checks.edited_schedule import flowing_numbers
from jutulgpt.checks.edits import CHECK
from jutulgpt.engines.case import SURFACE_RATES, Case, Control
from jutulgpt.engines.result import Result
from jutulgpt.engines.schedule_edits import ScheduleEdits
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding, error
from jutulgpt.ledger.keys import Key

_PHASES_OF_UNITS = {
    "scf": {"gas"},
    "bopd": {"oil"},
    "bwpd": {"water"},
    "blpd": {"liquid"},
    "stb": {"oil", "water", "liquid"},
    "bbl": {"oil", "water", "liquid"},
    "bpd": {"oil", "water", "liquid"},
}


def rates_of_their_phase(
    case: Case, result: Result | None, edits: Iterable[Entry], asked: ScheduleEdits
) -> Iterator[Finding]:
    """Report a rate in a unit of gas that became a rate of liquid, and the like."""
    for edit in edits:
        key, unit = Key(edit.key), (edit.shown_in or "").lower()
        meant = next((phases for mark, phases in _PHASES_OF_UNITS.items() if mark in unit), None)
        if not meant or key.name not in ("rate", "rate_limit") or isinstance(edit.value, Scale):
            continue
        wells = [key.well] if key.well else [each.well for each in asked.well_events if each.key == key.owner]
        for well in wells:
            controls = [period.controls[well] for period in case.periods if well in period.controls]
            controls += result.wells[well].in_force.values() if result and well in result.wells else []
            phases = {phase for control in controls for phase in _phases_at(control, edit.value)}
            if phases and not phases & meant:
                message = f"{edit.key} is given in {edit.shown_in}, but that rate of {well} is of {min(phases)}."
                yield error(CHECK, message, f"Set {key.owner}.phase too, or give the rate in m3/day.")


def _phases_at(control: Control, rate: float) -> list[str]:
    """Return the phase of each of a control's surface rates that has this value."""
    numbers = flowing_numbers(control).items()
    targets = [target for target, value in numbers if target in SURFACE_RATES and abs(value - rate) < 1e-4 * rate]
    if control.kind == "injector":
        return [phase for phase, share in control.mix.items() if share and targets]
    return [target.removesuffix("_rate") for target in targets if target != "rate"]
