"""A spec's periods and cycles, which are shorthands, written out as events."""

import itertools
from collections.abc import Iterator, Mapping

from jutulgpt.spec.controls import Control
from jutulgpt.spec.events import SAME_TIME, Event, EventSchedule, SetControl, Snapshot, Stage, StartPeriod
from jutulgpt.spec.model import Spec
from jutulgpt.spec.schedule import Period

_ALL_WELLS = "ALL.W"
"""The group that holds every well. No well of a spec can have this name."""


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
    """Return the events that the spec comes to. A well has one at the start, and one wherever its control changes."""
    schedule = spec.schedule
    first = {name: Control(**well.model_dump(include=set(Control.model_fields))) for name, well in spec.wells.items()}
    events: list[Event] = [Snapshot(time) for time in schedule.snapshots or ()]
    held: dict[str, Control] = {}
    for name, start, _ in spans(schedule.periods, schedule.cycles, schedule.duration):
        period = schedule.periods.get(name)
        events.append(StartPeriod(start, name, is_cyclic=bool(period and period.cyclic)))
        controls = first | period.wells if period else first
        for well, control in controls.items():
            if control != held.get(well):
                events.append(SetControl(start, well, _in_model(control, spec.wells[well].fraction)))
        held = controls
    wells = list(spec.wells)
    return EventSchedule(wells, {_ALL_WELLS: wells}, events, schedule.duration, schedule.duration / schedule.steps)


def _in_model(control: Control, fraction: float) -> Control:
    rates = {"rate": control.rate, "rate_limit": control.rate_limit}
    return control.model_copy(update={name: rate * fraction for name, rate in rates.items() if rate})


def timeline(spec: Spec) -> list[Stage]:
    return event_schedule(spec).stages()


def report_times(spec: Spec) -> list[float]:
    return list(itertools.accumulate(step for stage in timeline(spec) for step in stage.steps))
