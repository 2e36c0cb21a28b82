"""Reading the conditional events and economic limits that were put into a deck back from its result."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from jutulgpt.checks.edited_schedule import control_faults, stated_control
from jutulgpt.checks.edited_wells import EditedWells
from jutulgpt.checks.edits import CHECK
from jutulgpt.checks.event_replay import Replay, step_ending_at
from jutulgpt.checks.events import TOLERANCE, triggers_obeyed, watched_values
from jutulgpt.checks.scales import in_time
from jutulgpt.checks.well_targets import controls_in_force
from jutulgpt.engines.case import Case
from jutulgpt.engines.group_tree import wells_under
from jutulgpt.engines.result import Result
from jutulgpt.engines.schedule_edits import ScheduleEdits, WellEvent
from jutulgpt.ledger.findings import Finding, error, not_checked
from jutulgpt.ledger.keys import Key
from jutulgpt.spec.controls import Control
from jutulgpt.spec.events import Event, EventSchedule, SetControl, StopRun, Trigger


def events_as_asked(before: Case, case: Case, result: Result, asked: ScheduleEdits) -> Iterator[Finding]:
    """Report an event that came at the wrong time or did not do what it says, and a limit that shut no well."""
    schedule = _as_run(case, result, asked)
    if not result.times.size or not (schedule.triggers or asked.limits):
        return
    yield from triggers_obeyed(schedule, case, result)
    wells = EditedWells(before, case, asked, {})
    faults = list(_limits_passed(Replay(schedule, result), case, asked))
    for change in asked.well_events:
        if change.threshold and change.name in result.fired:
            step = step_ending_at(result, result.fired[change.name]) + 1
            effects = _effect_faults(change, step, case, result, asked, wells) if step < result.times.size else []
            faults += [f"after `{change.key}`, well {change.well} {fault}" for fault in effects]
    if faults:
        message = f"The changes to the schedule did not come out as asked: {'; '.join(faults[:3])}."
        yield error(CHECK, message, "Make the change in the deck itself.")
    if wells.unknown:
        yield not_checked(CHECK, f"The result does not show {'; '.join(dict.fromkeys(wells.unknown))}.")


def _as_run(case: Case, result: Result, asked: ScheduleEdits) -> EventSchedule:
    """Return a schedule with the triggers, in which each well is the kind that the simulator says it was."""
    starts, events = result.times - result.steps, list[Event]()
    for well in result.wells:
        for control, steps in controls_in_force(case, result, well):
            kind, mode = ("producer", "shut") if control.kind == "shut" else (control.kind, "bhp")
            as_run = Control.model_validate({"kind": kind, "control": mode, "phase": "total", "uptime": control.uptime})
            events += [SetControl(float(starts[step]), well, as_run) for step in list(steps)[:1]]
    triggers = [Trigger(name, threshold, (StopRun(0.0),)) for name, threshold in asked.stops.items()]
    triggers += [Trigger(Key(each.key).name, each.threshold, ()) for each in asked.group_events if each.threshold]
    for change in asked.well_events:
        if change.threshold:
            # An action is written where its well has been defined.
            defined = next((each.start for each in case.periods if change.well in each.well_indices), 0.0)
            triggers.append(Trigger(change.name, change.threshold, (), defined))
    triggers = [replace(each, start=max(each.start, asked.forecast_start)) for each in triggers]
    groups = {group.name: wells_under(group.name, case.groups or []) for group in case.groups or []}
    return EventSchedule(list(result.wells), groups, events, case.duration, case.duration, triggers)


def _limits_passed(replay: Replay, case: Case, asked: ScheduleEdits) -> Iterator[str]:
    """Yield each well that flowed on past a limit. A later control in the deck may open it for one more step."""
    result = replay.result
    starts = np.array([period.start for period in case.periods])
    is_restated = np.isclose(result.times[:, None], starts, rtol=1e-6, atol=0).any(axis=1)
    for well, limits in asked.limits.items():
        for limit in limits:
            values = watched_values(replay, limit)
            is_past = (values - limit.value) * (1 if limit.is_above else -1) > TOLERANCE * limit.value
            is_past &= result.times > asked.forecast_start * (1 + 1e-6)
            if (flowed_on := is_past[:-1] & ~is_restated[:-1] & ~np.isnan(values[1:])).any():
                quantity, time = limit.quantity.replace("_", " "), result.times[flowed_on.argmax()]
                yield f"well {well} flowed on past its limit on the {quantity} after {in_time(time)}"


def _effect_faults(
    change: WellEvent, step: int, case: Case, result: Result, asked: ScheduleEdits, wells: EditedWells
) -> Iterator[str]:
    """Yield what is wrong with a well from the first step in which an event should act."""
    history, event, start = result.wells[change.well], change.event, result.times[step - 1]
    control = next(each for each, steps in controls_in_force(case, result, change.well) if step in steps)
    others = [each for each in asked.well_events if each.well == change.well and each is not change]
    times = [result.fired.get(each.name, np.inf) if each.threshold else each.time for each in others]
    if change.is_open is False:
        opened = [time for time, each in zip(times, others, strict=True) if each.is_open and time >= start * (1 - 1e-6)]
        is_due = (result.times > start) & (result.times <= min(opened, default=np.inf))
        if history.total_rate[is_due].any():
            yield "flowed"
        return
    if control.kind == "shut":
        is_shut_too = any(
            each.is_open is False and np.isclose(time, start) for time, each in zip(times, others, strict=True)
        )
        yield from ["stayed shut"] if change.is_open and not is_shut_too else []
        return
    yield from control_faults(control, stated_control(change))
    if control.kind == "injector" and event.phase:
        injected = [phase for phase, rate in history.rates.items() if rate[step] > 0.5 * history.total_rate[step] > 0]
        yield from (f"injects {phase}" for phase in injected if phase != event.phase)
    if event.uptime and not np.isclose(control.uptime, event.uptime, rtol=1e-5):
        yield f"has an uptime of {control.uptime:g}"
    for indices in [values for first, values in history.well_indices.items() if first <= step][-1:]:
        perforations = event.perforations and wells.perforation_fault(change.well, indices, event.perforations)
        skin = event.skin is not None and wells.skin_fault(change.well, indices, event.skin)
        yield from (fault for fault in (perforations, skin) if fault)
