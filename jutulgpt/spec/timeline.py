"""A spec's periods, cycles, limits, groups and stated events, written out as one schedule."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from jutulgpt.errors import UnclearError
from jutulgpt.spec.controls import Control
from jutulgpt.spec.events import (
    FIELD,
    SAME_TIME,
    Event,
    EventSchedule,
    SetControl,
    SetTargets,
    SetTracer,
    Snapshot,
    Stage,
    StartPeriod,
    StopRun,
    Threshold,
    Trigger,
    threshold_of,
)
from jutulgpt.spec.group_timelines import group_timeline, stated_targets
from jutulgpt.spec.groups import INJECTION_TARGETS, PRODUCTION_TARGETS
from jutulgpt.spec.model import Spec
from jutulgpt.spec.schedule import Period
from jutulgpt.spec.selection import named_wells
from jutulgpt.spec.shared_events import reaching
from jutulgpt.spec.stated_events import StatedEvent
from jutulgpt.spec.well_timelines import WellTimeline

_OTHER_WELLS = "ALL.W"
"""The group of the wells that are in no other. No well of a spec can have this name."""


def spans(periods: Mapping[str, Period], cycles: int, duration: float) -> Iterator[tuple[str, float, float]]:
    """Yield each period's name, start and end, in the order run. Without periods there is one span, named `run`."""
    names = list(periods)
    cyclic = [index for index, name in enumerate(names) if periods[name].cyclic]
    if cyclic:
        first, last = cyclic[0], cyclic[-1] + 1
        names = names[:first] + names[first:last] * cycles + names[last:]
    start = 0.0
    for position, name in enumerate(names, start=1):
        end = start + periods[name].duration
        if end >= duration * (1 - SAME_TIME) or position == len(names):
            yield name, start, duration
            return
        yield name, start, end
        start = end
    yield "run", start, duration


def event_schedule(spec: Spec) -> EventSchedule:
    """Return the events that the spec comes to. A well has one at the start, and one wherever its control changes.

    Raises UnclearError for events that cannot happen as they are stated. Planning has refused those.
    """
    schedule = _written_out(spec, well_timelines(spec))
    led_from = _handovers(spec, schedule)
    return _written_out(spec, well_timelines(spec, led_from)) if led_from else schedule


def _handovers(spec: Spec, schedule: EventSchedule) -> dict[str, float]:
    """Return the time at which a group's target takes over from each history that one follows."""
    found: dict[str, float] = {}
    changes = sorted((event for event in schedule.events if isinstance(event, SetTargets)), key=lambda each: each.time)
    for change in changes:
        for name in schedule.members(change.group):
            well = spec.wells[name]
            phases = [target.phase for target in change.targets if target.kind == well.kind]
            if not well.history or not phases or (well.kind == "injector" and well.phase not in phases):
                continue
            if change.time < well.history.times[-1] * (1 - SAME_TIME):
                raise UnclearError(
                    f"A target of the group {change.group} would override the recorded rates of {name}. Start it after "
                    "the history's last row, in an event such as `{at: 2030-01-01, group: field, oil_rate: 900 m3/d}`."
                )
            found.setdefault(name, max(change.time, well.history.times[-1]))
    return found


def _written_out(spec: Spec, wells: list[WellTimeline]) -> EventSchedule:
    schedule = spec.schedule
    events: list[Event] = [Snapshot(time) for time in schedule.snapshots or ()]
    for name, start, _ in spans(schedule.periods, schedule.cycles, schedule.duration):
        period = schedule.periods.get(name)
        events.append(StartPeriod(start, name, is_cyclic=bool(period and period.cyclic)))
    events += sorted((change for well in wells for change in well.changes), key=lambda change: change.time)
    for name, tracer in spec.tracers.items():
        events += [SetTracer(tracer.start, tracer.well, name, True), SetTracer(tracer.end, tracer.well, name, False)]
    if spec.well_test:
        changes = [event.time for event in events if isinstance(event, SetControl) and event.time < schedule.duration]
        events += map(Snapshot, spec.well_test.report_times(changes, schedule.duration, spec.solver.first_step))
    triggers = [trigger for well in wells for trigger in well.triggers]
    triggers += [Trigger(name, _threshold(spec, event), (StopRun(0.0),)) for name, event in _stops(spec).items()]
    groups = group_members(spec)
    if others := [well for well in spec.wells if not any(well in members for members in groups.values())]:
        groups[_OTHER_WELLS] = others
    shares = {name: well.fraction for name, well in spec.wells.items()}
    step = schedule.duration / schedule.steps
    return _with_targets(spec, EventSchedule([*spec.wells], groups, events, schedule.duration, step, triggers, shares))


def group_members(spec: Spec) -> dict[str, list[str]]:
    """Return the wells of each group but the field."""
    kinds = {name: well.kind for name, well in spec.wells.items()}
    listed = {name: group.wells for name, group in spec.groups.items() if group.wells}
    return {name: named_wells(f"groups.{name}.wells", wells, kinds, {}) for name, wells in listed.items()}


def _acted_on(spec: Spec) -> dict[str, list[str]]:
    """Return the wells that each event names. `producers` are those that produce just before its time."""
    kinds, groups = {name: well.kind for name, well in spec.wells.items()}, group_members(spec)
    on_wells = sorted((name for name in spec.events if spec.events[name].wells), key=lambda n: spec.events[n].at or 0.0)
    found = {}
    for _, names in itertools.groupby(on_wells, key=lambda name: spec.events[name].at or 0.0):
        before = dict(kinds)
        for name in names:
            event = spec.events[name]
            found[name] = named_wells(f"events.{name}.wells", event.wells or (), before, groups)
            if event.action == "convert" and event.kind and event.at is not None:
                kinds |= dict.fromkeys(found[name], event.kind)
    return found


def _events_of_wells(spec: Spec) -> dict[str, dict[str, StatedEvent]]:
    acted_on = _acted_on(spec)
    events = {}
    for well in spec.wells:
        named = {name: event for name, event in spec.events.items() if well in acted_on.get(name, ())}
        events[well] = reaching(well, spec.wells[well], named)
    for name, wells in acted_on.items():
        if not any(name in events[well] for well in wells):
            raise UnclearError(f"`events.{name}` comes before the start, or after the stop, of all of its wells.")
    return events


def well_timelines(spec: Spec, led_from: Mapping[str, float] | None = None) -> list[WellTimeline]:
    events = _events_of_wells(spec)
    by_periods, phases, refinement = _by_periods(spec), tuple(spec.fluid.phases), spec.grid.refinement[2]
    timelines = []
    for name, well in spec.wells.items():
        watched = {each: _threshold(spec, event, name) for each, event in events[name].items() if event.condition}
        led = (led_from or {}).get(name, math.inf)
        parts = name, well, by_periods[name], events[name], watched, phases, refinement
        timelines.append(WellTimeline(*parts, is_led=_is_led(spec, name), led_from=led))
    return timelines


def _is_led(spec: Spec, well: str) -> bool:
    """Return whether a group of the well has a target for wells of its kind, from the start or by an event."""
    groups = {FIELD, *(group for group, wells in group_members(spec).items() if well in wells)}
    targets = [spec.groups.get(group) for group in groups]
    names = {group.lower() for group in groups}
    changes = [event.targets for event in spec.events.values() if (event.group or FIELD).lower() in names]
    fitting = PRODUCTION_TARGETS if spec.wells[well].kind == "producer" else INJECTION_TARGETS
    return any(name in fitting for each in (*targets, *changes) for name in stated_targets(each))


def _by_periods(spec: Spec) -> dict[str, dict[float, Control]]:
    """Return each well's control at the start, and at each time at which a period changes it."""
    schedule = spec.schedule
    first = {name: Control(**well.model_dump(include=set(Control.model_fields))) for name, well in spec.wells.items()}
    changes: dict[str, dict[float, Control]] = {name: {} for name in first}
    held: dict[str, Control] = {}
    for name, start, _ in spans(schedule.periods, schedule.cycles, schedule.duration):
        controls = first | schedule.periods[name].wells if name in schedule.periods else first
        for well, control in controls.items():
            if control != held.get(well):
                changes[well][start] = control
        held = controls
    return changes


def _stops(spec: Spec) -> dict[str, StatedEvent]:
    return {name: event for name, event in spec.events.items() if event.action == "stop"}


def _threshold(spec: Spec, event: StatedEvent, acted_on: str | None = None) -> Threshold:
    assert event.condition is not None
    return threshold_of(event.condition, acted_on, {name: w.fraction for name, w in spec.wells.items()}, spec.groups)


def _group_named(spec: Spec, name: str) -> str:
    return next(group for group in (FIELD, *spec.groups) if group.lower() == name.lower())


def _with_targets(spec: Spec, schedule: EventSchedule) -> EventSchedule:
    """Return the schedule with the groups' targets, which depend on what its wells inject."""
    changes: list[SetTargets | Trigger] = []
    for group in dict.fromkeys((*spec.groups, FIELD)):
        events = {
            name: event
            for name, event in spec.events.items()
            if event.targets and _group_named(spec, event.group or FIELD) == group
        }
        watched = {name: _threshold(spec, event) for name, event in events.items() if event.condition}
        if (first := stated_targets(spec.groups.get(group))) or events:
            changes += group_timeline(group, first, events, watched, schedule)
    timed = [change for change in changes if isinstance(change, SetTargets)]
    triggers = [change for change in changes if isinstance(change, Trigger)]
    return replace(schedule, events=[*schedule.events, *timed], triggers=[*schedule.triggers, *triggers])


def timeline(spec: Spec) -> list[Stage]:
    return event_schedule(spec).stages()


def report_times(spec: Spec) -> list[float]:
    return list(itertools.accumulate(step for stage in timeline(spec) for step in stage.steps))
