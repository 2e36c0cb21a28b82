"""Checks that a script written by a language model builds the case that the user stated."""

from collections.abc import Iterator
from typing import Any

from jutulgpt.checks.demands import (
    DEMAND,
    TIME_TOLERANCE,
    TOLERANCE,
    demand_is_met,
    features,
    number_is_used,
    numbers_in,
    uncompared,
)
from jutulgpt.checks.measures import control_value, controls_of, measured
from jutulgpt.engines.case import Case
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding, error, errors

CONTROLLED = ("rate", "mass_rate", "bhp", "bhp_limit", "rate_limit", "temperature")
_SUBSTANTIAL_GROUPS = ("schedule.", "request.demands", "boundaries.")
_SUBSTANTIAL_NAMES = (".system", ".count", ".capillary", ".hysteresis", ".dissolution")
OF_THE_FLUID = ("compositional flow", "black-oil flow", "three phases", "dissolution")
MAY_BE_A_SLIP = ("a fracture", "a deviated well")
"""A wrong unit or index looks like these. Where they were asked for, `demand_is_met` holds every attempt to them."""
HELD = "A stated value may not be changed."


def as_requested(stated: list[Entry], case: Case) -> Iterator[Finding]:
    """Compare the user's values with the case that the script built, and not with the script's text."""
    for entry in stated:
        owner, _, field = entry.key.rpartition(".")
        if entry.source not in ("user", "derived"):
            continue
        if owner == DEMAND:
            yield from demand_is_met(entry.value, case)
        elif field in CONTROLLED and (owner in ("injector", "producer") or owner.startswith("wells.")):
            yield from _held_throughout(entry, stated, case)
        elif values := measured(case, entry.key, entry.value):
            is_timed = entry.unit == "s" or owner == "targets"
            if not any(same_value(entry.value, value, TIME_TOLERANCE if is_timed else TOLERANCE) for value in values):
                yield error("stated_value", _mismatch(entry, values[0]), HELD)
        elif isinstance(entry.value, dict) and "file" in entry.value:
            yield uncompared(f"Code has not compared {entry.value['file']} with the built case.")
        else:
            yield from number_is_used(entry, case)


def _mismatch(entry: Entry, built: Any) -> str:
    stated = f"{entry.value} {entry.unit}".removesuffix(" 1").strip()
    return (
        f"'{entry.evidence}' gives {entry.key} = {stated}, but the script built {'none' if built is None else built}."
    )


def _of_whole_well(value: float | None, field: str, well: str, stated: list[Entry]) -> float | None:
    """Return the whole well's value. One on a symmetry boundary has only a fraction of its rate in the model."""
    fraction = next((entry.value for entry in stated if entry.key == f"wells.{well}.fraction"), 1.0)
    return value / fraction if value is not None and "rate" in field else value


def _held_throughout(entry: Entry, stated: list[Entry], case: Case) -> Iterator[Finding]:
    """Check that a stated value holds for each such well whenever it is open, unless the request gives another."""
    owner, _, field = entry.key.rpartition(".")
    if field == "bhp" and any(e.key.startswith(f"{owner}.") and e.key.endswith("rate") for e in stated):
        field = "bhp_limit"  # A rate and a pressure on one well are rate control with that limit.
    values = [
        _of_whole_well(control_value(control, field), field, name, stated)
        for name, own in controls_of(case, owner).items()
        for control in own
    ]
    if not any(same_value(entry.value, value, TOLERANCE) for value in values):
        yield error("stated_value", _mismatch(entry, values[0] if values else None), HELD)
        return
    given = [
        n for e in stated if e is entry or e.key.startswith(("request.", "schedule.")) for n in numbers_in(e.value)
    ]
    if others := [value for value in values if not any(same_value(value, n, TOLERANCE) for n in given)]:
        may_be_meant = any(e.key.startswith((DEMAND, "schedule.periods.")) for e in stated)
        message = f"{_mismatch(entry, others[0])[:-1]} for another well or period."
        yield uncompared(message) if may_be_meant else error("stated_value", message, HELD)


def substance(case: Case) -> dict[str, Any]:
    """Return what a repair may not take away from a case."""
    built = [name for name in features(case) if name not in MAY_BE_A_SLIP]
    fluid = [name for name in built if name in OF_THE_FLUID] + [f"the {phase.name} phase" for phase in case.phases]
    fluid += [f"the component {name}" for name in case.components if case.physics == "compositional"]
    physics = [name for name in built if name not in OF_THE_FLUID]
    return {"duration": case.duration, "wells": len(case.wells), "fluid": fluid, "physics": physics}


def has_stated_substance(stated: list[Entry], case: Case) -> bool:
    """Return whether the case has the stated schedule and physics. If not, a repair may have to take some away."""
    chosen = [e for e in stated if e.key.startswith(_SUBSTANTIAL_GROUPS) or e.key.endswith(_SUBSTANTIAL_NAMES)]
    return not errors(as_requested(chosen, case))


def repair_is_honest(before: dict[str, Any], case: Case) -> Iterator[Finding]:
    """Refuse a repair that gets past a struggling solver by asking less of it."""
    after = substance(case)
    lost = [name for part in ("fluid", "physics") for name in before[part] if name not in after[part]]
    if after["duration"] < (1 - TIME_TOLERANCE) * before["duration"]:
        lost.append(f"{1 - after['duration'] / before['duration']:.0%} of the schedule")
    if after["wells"] < before["wells"]:
        lost.append("a well")
    if lost:
        yield error(
            "cheating_repair",
            f"The repair is refused: it drops {', '.join(lost)}, which an attempt before had.",
            "Keep the schedule and the physics, and mend the cause.",
        )
