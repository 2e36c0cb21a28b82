"""What the keys of wells, events and groups ask of a deck's schedule."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.edits.conditions import stated_condition, watched
from jutulgpt.engines.decks.edits.deck_wells import DeckWells
from jutulgpt.engines.decks.edits.lift_tables import assume_lift_tables
from jutulgpt.engines.decks.edits.pressure_limits import assume_pressure_limits
from jutulgpt.engines.decks.edits.stated import CONTROL_PARTS, PHASE_RATES, Stated
from jutulgpt.engines.schedule_edits import GroupEvent, NewWell, ScheduleEdits, WellEvent
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.edits import Edit
from jutulgpt.ledger.keys import Key
from jutulgpt.spec.conditions import Condition, economic_rate
from jutulgpt.spec.events import FIELD, SetTargets, Threshold
from jutulgpt.spec.fields import NAME_PATTERN
from jutulgpt.spec.group_timelines import typed_targets
from jutulgpt.spec.groups import INJECTION_TARGETS, GroupTargets
from jutulgpt.spec.selection import named_wells
from jutulgpt.spec.stated_events import StatedEvent

_ECONOMIC_LIMITS = ("max_water_cut", "max_gas_oil_ratio", "min_rate")
_LIFE = ("start", "start_date", "stop", "stop_date", "uptime", "cell", "layers", "perforations", *_ECONOMIC_LIMITS)
_NEW_CONTROL = ("kind", "control", "phase", "thp", "thp_limit", *PHASE_RATES)
"""With one of these a well's whole first control is stated anew. Without, a number is edited where it stands."""
_ROLES = ("producer", "injector")
_OF_NEW_WELLS = "kind, cell, layers, radius, skin, group, start, stop, uptime, a control and economic limits"


def schedule_keys(edits: Iterable[Edit], wells: Iterable[str]) -> set[str]:
    """Return the keys that ask for a change of the schedule, and not of one number in the deck."""
    keys, known = [Key(edit.key) for edit in edits], set(wells)
    restated = {key.well for key in keys if key.section == "wells" and key.name in _NEW_CONTROL}
    if any(key.section in _ROLES and key.name == "bhp_limit" for key in keys):
        restated |= {key.well for key in keys if key.section == "wells" and key.name in ("bhp", "bhp_limit")}
    placed = {key.well for key in keys if key.section == "wells" and key.name in ("cell", "kind")} - known
    drilled = any(key.section == "events" and key.name == "cell" for key in keys)

    def is_of_schedule(key: Key) -> bool:
        if key.section != "wells":
            return key.section in ("events", "groups", *_ROLES)
        is_new = key.well in placed or (drilled and key.well not in known)
        return is_new or key.name in _LIFE or (key.well in restated and key.name in CONTROL_PARTS)

    return {key.text for key in keys if is_of_schedule(key)}


class Requests:
    """It reads the edits into `asked`. What it has to assume is in `wells.assumed`."""

    def __init__(self, deck: Deck, edits: Iterable[Edit]) -> None:
        self.wells = DeckWells(deck)
        self.asked = ScheduleEdits(forecast_start=self.wells.timeline.schedule.forecast_start)
        self._unlimited: set[tuple[str, str]] = set()
        """The key and the well of each event that drills or converts, and states no pressure limit."""
        self._waiting: set[str] = set()
        """These new wells have no start of their own."""
        owners: dict[str, list[Edit]] = {}
        for edit in edits:
            parts = Key(edit.key).parts
            owners.setdefault(".".join(parts[: 1 if parts[0] in _ROLES else 2]), []).append(edit)
        if owners and not self.wells.timeline.blocks:
            raise UnclearError(f"{deck.name} has no TSTEP or DATES, so nothing can happen in its schedule.")
        self._stated = {key: Stated(key, each, self.wells) for key, each in owners.items()}
        self._drills: dict[str, Stated] = {}
        events = {stated: stated.take("wells") for stated in self._under("events")}
        for stated, names in events.items():
            if stated.has("cell") and len(names or ()) == 1:
                self._drills[names[0]] = stated
                self._stated.setdefault(f"wells.{names[0]}", Stated(f"wells.{names[0]}", [], self.wells))
        for stated in self._under("wells"):
            self._read_well(stated, Key(stated.key).name)
        for role in (role for role in _ROLES if role in self._stated):
            self._read_role(self._stated[role])
        times = {stated: stated.time("at", "date") for stated in events}
        for stated in sorted(events, key=lambda stated: (times[stated] is None, times[stated] or 0.0)):
            self._read_event(stated, events[stated], times[stated])
        for stated in self._under("groups"):
            targets = stated.take_all(GroupTargets.model_fields)
            self._add_targets(stated, Key(stated.key).name, targets, self.wells.undated(), None)
            stated.refuse_the_rest("a group there is one of the deck's own, and takes only targets")
        self._finish()

    def _under(self, section: str) -> list[Stated]:
        return [stated for key, stated in self._stated.items() if Key(key).section == section]

    def _read_well(self, stated: Stated, well: str) -> None:
        start, stop = stated.time("start", "start_date"), stated.time("stop", "stop_date")
        if start is not None and stop is not None and stop <= start:
            raise UnclearError(f"`{stated.key}.stop` is not after the well starts.")
        is_shut, fields = stated.shuts(), stated.control() | stated.take_all(["uptime"])
        if well not in self.wells.timeline.schedule.wells:
            self._add_well(stated, well, fields, start)
        else:
            self._change_well(stated, well, fields, start)
        for time in (
            time for time in (self.wells.undated(self._start(well)) if is_shut else None, stop) if time is not None
        ):
            self._add(stated.key, well, {"action": "shut", "at": time})
        self._read_limits(stated, [well])
        stated.refuse_the_rest(f"a well that is added to a deck is vertical, and takes {_OF_NEW_WELLS}")

    def _first_time(self, well: str) -> float:
        """Return the time of a well's first control in the deck, or zero for a new well."""
        return next((block.time for block in self.wells.timeline.blocks if well in block.settings), 0.0)

    def _change_well(self, stated: Stated, well: str, fields: dict[str, Any], start: float | None) -> None:
        if well not in self.wells.kinds:
            raise UnclearError(f"`{stated.key}` cannot be changed, since {self.wells.deck.name} never controls {well}.")
        if cell := stated.cell():
            self.asked.moves[well] = cell
        if layers := stated.layers():
            self._add(stated.key, well, {"action": "change", "at": self._first_time(well), "perforations": layers})
        if fields:
            first = self.wells.undated(self._first_time(well))
            action = "convert" if self._is_conversion(well, fields, first) else "change"
            self._add(stated.key, well, {"action": action, "at": first, **fields})
            self.wells.kinds[well] = fields.get("kind", self.wells.kinds[well])
        if start is not None:
            self._open_later(stated.key, well, start)

    def _open_later(self, key: str, well: str, start: float) -> None:
        if start > (first := self._first_time(well)):
            self._add(key, well, {"action": "shut", "at": first})
        self._add(key, well, {"action": "open", "at": start})

    def _is_conversion(self, well: str, fields: dict[str, Any], time: float) -> bool:
        kind, phase = self._role(well, time)
        return fields.get("kind", kind) != kind or (kind == "injector" and fields.get("phase", phase) != phase)

    def _role(self, well: str, time: float) -> tuple[str, str | None]:
        """Return what a well is at a time and what it injects, after the conversions that have been read."""
        earlier = [each.event for each in self.asked.timed(well) if each.event.kind and each.time <= time]
        if converted := [event for event in earlier if event.action in ("convert", "drill")]:
            return str(converted[-1].kind), converted[-1].phase
        setting = self.wells.setting(well, time)
        return (setting.kind, setting.phase) if setting else (self.wells.kinds[well], None)

    def _add_well(self, stated: Stated, well: str, fields: dict[str, Any], start: float | None) -> None:
        wells, key, drill = self.wells, stated.key, self._drills.get(well)
        place = drill or stated
        fields |= drill.control() if drill else {}
        cell, twins = place.cell(), [name for name in wells.kinds if name.lower() == well.lower()]
        if stated.has("heel", "toe", "path", "length", "position", "place"):
            raise UnclearError(f"`{key}` is added to a deck, so it is vertical. Place it by `cell` and `layers`.")
        if cell and "kind" in fields and "control" not in fields and not twins:
            raise UnclearError(f"The new well {well} needs a target. Give `{place.key}.rate` or `{place.key}.bhp`.")
        if twins or not (cell and {"kind", "control"} <= fields.keys() and re.fullmatch(NAME_PATTERN, well)):
            raise UnclearError(
                f"{wells.deck.name} has no well {well}. Its wells are {', '.join(wells.kinds):.300}. To add one, give "
                "a new name with its `kind`, its `cell`, and a `rate` or a `bhp`."
            )
        if stated.take("direction") not in (None, "z"):
            raise UnclearError(f"`{key}.direction` cannot be set on a deck, to which only vertical wells are added.")
        whole = [1, wells.deck.dims[2]]
        layers = place.layers() or stated.layers() or wells.assume(f"{key}.perforations", whole, "all of the layers")
        is_diameter, size = stated.has("diameter"), stated.take("radius", "diameter")
        radius = size / (1 + is_diameter) if size else wells.usual_radius(f"{key}.radius")
        skin = stated.take("skin") if stated.has("skin") else wells.assume(f"{key}.skin", 0.0, "an undamaged well")
        group = stated.take("group") or wells.usual_group(f"{key}.group", fields["kind"])
        if not re.fullmatch(r"[\w.-]{1,40}", str(group)) or group == FIELD:
            raise UnclearError(f"`{key}.group` must be the name of a group under {FIELD}.")
        self.asked.new_wells[well] = NewWell(cell, (layers[0], layers[1]), radius, skin, str(group))
        wells.add(well, fields["kind"], str(group))
        if start is None:
            self._waiting.add(well)
            start = self.asked.forecast_start if drill else wells.undated()
        self._add(key, well, {"action": "drill", "at": start, **fields})

    def _read_role(self, stated: Stated) -> None:
        wells = named_wells(stated.key, [stated.key], self.wells.kinds, {})
        for part, value in stated.take_all(["uptime", "bhp_limit"]).items():
            own = (part, part.removesuffix("_limit"))
            for well in wells:
                if not any(getattr(change.event, name) for change in self.asked.timed(well) for name in own):
                    time = self.wells.undated(self._start(well))
                    self._add(f"{stated.key}.{part}", well, {"action": "change", "at": time, part: value})
        self._read_limits(stated, wells)
        stated.refuse_the_rest(
            "all wells of a kind take only `bhp_limit`, `uptime` and economic limits. Use an event for the rest"
        )

    def _start(self, well: str) -> float:
        """Return the time from which a well, which may be a new one, has a control."""
        return self.asked.timed(well)[0].time if well in self.asked.new_wells else self._first_time(well)

    def _read_limits(self, stated: Stated, wells: list[str]) -> None:
        for part, value in stated.take_all(_ECONOMIC_LIMITS).items():
            quantity: Any = part[4:] if part != "min_rate" else economic_rate(self.wells.deck.phases)
            stated.require_phases(part, quantity)
            for well in wells:
                self.wells.undated(self._start(well))
                own = self.asked.limits.setdefault(well, [])
                if all(limit.quantity != quantity for limit in own):
                    own.append(Threshold(quantity, part != "min_rate", value, well))

    def _read_event(self, stated: Stated, names: list[str] | None, time: float | None) -> None:
        key, action, group = stated.key, stated.take("action"), stated.take("group")
        wells = named_wells(f"{key}.wells", names, self.wells.kinds, self.wells.groups) if names else []
        condition = stated_condition(stated, wells, self.wells)
        if (condition is None) == (time is None):
            raise UnclearError(f"`{key}` takes either a time or a date in `at`, or a condition in `when`.")
        time = self.wells.undated() if time is None else time
        if stated.has(*_ECONOMIC_LIMITS):
            raise UnclearError(f"`{key}` takes no economic limit. Put it under `producer` or `wells.NAME`.")
        targets = stated.take_all(GroupTargets.model_fields, under="targets.") | stated.take_all(INJECTION_TARGETS)
        if not wells and (group or not (condition and condition.of in self.wells.kinds)):
            targets |= stated.take_all((*PHASE_RATES, "reservoir_rate"))
        if action == "stop":
            if not condition or wells:
                raise UnclearError(f"`{key}` stops the whole run on a condition. For a time, set `schedule.duration`.")
            self.asked.stops[Key(key).name] = watched(key, condition, None, self.wells)
        elif targets and not wells:
            self._add_targets(stated, group or FIELD, targets, time, condition)
        elif not targets:
            wells = wells or self._implied(key, group, condition)
            self._read_well_event(stated, action, wells, None if condition else time, condition)
        else:
            raise UnclearError(f"`{key}` sets a group's target, so it takes no `wells`.")
        stated.refuse_the_rest("this event has no use for it")

    def _implied(self, key: str, group: str | None, condition: Condition | None) -> list[str]:
        """Return the wells of an event that names none: its group's, the one that it watches, or all that it may."""
        name = group or (condition.of if condition and condition.of in self.wells.kinds else None)
        if not name and condition and not condition.of and condition.quantity not in ("bhp", "mean_pressure"):
            name = "injectors" if condition.quantity == "injection_rate" else "producers"
        if not name:
            raise UnclearError(f"`{key}.wells` is not given. Name the wells, or write producers or injectors.")
        return named_wells(f"{key}.wells", [name], self.wells.kinds, self.wells.groups)

    def _read_well_event(
        self, stated: Stated, action: str | None, wells: list[str], time: float | None, condition: Condition | None
    ) -> None:
        action = "shut" if stated.shuts() else action
        fields = stated.control() | stated.take_all(["uptime", "skin"])
        fields |= {"perforations": layers} if (layers := stated.layers()) else {}
        for well in wells:
            threshold = watched(stated.key, condition, well, self.wells) if condition else None
            meant = action or ("drill" if self._drills.get(well) is stated else "change")
            if meant == "change" and self._is_conversion(well, fields, self._or_forecast(time)):
                meant = "convert"
            if (meant == "shut" and fields) or (meant in ("change", "perforate", "convert") and not fields):
                raise UnclearError(f"`{stated.key}` must either shut its wells, or say what changes of them.")
            if meant == "drill" or (meant == "open" and self._opens_first(well)):
                self._drill(stated.key, well, time)
                meant = "open"
            self._add(stated.key, well, {"action": meant, "at": time, **fields}, threshold)

    def _opens_first(self, well: str) -> bool:
        """Return whether a new well has no start of its own, and so waits for an event that opens it."""
        return well in self._waiting and all(each.is_open is not False for each in self.asked.timed(well))

    def _or_forecast(self, time: float | None) -> float:
        return self.asked.forecast_start if time is None else time

    def _drill(self, key: str, well: str, time: float | None) -> None:
        """Keep a well shut until an event drills it. A new one is defined at the time, where that is known."""
        if time is not None and self._opens_first(well):
            for first in self.asked.timed(well):
                if first.time == self.asked.forecast_start and Key(first.key).section != "events":
                    later = replace(first, event=first.event.model_copy(update={"at": time}))
                    self.asked.well_events[self.asked.well_events.index(first)] = later
            self._waiting.remove(well)
        elif time is None or time > self._start(well):
            self._add(key, well, {"action": "shut", "at": self._start(well)})

    def _add(self, key: str, well: str, fields: dict[str, Any], threshold: Threshold | None = None) -> None:
        """Add an event, with what a well that is new or of a new kind needs besides."""
        if fields["action"] in ("convert", "drill"):
            before, _ = self._role(well, self._or_forecast(fields["at"]))
            is_new_fluid = before == "injector" and fields.get("phase") in ("water", "gas")
            kind = fields.setdefault("kind", before if is_new_fluid else _ROLES[before == "producer"])
            self.wells.converted.setdefault(well, set()).add(kind)
            is_new = kind != before or fields["action"] == "drill"
            if "phase" not in fields and (kind == "injector" or fields.keys() & {"rate", "rate_limit"}):
                fields["phase"] = self.wells.usual_phase(f"{key}.phase", kind)
            if is_new and fields.get("control") != "bhp" and "bhp_limit" not in fields:
                self._unlimited.add((key, well))
        if self._role(well, self._or_forecast(fields["at"]))[0] == fields.get("kind") and fields["action"] == "change":
            del fields["kind"]
        if fields.get("kind") == "injector" and fields.get("phase") in ("liquid", "total"):
            raise UnclearError(f"`{key}.phase` must be what the well injects, such as water or gas.")
        try:
            self.asked.well_events.append(WellEvent(key, well, StatedEvent(**fields), threshold))
        except ValidationError as fault:
            problem = fault.errors()[0]
            raise UnclearError(f"`{key}.{problem['loc'][0]}`: {problem['msg']}.") from None

    def _add_targets(
        self, stated: Stated, name: str, targets: dict[str, float], time: float, condition: Condition | None
    ) -> None:
        groups = self.wells.groups
        if (group := next((each for each in groups if each.lower() == name.lower()), None)) is None:
            raise UnclearError(
                f"`{stated.key}`: there is no group {name:.60}. The groups are {', '.join(groups):.300}."
            )
        times = [time, *(block.time for block in self.wells.timeline.blocks if block.time > time), *self.asked.times]
        wells = [well for well in groups[group] if well in self.wells.kinds]
        roles = {self._role(well, later) for later in set(times) if later >= time for well in wells}
        injected = {str(phase) for kind, phase in roles if kind == "injector"}
        for part in targets:
            stated.require_phases(part, part)
        change = SetTargets(time, group, typed_targets(group, targets, injected))
        for target in change.targets:
            if target.mode == "reservoir_rate" and "oil" not in self.wells.deck.phases:
                raise UnclearError(f"`{stated.key}`: OPM Flow cannot hold a group to a reservoir rate without oil.")
            if target.phase not in injected if target.kind == "injector" else "producer" not in dict(roles):
                who = f"{target.phase} injector" if target.kind == "injector" else "producer"
                raise UnclearError(f"`{stated.key}` gives {group} a target, but it has no {who} to follow it.")
        if change.targets:
            threshold = watched(stated.key, condition, group, self.wells) if condition else None
            self.asked.group_events.append(GroupEvent(stated.key, change, threshold))

    def _is_always_open(self, change: WellEvent) -> bool:
        setting, own = self.wells.setting(change.well, change.time), self.asked.well_events
        is_shut = any(each.is_open is False for each in own if each.well == change.well)
        is_event = Key(change.key).section == "events"
        return (
            is_event
            and setting is not None
            and setting.is_open
            and not is_shut
            and change.well not in self.asked.limits
        )

    def _finish(self) -> None:
        assume_lift_tables(self.asked, self.wells, self._unlimited)
        assume_pressure_limits(self.asked, self.wells, self._unlimited)
        self.asked.well_events.sort(key=lambda change: change.time)
        self.asked.group_events.sort(key=lambda each: each.change.time)
        for change in self.asked.well_events:
            if change.threshold is None and change.time < self._start(change.well) - 0.01:
                raise UnclearError(
                    f"`{change.key}` comes before {change.well} has its first control, on day "
                    f"{self._start(change.well) / 86400:.6g}. To drill it earlier, edit the deck or add a new well."
                )
            if change.event.action == "open" and not change.sets_control and self._is_always_open(change):
                raise UnclearError(
                    f"`{change.key}` opens {change.well}, which nothing shuts before. To keep it shut until then, "
                    "use `action=drill`."
                )
        for well in self.asked.limits:
            if "producer" not in self.wells.roles(well):
                raise UnclearError(f"{well} never produces, so an economic limit has no effect on it.")
