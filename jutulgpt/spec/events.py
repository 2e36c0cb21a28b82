"""A schedule as wells, groups and a list of events. Times are in seconds from the start."""

import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from jutulgpt.spec.conditions import Condition, Quantity
from jutulgpt.spec.controls import Control, Kind, Stream

SAME_TIME = 1e-9
"""Two times are the same if they differ by less than this share."""
FIELD = "FIELD"
"""The group of all wells."""


@dataclass(frozen=True)
class SetControl:
    """A well takes a control, and keeps it until its next. The rates are those of the part that is in the model.

    A well that is not drilled yet has the control `shut`. A well that a `Trigger` has shut stays shut through every
    later control, unless that control `reopens` it.
    """

    time: float
    well: str
    control: Control
    reopens: bool = False


@dataclass(frozen=True)
class ShutWell:
    """A trigger shuts a well, with no flow between its layers. Only a control that `reopens` it opens it again."""

    time: float
    well: str


@dataclass(frozen=True)
class Perforate:
    """Of a vertical well's cells, only those in these layers are open from now on.

    The layers are the first and the last k of the grid as it is run, counted from one. Without this event all of a
    well's cells are open. It neither opens nor shuts the well, and the depth of the bottom-hole pressure stays.
    """

    time: float
    well: str
    layers: tuple[int, int]


@dataclass(frozen=True)
class SetSkin:
    """All of a well's cells take this skin factor. It opens and shuts nothing."""

    time: float
    well: str
    skin: float


@dataclass(frozen=True)
class GroupTarget:
    """The most that a group's open producers give together, or that its open injectors of one phase take.

    Each well's own control stays in force as a cap. The target is shared in proportion to `EventSchedule.shares`; a
    well that its own control holds below its share flows on that control, and the others share the rest in the same
    way. Rates are means over time, so they count each well's uptime. No well is under two targets at one time.
    """

    kind: Kind
    mode: Literal["rate", "reservoir_rate", "voidage_replacement", "reinjection"]
    """`rate` is at the surface. With `voidage_replacement`, all that the group injects is `value` times what it
    produces, both as volumes at the reservoir's mean pressure. With `reinjection`, it injects `value` times the surface
    volume of the phase that it produces."""
    phase: Stream
    """It is what is injected, or what a production `rate` counts."""
    value: float


@dataclass(frozen=True)
class SetTargets:
    """A group takes these targets in the place of all that it had: at most one to produce, and one for each phase."""

    time: float
    group: str
    targets: tuple[GroupTarget, ...]


@dataclass(frozen=True)
class StopRun:
    """A trigger ends the run. The result so far is the whole result."""

    time: float


Change = SetControl | Perforate | SetSkin | SetTargets
Action = Change | ShutWell | StopRun


@dataclass(frozen=True)
class Threshold:
    """A quantity of a well, a group or the reservoir being strictly above or below a value.

    Rates are positive surface rates of what is in the model. A well's are those while it flows, and a group's count
    each well's uptime. A threshold on a well can hold only after a step in which the well was open: as an injector for
    `injection_rate`, as either kind for `bhp`, and otherwise as a producer. One on a group needs such a well in it.
    """

    quantity: Quantity
    is_above: bool
    value: float
    well: str | None = None
    group: str | None = None
    """Both are None for `mean_pressure`, which is weighted by pore volume as in `Result.mean_pressure`."""


def threshold_of(
    condition: Condition, acted_on: str | None, shares: Mapping[str, float], groups: Iterable[str]
) -> Threshold:
    """Return what a condition watches for a well that its event acts on. `shares` has each well's fraction."""
    quantity, is_above, value = condition.quantity, condition.side == "above", condition.value
    if quantity == "mean_pressure":
        return Threshold(quantity, is_above, value)
    watched = (condition.of or acted_on or FIELD).lower()
    if well := next((name for name in shares if name.lower() == watched), None):
        return Threshold(quantity, is_above, value * (shares[well] if quantity.endswith("_rate") else 1), well=well)
    return Threshold(
        quantity, is_above, value, group=next(name for name in (FIELD, *groups) if name.lower() == watched)
    )


@dataclass(frozen=True)
class Trigger:
    """Actions that are taken once, at the end of the first solver step after `start` at which the threshold holds.

    They act from the next step on, before any timed event at the same moment, and their own `time` means nothing.
    Triggers that hold at one step all fire, in the order of the list. The engine reports when in `Result.fired`.
    """

    name: str
    threshold: Threshold
    actions: tuple[Action, ...]
    start: float = 0.0


@dataclass(frozen=True)
class SetTracer:
    """A well starts or stops adding a tracer to what it injects."""

    time: float
    well: str
    tracer: str
    is_on: bool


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


Event = Change | SetTracer | StartPeriod | Snapshot


@dataclass(frozen=True)
class Stage:
    """A stretch of time with the same controls."""

    name: str
    start: float
    end: float
    changes: list[SetControl]
    """The controls that are set at its start."""
    controls: dict[str, Control]
    """The control of every well, as long as no trigger has fired."""
    steps: list[float]
    """The length of each report step."""
    workovers: list[Perforate | SetSkin] = field(default_factory=list)
    """The perforations and skins that change at its start."""
    new_targets: list[SetTargets] = field(default_factory=list)
    """The groups whose targets change at its start."""
    doses: list[SetTracer] = field(default_factory=list)
    """The tracers that start or stop at its start."""


@dataclass(frozen=True)
class EventSchedule:
    wells: list[str]
    groups: dict[str, list[str]]
    """The wells of each group. Every well is in one. `FIELD` is not listed."""
    events: list[Event]
    """Of two controls for one well at one time, the later in this list holds."""
    duration: float
    report_step: float
    """The length of a report step, which events can shorten."""
    triggers: list[Trigger] = field(default_factory=list)
    shares: dict[str, float] = field(default_factory=dict)
    """Each well's weight in sharing a group's target, which is the part of it that is in the model."""

    @property
    def actions(self) -> list[Action]:
        """Every change that can happen, at a time or by a trigger."""
        timed = [event for event in self.events if isinstance(event, Change)]
        return [*timed, *(action for trigger in self.triggers for action in trigger.actions)]

    @property
    def control_events(self) -> list[SetControl]:
        """Every control that a well can take, at a time or by a trigger."""
        return [action for action in self.actions if isinstance(action, SetControl)]

    def members(self, group: str) -> list[str]:
        return self.wells if group == FIELD else self.groups[group]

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
        """Return the stretches of time from each new period or timed change to the next."""
        snapshots = sorted({event.time for event in self.events if isinstance(event, Snapshot)})
        by_time: dict[float, list[Event]] = {}
        start = -math.inf
        for event in sorted(self.events, key=lambda event: event.time):
            if not isinstance(event, Snapshot) and event.time < self.duration * (1 - SAME_TIME):
                start = event.time if event.time * (1 - SAME_TIME) > start else start
                by_time.setdefault(start, []).append(event)
        stages: list[Stage] = []
        name = ""
        controls: dict[str, Control] = {}
        for start, end in itertools.pairwise([*sorted(by_time), self.duration]):
            name = next((event.name for event in by_time[start] if isinstance(event, StartPeriod)), name)
            changes = {event.well: event for event in by_time[start] if isinstance(event, SetControl)}
            controls = controls | {well: event.control for well, event in changes.items()}
            steps = _steps(start, end, self.report_step, snapshots)
            workovers = [event for event in by_time[start] if isinstance(event, Perforate | SetSkin)]
            targets = {event.group: event for event in by_time[start] if isinstance(event, SetTargets)}
            doses = [event for event in by_time[start] if isinstance(event, SetTracer)]
            more = workovers, [*targets.values()], doses
            stages.append(Stage(name, start, end, [*changes.values()], controls, steps, *more))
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
