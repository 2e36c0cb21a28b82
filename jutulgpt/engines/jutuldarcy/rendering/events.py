"""The schedule as a list of events in Julia, for all that a few sets of forces in turn cannot state."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from jutulgpt.engines.jutuldarcy.rendering.controls import control_source, limit_source, produced_stream
from jutulgpt.engines.jutuldarcy.rendering.literals import number, quoted, repeating, symbol, vector
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.controls import Control, Stream
from jutulgpt.spec.events import (
    FIELD,
    Action,
    EventSchedule,
    GroupTarget,
    Perforate,
    SetControl,
    SetSkin,
    SetTargets,
    SetTracer,
    ShutWell,
    Stage,
    StopRun,
    Trigger,
)
from jutulgpt.spec.model import Spec
from jutulgpt.spec.well_index import well_index

MOST_PERIODS = 12
"""With more distinct sets of controls than this, a list of events is the shorter to read."""
MOST_RATES = 6
"""A well that takes more rates than this under one kind of control has them as a table."""
_MOST_RUNS_OF_STEPS = 12
_ONE_LINE = 80
_STREAMS: tuple[Stream, ...] = ("water", "oil", "gas", "liquid", "total")


@dataclass(frozen=True)
class RateTable:
    """Julia source. The action is written in terms of `rate`."""

    times: str
    rates: str
    action: str


@dataclass(frozen=True)
class EventList:
    """What the templates of events need. Each text is Julia source."""

    timed: list[tuple[str, str]]
    """Each action comes after the time or the times at which it is taken."""
    tables: list[RateTable]
    triggers: list[str]
    steps: str
    groups: dict[str, list[str]]
    shares: dict[str, float]
    skins: dict[str, list[float]]
    """Each well whose skin changes has, for each cell, the logarithm of the equivalent radius over its own."""
    phase_rows: dict[Stream, list[int]]
    produced_limits: dict[Stream, str]
    has_targets: bool
    shares_rates: bool
    """The script has to work out some wells' surface rates within each step."""

    @property
    def source(self) -> str:
        return " ".join([*(action for _, action in self.timed), *(each.action for each in self.tables), *self.triggers])


def event_list(spec: Spec, arrays: Arrays, schedule: EventSchedule) -> EventList | None:
    """Return the schedule as events, or None where a few periods with fixed controls say it all."""
    actions, stages = schedule.actions, schedule.stages()
    controls = [event.control for event in schedule.control_events]
    has_targets = any(isinstance(action, SetTargets) for action in actions)
    shares_rates = has_targets or any(control.control == "reservoir_rate" for control in controls)
    needs_manager = (
        shares_rates
        or bool(schedule.triggers)
        or any(control.uptime not in (None, 1) for control in controls)
        or any(isinstance(action, Perforate | SetSkin) for action in actions)
    )
    if not schedule.wells or not (needs_manager or _is_long(stages)):
        return None
    writer = _Writer(spec, arrays)
    timed, tables = writer.timed(stages)
    named = {action.group for action in actions if isinstance(action, SetTargets)}
    named |= {trigger.threshold.group for trigger in schedule.triggers if trigger.threshold.group}
    skinned = dict.fromkeys(action.well for action in actions if isinstance(action, SetSkin))
    return EventList(
        timed=timed,
        tables=tables,
        triggers=[writer.trigger(trigger) for trigger in schedule.triggers],
        steps=_steps([step for stage in stages for step in stage.steps]),
        groups={name: schedule.members(name) for name in (FIELD, *schedule.groups) if name in named},
        shares={well: schedule.shares.get(well, 1.0) for well in schedule.wells},
        skins={well: _log_radius_ratios(spec, arrays, well) for well in skinned},
        phase_rows={stream: _rows(stream, list(spec.fluid.phases)) for stream in _STREAMS},
        produced_limits={stream: produced_stream(stream, spec.fluid)[1] for stream in _STREAMS},
        has_targets=has_targets,
        shares_rates=shares_rates,
    )


def _is_long(stages: list[Stage]) -> bool:
    distinct: list[dict[str, Control]] = []
    for stage in stages:
        if stage.controls not in distinct:
            distinct.append(stage.controls)
        if len(distinct) > MOST_PERIODS:
            return True
    return False


def _steps(steps: list[float]) -> str:
    folded = repeating(steps, "*day")
    return folded if folded.count("\n") <= _MOST_RUNS_OF_STEPS else vector(steps, "*day")


def _rows(stream: Stream, phases: list[str]) -> list[int]:
    """Return the phases that a stream counts, numbered from one."""
    counted = {"liquid": ("water", "oil"), "total": tuple(phases)}.get(stream, (stream,))
    return [row for row, phase in enumerate(phases, start=1) if phase in counted]


def _log_radius_ratios(spec: Spec, arrays: Arrays, name: str) -> list[float]:
    """An index is inversely proportional to this plus the skin, so two indices give it. A tight cell takes any."""
    well = spec.wells[name]
    damaged = spec.model_copy(update={"wells": spec.wells | {name: well.model_copy(update={"skin": well.skin + 1})}})
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = 1 / (well_index(spec, arrays, name) / well_index(damaged, arrays, name) - 1) - well.skin
    return [round(ratio, 9) if np.isfinite(ratio) else 100.0 for ratio in ratios.tolist()]


def _times(times: list[float]) -> str:
    return number(times[0], "*day") if len(times) == 1 else vector(times, "*day")


@dataclass(frozen=True)
class _Writer:
    spec: Spec
    arrays: Arrays

    def timed(self, stages: list[Stage]) -> tuple[list[tuple[str, str]], list[RateTable]]:
        """Return the actions with their times, each written once, and apart from them the tables of rates."""
        on_rate: dict[str, list[SetControl]] = defaultdict(list)
        for stage in stages:
            for change in stage.changes:
                if change.control.control == "rate":
                    on_rate[self._control(change, "rate")].append(replace(change, time=stage.start))
        tabled = {key: rows for key, rows in on_rate.items() if len({row.control.rate for row in rows}) > MOST_RATES}
        in_tables = {(row.time, row.well) for rows in tabled.values() for row in rows}
        times: dict[str, list[float]] = defaultdict(list)
        for stage in stages:
            for action in self._last_of_each(stage):
                if not (isinstance(action, SetControl) and (stage.start, action.well) in in_tables):
                    times[self.action(action)].append(stage.start)
        tables = [
            RateTable(
                _times([row.time for row in rows]), vector([row.control.rate or 0 for row in rows], "/day"), action
            )
            for action, rows in tabled.items()
        ]
        return [(_times(when), action) for action, when in times.items()], tables

    @staticmethod
    def _last_of_each(stage: Stage) -> Iterator[Action | SetTracer]:
        """Yield the actions at the start of a stage that no other undoes at once, so that their order is free."""
        yield from stage.changes
        yield from {(type(workover), workover.well): workover for workover in stage.workovers}.values()
        yield from stage.new_targets
        yield from {dose.tracer: dose for dose in stage.doses}.values()

    def action(self, action: Action | SetTracer) -> str:
        match action:
            case SetControl():
                return self._control(action)
            case ShutWell():
                return f"ShutWell({symbol(action.well)})"
            case Perforate():
                layers = self.arrays.ijk[self.arrays.wells[action.well], 2] + 1
                is_open = ((action.layers[0] <= layers) & (layers <= action.layers[1])).astype(int).tolist()
                return f"Perforate({symbol(action.well)}, {is_open})"
            case SetSkin():
                return f"SetSkin({symbol(action.well)}, {number(action.skin)})"
            case SetTargets():
                return f"SetTargets({quoted(action.group)}, [{', '.join(map(_target, action.targets))}])"
            case SetTracer():
                tracer = list(self.spec.tracers).index(action.tracer) + 1
                return f"SetTracer({symbol(action.well)}, {tracer}, {str(action.is_on).lower()})"
            case StopRun():
                return "StopRun()"

    def _control(self, event: SetControl, rate: str | None = None) -> str:
        control, keywords = event.control, []
        if limit := limit_source(control, self.spec.fluid):
            keywords.append(f"limits = {limit}")
        if control.control != "shut" and control.uptime:
            keywords.append(f"uptime = {number(control.uptime)}")
        if control.control == "reservoir_rate" and control.reservoir_rate:
            factor = f"{number(control.uptime)}*" if control.uptime else ""
            keywords.append(f"reservoir_rate = {factor}{number(control.reservoir_rate, '/day')}")
        if event.reopens:
            keywords.append("reopens = true")
        arguments = f"{symbol(event.well)}, {control_source(control, self.spec.fluid, rate)}"
        if not keywords:
            return f"SetControl({arguments})"
        options = ", ".join(keywords)
        gap = " " if len(arguments + options) < _ONE_LINE else "\n    "
        return f"SetControl({arguments};{gap}{options})"

    def trigger(self, trigger: Trigger) -> str:
        threshold = trigger.threshold
        watched = (
            symbol(threshold.well) if threshold.well else quoted(threshold.group) if threshold.group else "nothing"
        )
        unit = "/day" if threshold.quantity.endswith("_rate") else ""
        unit = "*bar" if threshold.quantity in ("bhp", "mean_pressure") else unit
        condition = f":{threshold.quantity}, {'>' if threshold.is_above else '<'}, {number(threshold.value, unit)}"
        actions = [self.action(action) for action in trigger.actions]
        gap = "\n    " if any(isinstance(action, SetControl | SetTargets) for action in trigger.actions) else " "
        start = f"; start = {number(trigger.start, '*day')}" if trigger.start else ""
        return f"trigger({quoted(trigger.name)}, {watched}, {condition},{gap}{f',{gap}'.join(actions)}{start})"


def _target(target: GroupTarget) -> str:
    unit = "/day" if target.mode in ("rate", "reservoir_rate") else ""
    return f"GroupTarget(:{target.kind}, :{target.mode}, :{target.phase}, {number(target.value, unit)})"
