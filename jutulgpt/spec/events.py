"""A schedule as wells, groups and a list of events. Times are in seconds from the start."""

import itertools
import math
from dataclasses import dataclass

from jutulgpt.spec.controls import Control

SAME_TIME = 1e-9
"""Two times are the same if they differ by less than this share."""


@dataclass(frozen=True)
class SetControl:
    """A well takes a control, and keeps it until its next. The rates are those of the part that is in the model."""

    time: float
    well: str
    control: Control


@dataclass(frozen=True)
class StartPeriod:
    """The time from here on has a name, which programs and messages show."""

    time: float
    name: str
    is_cyclic: bool


@dataclass(frozen=True)
class Snapshot:
    """A report step ends here."""

    time: float


Event = SetControl | StartPeriod | Snapshot


@dataclass(frozen=True)
class Stage:
    """A stretch of time with the same controls."""

    name: str
    start: float
    end: float
    changes: list[SetControl]
    """The events at its start."""
    controls: dict[str, Control]
    """The control of every well."""
    steps: list[float]
    """The length of each report step."""


@dataclass(frozen=True)
class EventSchedule:
    wells: list[str]
    groups: dict[str, list[str]]
    """The wells of each group. Every well is in one."""
    events: list[Event]
    """Of two controls for one well at one time, the later in this list holds."""
    duration: float
    report_step: float
    """The length of a report step, which events can shorten."""

    @property
    def control_events(self) -> list[SetControl]:
        return [event for event in self.events if isinstance(event, SetControl)]

    @property
    def gas_injectors(self) -> set[str]:
        """The wells that inject gas at some time."""
        injecting = [event for event in self.control_events if event.control.kind == "injector"]
        return {event.well for event in injecting if event.control.phase == "gas"}

    @property
    def cycle_length(self) -> int:
        """The number of periods in the cycle that repeats."""
        return len({event.name for event in self.events if isinstance(event, StartPeriod) and event.is_cyclic})

    def stages(self) -> list[Stage]:
        """Return the stretches of time from each new period or control to the next."""
        snapshots = sorted({event.time for event in self.events if isinstance(event, Snapshot)})
        by_time: dict[float, list[Event]] = {}
        for event in self.events:
            if not isinstance(event, Snapshot) and event.time < self.duration:
                by_time.setdefault(event.time, []).append(event)
        stages: list[Stage] = []
        name = ""
        controls: dict[str, Control] = {}
        for start, end in itertools.pairwise([*sorted(by_time), self.duration]):
            name = next((event.name for event in by_time[start] if isinstance(event, StartPeriod)), name)
            changes = {event.well: event for event in by_time[start] if isinstance(event, SetControl)}
            controls = controls | {well: event.control for well, event in changes.items()}
            steps = _steps(start, end, self.report_step, snapshots)
            stages.append(Stage(name, start, end, list(changes.values()), controls, steps))
        return stages


def _steps(start: float, end: float, step: float, snapshots: list[float]) -> list[float]:
    """Return even steps of at most about `step` from each snapshot to the next."""
    margin = SAME_TIME * end
    marks = [start, *(time for time in snapshots if start + margin < time < end - margin), end]
    steps = []
    for before, after in itertools.pairwise(marks):
        count = max(1, math.ceil((after - before) / step - 1e-3))
        steps += [(after - before) / count] * count
    return steps
