"""Edits to a deck's wells and schedule, as an editor makes them and as a check reads them back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from jutulgpt.spec.controls import LIMITS
from jutulgpt.spec.events import SetTargets, Threshold
from jutulgpt.spec.stated_events import StatedEvent


@dataclass(frozen=True)
class WellEvent:
    """What happens to one well."""

    key: str
    """The user stated it under this key, such as `events.infill` or `wells.P1`."""
    well: str
    event: StatedEvent
    threshold: Threshold | None = None
    """An event without one happens at its time."""
    is_assumed: bool = False
    """Whether it only keeps the well's limit at that of the deck's other wells."""
    lift: Mapping[int, str | None] = field(default_factory=dict)
    """These items of its control, the tubing-head limit, the lift table and the lift, are copied from those wells."""

    @property
    def name(self) -> str:
        return f"{self.key.partition('.')[2]}.{self.well}"

    @property
    def time(self) -> float:
        return self.event.at or 0.0

    @property
    def sets_control(self) -> bool:
        return bool(self.lift) or any(getattr(self.event, name) for name in ("kind", "control", "phase", *LIMITS))

    @property
    def is_open(self) -> bool | None:
        """Whether the well is open after the event, or None where that stays as it is."""
        return {"shut": False, "change": None, "perforate": None}.get(self.event.action, True)


@dataclass(frozen=True)
class NewWell:
    """A vertical well. Its first control is an event that drills it."""

    cell: tuple[int, int]
    layers: tuple[int, int]
    radius: float
    skin: float
    group: str


@dataclass(frozen=True)
class GroupEvent:
    key: str
    change: SetTargets
    """It has only the targets that change."""
    threshold: Threshold | None = None


@dataclass
class ScheduleEdits:
    new_wells: dict[str, NewWell] = field(default_factory=dict)
    moves: dict[str, tuple[int, int]] = field(default_factory=dict)
    """Each of these wells has its head in this cell, counted from one."""
    well_events: list[WellEvent] = field(default_factory=list)
    """The timed ones are in order of time."""
    limits: dict[str, list[Threshold]] = field(default_factory=dict)
    """Each of these wells is shut when it passes one of its economic limits."""
    group_events: list[GroupEvent] = field(default_factory=list)
    stops: dict[str, Threshold] = field(default_factory=dict)
    """Each of these events ends the run."""
    forecast_start: float = 0.0
    """The deck's history ends at this time. Economic limits and conditions hold from then on."""

    def timed(self, well: str) -> list[WellEvent]:
        return [change for change in self.well_events if change.well == well and change.threshold is None]

    @property
    def times(self) -> list[float]:
        """The times at which something happens."""
        at = [change.time for change in self.well_events] + [each.change.time for each in self.group_events]
        return sorted(set(at))
