"""Checks that groups met their targets as far as their wells could, and shared them by the rule."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from jutulgpt.checks.event_replay import Replay
from jutulgpt.checks.scales import in_time
from jutulgpt.checks.well_targets import TOLERANCE
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, error, not_checked, note, warning
from jutulgpt.spec.events import FIELD, EventSchedule, GroupTarget, SetTargets

_SHARING_TOLERANCE = 0.05
_PHASES = {"liquid": ("oil", "water"), "total": ("oil", "water", "gas")}


def group_targets_met(schedule: EventSchedule, result: Result) -> Iterator[Finding]:
    """Report each target that a group passed, missed with wells to spare, or shared unevenly."""
    replay = Replay(schedule, result)
    in_force: dict[tuple[str, GroupTarget], NDArray[np.bool_]] = {}
    for step, action in replay.actions:
        if isinstance(action, SetTargets):
            for target in action.targets:
                in_force.setdefault((action.group, target), np.zeros(result.times.size, dtype=bool))
            for (group, target), steps in in_force.items():
                if group == action.group:
                    steps[step:] = target in action.targets
    for (group, target), steps in in_force.items():
        yield from _judged(replay, group, target, steps)


def _title(group: str, target: GroupTarget) -> str:
    names = {"rate": f"{target.phase} {'injection ' if target.kind == 'injector' else ''}target"}
    name = names.get(target.mode, f"{target.mode.replace('_', ' ')} target")
    return f"{name} of {'the field' if group == FIELD else f'the group {group}'}"


def _in_reservoir(replay: Replay, well: str, kind: str) -> Floats:
    rate = replay.result.wells[well].reservoir_rate
    assert rate is not None
    return np.where(replay.is_open(well, kind), rate if kind == "injector" else -rate, 0.0)


def _contribution(replay: Replay, well: str, target: GroupTarget) -> Floats:
    """Return the rate of the well that counts towards the target."""
    if target.mode in ("reservoir_rate", "voidage_replacement"):
        return _in_reservoir(replay, well, target.kind)
    if target.kind == "producer":
        return replay.produced([well], *_PHASES.get(target.phase, (target.phase,)))
    return np.where(replay.is_open(well, "injector", target.phase), replay.result.wells[well].total_rate, 0.0)


def _wanted(replay: Replay, wells: list[str], target: GroupTarget) -> Floats:
    if target.mode == "voidage_replacement":
        voidage: Floats = np.sum([_in_reservoir(replay, well, "producer") for well in wells], axis=0)
        return target.value * voidage
    if target.mode == "reinjection":
        return target.value * replay.produced(wells, target.phase)
    return np.full(replay.result.times.size, target.value)


def _judged(replay: Replay, group: str, target: GroupTarget, in_force: NDArray[np.bool_]) -> Iterator[Finding]:
    """Judge by volumes over the whole time, since an engine may follow a sudden change one step late."""
    result, wells, title = replay.result, replay.schedule.members(group), _title(group, target)
    is_by_volume = target.mode in ("reservoir_rate", "voidage_replacement")
    if is_by_volume and any(result.wells[well].reservoir_rate is None for well in wells):
        yield not_checked("group_target", f"The engine gave no reservoir-volume rates to check the {title} by.")
        return
    phase = target.phase if target.kind == "injector" else None
    follows = np.array([replay.is_open(well, target.kind, phase) for well in wells])
    is_led = follows & np.array([np.array(result.wells[well].control) == "group" for well in wells])
    rates = np.array([_contribution(replay, well, target) for well in wells])
    wanted, seconds = _wanted(replay, wells, target), np.where(in_force, result.steps, 0.0)
    # Injectors of another phase count towards voidage, and may pass it on their own.
    others = np.where(follows, 0.0, rates).sum(axis=0)
    gap, volume = rates.sum(axis=0) - np.maximum(wanted, others), float(np.maximum(wanted, 0) @ seconds)
    has_spare = is_led.any(axis=0)
    if (passed := float(np.maximum(gap, 0) @ seconds)) > TOLERANCE * volume and volume:
        yield error("group_target", f"The wells passed the {title} by {passed / volume:.1%} of its volume.")
    if (missed := float(np.where(has_spare, np.maximum(-gap, 0), 0) @ seconds)) > TOLERANCE * volume and volume:
        yield error("group_target", f"The wells missed the {title} by {missed / volume:.1%}, with rate to spare.")
    each = np.where(follows, rates, 0.0) / np.array([[replay.schedule.shares.get(well, 1.0)] for well in wells])
    least_led = np.where(is_led, each, np.inf).min(axis=0)
    uneven = np.where(has_spare, each.max(axis=0) - least_led, 0.0)
    if float(uneven @ seconds) > _SHARING_TOLERANCE * float(each.max(axis=0) @ seconds):
        yield error("group_target", f"The wells did not share the {title} equally, as far as their controls allowed.")
    is_short = in_force & ~has_spare & (-gap > TOLERANCE * wanted) & (wanted > 0)
    if is_short.any():
        first = int(is_short.argmax())
        when = f"after {in_time(result.times[first - 1])}" if first else "at the start"
        length = in_time(float(result.steps[is_short].sum()))
        message = f"The wells' own controls kept them below the {title} for {length}, first {when}."
        is_never_met = is_short[in_force].all()
        fix = "Add wells, or ease their limits." if is_never_met else None
        yield (warning if is_never_met else note)("group_target", message, fix)
