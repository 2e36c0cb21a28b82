"""Reading the controls and group targets that were put into a deck's schedule back from the built case."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from jutulgpt.checks.scales import in_time
from jutulgpt.engines.case import SURFACE_RATES, Case, Control, GroupControl, Target
from jutulgpt.engines.schedule_edits import ScheduleEdits, WellEvent
from jutulgpt.spec.controls import LIMITS, TARGETS
from jutulgpt.spec.events import GroupTarget

TOLERANCE = 2e-5
"""This is relative, and allows for an engine that writes single precision."""
_SHUT = Control(kind="shut")


def moments(cases: list[Case], asked: ScheduleEdits) -> list[float]:
    """Return a time within each stretch in which no case changes a control, and no event is asked for."""
    end = min(case.duration for case in cases)
    starts = [period.start for case in cases for period in case.periods]
    edges = np.unique(np.clip([*starts, *asked.times, end], 0, end))
    return list(((edges[1:] + edges[:-1]) / 2)[np.diff(edges) > TOLERANCE * end].tolist())


def controls_at(case: Case, time: float) -> dict[str, Control]:
    return case.periods[int(np.searchsorted([period.start for period in case.periods], time)) - 1].controls


def flowing_numbers(control: Control) -> dict[Target, float]:
    """Return a control's target and limits, with the rates as they are while the well flows."""
    held = {} if control.target is None or control.value is None else {control.target: control.value}
    numbers = (control.limits | held).items()
    return {target: value if target in ("bhp", "thp") else value / control.uptime for target, value in numbers}


def is_replaced(asked: ScheduleEdits, well: str, time: float, before: Control) -> bool:
    """Return whether events have taken the place of the deck's own control for a well by a time."""
    changes = [change for change in asked.timed(well) if change.time < time]
    statuses = [change.is_open for change in changes if change.is_open is not None]
    return any(change.sets_control for change in changes) or statuses[-1:] == [before.kind == "shut"]


def schedule_faults(before: Case, after: Case, asked: ScheduleEdits) -> Iterator[str]:
    """Yield a phrase for each well and group that does not have what the timed events give it."""
    times = moments([before, after], asked) if asked.times else []
    for well in dict.fromkeys(change.well for change in asked.well_events):
        old, new = ([controls_at(case, time).get(well, _SHUT) for time in times] for case in (before, after))
        faults = _well_faults(asked.timed(well), times, old, new, well in asked.new_wells)
        for time, fault in list(faults)[:1]:
            yield f"at {in_time(time)}, well {well} {fault}"
    yield from _target_faults(after, asked, times)


def _well_faults(
    changes: list[WellEvent], times: list[float], old: list[Control], new: list[Control], is_new: bool
) -> Iterator[tuple[float, str]]:
    stated: dict[str, Any] = {}
    is_open, uptime, role = False if is_new else None, None, None
    for earlier, time, was, built in zip([0.0, *times], times, old, new, strict=False):
        now = [change for change in changes if earlier <= change.time < time]
        for change in now:
            is_open = is_open if change.is_open is None else change.is_open
            uptime = change.event.uptime or uptime
            if change.sets_control:
                is_whole = change.event.action in ("convert", "drill")
                role = None if is_whole or "kind" in stated else _role(was)
                stated = _merged({} if is_whole else stated, change)
        if built.kind == "shut":
            if (is_open and any(change.is_open for change in now)) or (is_open is not False and was.kind != "shut"):
                yield time, "is shut"
        elif is_open is False or (is_open is None and was.kind == "shut" and not stated):
            yield time, "is open"
        elif not math.isclose(built.uptime, uptime or was.uptime, rel_tol=TOLERANCE) and (uptime or was.kind != "shut"):
            yield time, f"has an uptime of {built.uptime:g}"
        elif role in (None, _role(was)):
            yield from ((time, fault) for fault in control_faults(built, stated))


def _role(control: Control) -> tuple[str, ...] | None:
    return None if control.kind == "shut" else (control.kind, *control.mix)


def _merged(stated: dict[str, Any], change: WellEvent) -> dict[str, Any]:
    """Return what has been stated of a control once an event has had its say."""
    new = {
        name: value
        for name in ("kind", "control", "phase", *TARGETS, *LIMITS)
        if (value := getattr(change.event, name))
    }
    replaced = {*(TARGETS if "control" in new else ()), *(f"{name}_limit" for name in new)}
    replaced |= {name.removesuffix("_limit") for name in new}
    return {name: value for name, value in stated.items() if name not in replaced} | new


def stated_control(change: WellEvent) -> dict[str, Any]:
    return _merged({}, change)


def control_faults(built: Control, stated: dict[str, Any]) -> Iterator[str]:
    """Yield a phrase for each stated part of a control that the built one does not have."""
    phase, mode, numbers = stated.get("phase"), stated.get("control"), flowing_numbers(built)
    if stated.get("kind", built.kind) != built.kind:
        yield f"is a {built.kind}"
    if phase and built.kind == "injector" and built.mix and not built.mix.get(phase):
        yield f"injects {' and '.join(built.mix)}"
    rates = [target for target in (built.target, *numbers) if target in SURFACE_RATES]
    if phase in ("oil", "water", "gas") and built.kind == "producer":
        rates = [target for target in rates if target == f"{phase}_rate"]
    if mode and built.target not in (rates if mode == "rate" else [mode]):
        yield f"is held to its {str(built.target).replace('_', ' ')}"
    for name in (name for name in (*TARGETS, *LIMITS) if name in stated):
        quantity = name.removesuffix("_limit")
        found = [value for target, value in numbers.items() if target in (rates if quantity == "rate" else [quantity])]
        if not any(math.isclose(value, stated[name], rel_tol=TOLERANCE) for value in found):
            yield f"has a {name} of {f'{found[0]:.6g}' if found else 'none'} in place of {stated[name]:.6g} (SI units)"


def _target_faults(after: Case, asked: ScheduleEdits, times: list[float]) -> Iterator[str]:
    controls = {group.name: group.controls for group in after.groups or []}
    held: dict[tuple[str, str | None], GroupTarget] = {}
    for earlier, time in zip([0.0, *times], times, strict=False):
        for change in (each.change for each in asked.group_events if each.threshold is None):
            for target in change.targets if earlier <= change.time < time else ():
                held[change.group, target.phase if target.kind == "injector" else None] = target
        for (group, phase), target in held.items():
            begun = [each for each in controls.get(group, []) if each.start is not None and each.start < time]
            if not any(_is_target(each, target) for each in [each for each in begun if each.phase == phase][-1:]):
                yield f"at {in_time(time)}, group {group} does not have its target"
                return


def _is_target(built: GroupControl, target: GroupTarget) -> bool:
    names = [f"{target.phase}_rate"] if (target.kind, target.mode) == ("producer", "rate") else [target.mode]
    return built.target in names and math.isclose(built.value or 0.0, target.value, rel_tol=TOLERANCE)
