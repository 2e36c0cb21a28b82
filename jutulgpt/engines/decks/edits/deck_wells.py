"""A deck's wells and groups as an edit finds them, and what it assumes from them for a well that it adds."""

from collections import Counter
from collections.abc import Hashable, Iterable
from datetime import timedelta
from typing import Any, TypeVar

from jutulgpt.engines.case import SURFACE_RATES
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.edits.blocks import Timeline
from jutulgpt.engines.decks.edits.perforations import DIAMETER
from jutulgpt.engines.decks.schedule import Setting, well_records
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.origins import Assumption
from jutulgpt.spec.events import FIELD
from jutulgpt.spec.keys import declaration
from jutulgpt.units.constants import DAY

_USUAL_RADIUS = 0.1
_FORECAST = "schedule.forecast_start"
Value = TypeVar("Value", bound=Hashable)


def _commonest(values: Iterable[Value]) -> Value | None:
    return next((value for value, _ in Counter(values).most_common(1)), None)


class DeckWells:
    def __init__(self, deck: Deck) -> None:
        self.deck, self.timeline = deck, Timeline(deck)
        schedule = self.timeline.schedule
        self._first = {well: settings[0] for well in schedule.wells if (settings := schedule.planned_settings(well))}
        self.kinds: dict[str, str] = {well: setting.kind for well, setting in self._first.items()}
        """Each well that has a control starts as this, after any history. The wells that an edit adds join them."""
        self._group_of: dict[str, str] = {}
        self._parents: dict[str, str] = {}
        for keyword in deck.all("WELSPECS", "GRUPTREE"):
            above = self._group_of if keyword.name == "WELSPECS" else self._parents
            above |= {name: keyword.item(1, record) or FIELD for record, name in well_records(keyword)}
        self.converted: dict[str, set[str]] = {}
        """The edits make each of these wells these kinds too."""
        self.assumed: list[Entry] = []

    @property
    def groups(self) -> dict[str, list[str]]:
        """The wells under each group, the field included."""
        groups: dict[str, list[str]] = {FIELD: []} | {name: [] for name in (*self._parents, *self._parents.values())}
        for well, group in self._group_of.items():
            parents = dict(self._parents)
            while group != FIELD:
                groups.setdefault(group, []).append(well)
                group = parents.pop(group, FIELD)
            groups[FIELD].append(well)
        return groups

    @property
    def largest_group(self) -> int:
        """The most wells or groups that one group has directly under it."""
        return max(Counter([*self._group_of.values(), *self._parents.values()]).values())

    def add(self, well: str, kind: str, group: str) -> None:
        self.kinds[well], self._group_of[well] = kind, group

    def roles(self, well: str) -> set[str]:
        """Return each kind that a well is at some time."""
        return {each.kind for each in self.timeline.schedule.settings(well)} | self.converted.get(well, set())

    def setting(self, well: str, time: float) -> Setting | None:
        """Return the deck's own control for a well at a time, or its first where that comes later."""
        return self.timeline.at(time).settings.get(well) or self._first.get(well)

    def assume(self, key: str, value: Any, reason: str) -> Any:
        unit = declared.unit if (declared := declaration(key)) else ""
        self.assumed.append(Entry(key=key, value=value, unit=unit, source="assumed", origin=Assumption(reason)))
        return value

    def usual_group(self, key: str, kind: str) -> str:
        alike = _commonest(self._group_of[well] for well, setting in self._first.items() if setting.kind == kind)
        group = alike or _commonest(self._group_of.values()) or "NEW"
        return str(self.assume(key, group, f"the group of most of the deck's {kind if alike else 'well'}s"))

    def usual_radius(self, key: str) -> float:
        records = ((keyword, record) for keyword in self.deck.all("COMPDAT") for record, _ in well_records(keyword))
        if diameter := _commonest(filter(None, (keyword.number(DIAMETER, record) for keyword, record in records))):
            radius = diameter * self.deck.units["length"].factor / 2
            return float(self.assume(key, radius, "as most of the deck's perforations have"))
        return float(self.assume(key, _USUAL_RADIUS, "a usual bore, since the deck states none"))

    def usual_pressure_limits(self, kind: str, since: float) -> list[tuple[float, float]]:
        """Return the bottom-hole pressure that most wells of a kind have as a target or a limit, by when it changes.

        The first is that at the time or, where none has one then, the next or the last that the deck states.
        """
        changes: list[tuple[float, float]] = []
        for block in self.timeline.blocks:
            pressures = (each.values.get("bhp") for each in block.settings.values() if each.kind == kind)
            limit = _commonest(stated.value for stated in pressures if stated)
            if limit and not (changes and changes[-1][1] == limit):
                changes.append((block.time, limit))
        now = self.timeline.at(since).time
        return [each for each in changes if each[0] <= now][-1:] + [each for each in changes if each[0] > now]

    def undated(self, earliest: float = 0.0) -> float:
        """Return when a change that states no time begins, which is not before the deck's history ends."""
        schedule = self.timeline.schedule
        if schedule.forecast_start > earliest and all(entry.key != _FORECAST for entry in self.assumed):
            day = (schedule.start + timedelta(seconds=schedule.forecast_start)).date().isoformat()
            when = day if self.deck.last("START") else f"day {schedule.forecast_start / DAY:.6g}"
            self.assume(_FORECAST, when, "the history ends then, and a change without a time leaves it as it is")
        return max(earliest, schedule.forecast_start)

    def usual_phase(self, key: str, kind: str) -> str:
        """Return what an injector injects, or what a producer's rate counts."""
        phases = self.deck.phases
        if kind == "injector":
            fluids = [phase for phase in phases if phase != "oil"] or phases
            if len(fluids) > 1:
                raise UnclearError(f"Give `{key}`, since a well of {self.deck.name} may inject water or gas.")
            return str(self.assume(key, fluids[0], "the deck has no other fluid to inject"))
        held = _commonest(each.target for each in self._first.values() if each.target in SURFACE_RATES[1:])
        if held:
            return str(self.assume(key, held.removesuffix("_rate"), "as most of the deck's producers on a rate have"))
        phase = next(phase for phase in ("oil", "gas", "water") if phase in phases)
        return str(self.assume(key, phase, "the deck has no producer on a rate to go by"))
