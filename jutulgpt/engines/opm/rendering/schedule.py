"""A spec's events, triggers and report steps, as the rest of its deck's schedule."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from jutulgpt.engines.decks.schedule import date_record
from jutulgpt.engines.decks.writing import actions
from jutulgpt.engines.decks.writing.controls import control_keywords, possible_rates, record_of, uptime_keywords
from jutulgpt.engines.decks.writing.targets import guide_keywords, target_keywords
from jutulgpt.engines.decks.writing.text import Record, listed, report_steps
from jutulgpt.engines.opm.rendering import tracers, wells
from jutulgpt.engines.opm.rendering.lift import LiftTables
from jutulgpt.engines.opm.rendering.text import keyword
from jutulgpt.formats.keywords import Keyword
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.controls import Control
from jutulgpt.spec.events import (
    Action,
    EventSchedule,
    GroupTarget,
    Perforate,
    SetControl,
    SetSkin,
    SetTargets,
    ShutWell,
    StopRun,
)
from jutulgpt.spec.model import Spec
from jutulgpt.units.constants import DAY
from jutulgpt.units.systems import SYSTEMS

_UNITS = SYSTEMS["METRIC"]


class RenderedSchedule:
    def __init__(self, spec: Spec, arrays: Arrays, schedule: EventSchedule) -> None:
        self._spec, self._arrays, self._schedule = spec, arrays, schedule
        self._start = date.fromisoformat(spec.schedule.start_date) if spec.schedule.start_date else None
        self._tables = LiftTables(spec, arrays, schedule)
        self._shuttable = {action.well for action in schedule.actions if isinstance(action, ShutWell)}
        self._with_uptime = {event.well for event in schedule.control_events if event.control.uptime}
        self._targets: dict[str, list[GroupTarget]] = {}
        """Each group has these targets at some time."""
        for change in schedule.actions:
            if isinstance(change, SetTargets):
                self._targets.setdefault(change.group, []).extend(change.targets)
        self._layers: dict[str, tuple[int, int]] = {}
        self._controls: dict[str, Control] = {}
        self._held: dict[str, tuple[GroupTarget, ...]] = {}
        """These three are what the timed events that have been written so far leave in force."""
        self._keywords = list(self._stages())

    def dimensions(self) -> Iterator[str]:
        """Yield what the schedule needs in RUNSPEC."""
        if self._start:
            yield keyword("START", "The date of day 0", date_record(self._start))
        if self._schedule.triggers:
            yield keyword("ACTDIMS", "Actions, lines, letters, conditions", actions.action_sizes(self._keywords))
        if self._targets:
            # After its default of three, Flow leaves injectors a little short of the voidage, and the pressure drifts.
            yield keyword("NUPCOL", "Iterations in which wells' shares of a target are brought up to date", [12])
        yield from self._tables.sizes()

    def text(self) -> Iterator[str]:
        yield from self._tables.keywords()
        yield from (each.text.removesuffix("\n") for each in self._keywords)

    def _stages(self) -> Iterator[Keyword]:
        if self._shuttable:
            yield from actions.shut_list("NEW")
        for stage in self._schedule.stages():
            since = f", from {self._start + timedelta(seconds=stage.start + 1)}" if self._start else ""
            days = f"day {stage.start / DAY:.6g} to {stage.end / DAY:.6g}"
            yield Keyword("", f"-- Period {stage.name}: {days}{since}\n\n")
            self._controls = stage.controls
            self._held |= {change.group: change.targets for change in stage.new_targets}
            self._layers |= {change.well: change.layers for change in stage.workovers if isinstance(change, Perforate)}
            yield from self._changes([*stage.workovers, *stage.changes, *stage.new_targets], in_action=False)
            shut = [change.well for change in stage.changes if change.control.control == "shut"]
            yield from map(_as_keyword, wells.stops(self._spec, shut))
            yield from map(_as_keyword, tracers.doses(self._spec, stage))
            for number, trigger in enumerate(self._schedule.triggers if not stage.start else [], start=1):
                body = self._changes(trigger.actions, in_action=True)
                yield from actions.action_keywords(trigger, number, body, self._spec.fluid.phases, _UNITS)
            yield report_steps(stage.steps, _UNITS)

    def _changes(self, changes: Sequence[Action], in_action: bool) -> Iterator[Keyword]:
        yield from self._workovers(changes)
        controls = [change for change in changes if isinstance(change, SetControl)]
        yield from self._new_controls(controls, in_action)
        targets = [change for change in changes if isinstance(change, SetTargets)]
        for change in targets:
            earlier = self._targets[change.group] if in_action or change.time else []
            yield from target_keywords(change, earlier, self._spec.fluid.phases, _UNITS, in_action)
        if self._targets and (controls or targets):
            yield from self._guide_rates(controls, targets)
        shut = [change.well for change in changes if isinstance(change, ShutWell)]
        yield from actions.shut_list("ADD", shut)
        yield from listed("WELOPEN", "Name, status", [[well, "SHUT"] for well in shut])
        if any(isinstance(change, StopRun) for change in changes):
            yield actions.end_of_run()

    def _new_controls(self, changes: list[SetControl], in_action: bool) -> Iterator[Keyword]:
        phases = self._spec.fluid.phases
        shuttable = [change for change in changes if change.well in self._shuttable and (in_action or change.time)]
        yield from actions.shut_list("DEL", [change.well for change in shuttable if change.reopens])
        records = {
            change.well: record_of(change.control, phases, self._tables.number(change.well, change.control))
            for change in changes
        }
        yield from control_keywords(records, _UNITS, possible_rates(phases) if in_action else ())
        uptimes = {change.well: change.control.uptime or 1.0 for change in changes if change.well in self._with_uptime}
        yield from uptime_keywords(uptimes)
        if not all(change.reopens for change in shuttable):
            yield from actions.still_shut()

    def _guide_rates(self, controls: list[SetControl], targets: list[SetTargets]) -> Iterator[Keyword]:
        """Yield the guide rates of the wells whose control or group changes, in the rate that they then share."""
        schedule = self._schedule
        kinds = {well: control.kind for well, control in self._controls.items()}
        kinds |= {change.well: change.control.kind for change in controls}
        production: dict[str, GroupTarget | None] = {well: None for well, kind in kinds.items() if kind == "producer"}
        # A target that is not in force yet stands in for one that a trigger may have set by then.
        for held in (self._targets, self._held, {change.group: change.targets for change in targets}):
            for group, target in ((group, target) for group, each in held.items() for target in each):
                members = schedule.members(group) if target.kind == "producer" else []
                production |= {well: target for well in members if well in production}
        changed = {change.well for change in controls}.union(*(schedule.members(change.group) for change in targets))
        shares = {well: schedule.shares.get(well, 1.0) for well in schedule.wells if well in changed}
        return guide_keywords(shares, production, self._spec.fluid.phases)

    def _workovers(self, changes: Sequence[Action]) -> Iterator[Keyword]:
        skins = {change.well: change.skin for change in changes if isinstance(change, SetSkin)}
        layers = {well: self._layers[well] for well in skins if well in self._layers}
        layers |= {change.well: change.layers for change in changes if isinstance(change, Perforate)}
        if skins:
            treated = {well: self._spec.wells[well].model_copy(update={"skin": skin}) for well, skin in skins.items()}
            spec = self._spec.model_copy(update={"wells": self._spec.wells | treated})
            yield from map(_as_keyword, wells.perforations(spec, self._arrays, list(skins)))
        records: list[Record] = []
        for well, (first, last) in layers.items():
            cells = (self._arrays.ijk[self._arrays.wells[well]] + 1).tolist()
            # Flow shuts a well as soon as it has no open perforation, so the open ones come first.
            records += [[well, "OPEN", *cell] for cell in cells if first <= cell[2] <= last]
            records += [[well, "SHUT", *cell] for cell in cells if not first <= cell[2] <= last]
        yield from listed("WELOPEN", "Name, status of the perforation, i, j, k", records)


def _as_keyword(text: str) -> Keyword:
    return Keyword(text.partition("\n")[0], f"{text}\n", section="SCHEDULE")
