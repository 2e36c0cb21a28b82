"""What a deck's SCHEDULE section states: the report times, and each well's controls through them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import pairwise
from typing import Literal

from jutulgpt.engines.case import PhaseName, Target
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.formats.keywords import Item, Keyword
from jutulgpt.limits import MAX_STEPS, MAX_WELLS
from jutulgpt.units.systems import Quantity, Units

_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_MONTH_SPELLINGS = {"JLY": "JUL", "MAI": "MAY", "OKT": "OCT", "DES": "DEC"}
_DEFAULT_START = datetime(1983, 1, 1)
MODES: dict[str, Target] = {
    "ORAT": "oil_rate",
    "WRAT": "water_rate",
    "GRAT": "gas_rate",
    "LRAT": "liquid_rate",
    "RESV": "reservoir_rate",
    "RATE": "rate",
    "BHP": "bhp",
}
_ITEMS: dict[str, dict[Target, int]] = {
    "WCONPROD": {"oil_rate": 3, "water_rate": 4, "gas_rate": 5, "liquid_rate": 6, "reservoir_rate": 7, "bhp": 8},
    "WCONHIST": {"oil_rate": 3, "water_rate": 4, "gas_rate": 5, "bhp": 9},
    "WCONINJE": {"rate": 4, "reservoir_rate": 5, "bhp": 6},
    "WCONINJH": {"rate": 3, "bhp": 4},
}
_CELL_ITEMS = {"WELSPECS": {2: 0, 3: 1}, "COMPDAT": {1: 0, 2: 1, 3: 2, 4: 2}}
"""The axis that each item counts along."""
_INJECTED: dict[str, PhaseName] = {"W": "water", "O": "oil", "G": "gas"}
HISTORIES = ("WCONHIST", "WCONINJH")
CONTROLS = (*_ITEMS, "WELTARG")
"""The keywords that state a well's target or limits."""


@dataclass(frozen=True)
class Stated:
    """One number of a well's control, after any WTMULT, and the item that states it."""

    value: float
    quantity: Quantity
    keyword: Keyword
    record: int
    item: int


@dataclass(frozen=True)
class Setting:
    """A well's control from some report step on."""

    kind: Literal["injector", "producer"]
    phase: PhaseName | None
    """What an injector injects."""
    target: Target
    values: dict[Target, Stated]
    """The target and the limits. Those that are defaulted or are user-defined quantities are left out."""
    is_open: bool
    keyword: Keyword
    record: int
    computed: dict[Target, Keyword] = field(default_factory=dict)
    """The target or limits that are user-defined quantities, with the keyword that says so."""
    lift: dict[str, Item] = field(default_factory=dict)
    """WELTARG has since given these for THP, VFP or LIFT."""

    @property
    def is_history(self) -> bool:
        return self.keyword.name in HISTORIES

    @property
    def later_keywords(self) -> dict[Target, str]:
        """The name of the keyword that states each number which has been replaced since the control was set."""
        return {target: one.keyword.name for target, one in self.values.items() if one.keyword is not self.keyword}

    @property
    def missing_limit(self) -> dict[str, Stated]:
        """Where the pressure limit of a well on a rate would go, with NaN for its value."""
        item = _ITEMS[self.keyword.name]["bhp"]
        if self.target in ("bhp", "other") or self.keyword.item(item, self.record) or "bhp" in self.values:
            return {}
        return {"bhp_limit": Stated(math.nan, "pressure", self.keyword, self.record, item)}


@dataclass
class Schedule:
    start: datetime
    times: list[float] = field(default_factory=list)
    """The time at the end of each report step, in seconds."""
    clocks: dict[Keyword, float] = field(default_factory=dict)
    """The time that each TSTEP or DATES reaches."""
    wells: list[str] = field(default_factory=list)
    lists: dict[str, list[str]] = field(default_factory=dict)
    """The wells of each WLIST, as far as the schedule has been read."""
    stages: dict[int, dict[str, Setting]] = field(default_factory=dict)
    """The settings in force, for each report step that some keyword precedes."""

    @property
    def duration(self) -> float:
        return self.times[-1] if self.times else 0.0

    def settings(self, well: str) -> list[Setting]:
        return [stage[well] for stage in self.stages.values() if well in stage]

    @cached_property
    def forecast_step(self) -> int:
        """The report step at which controls take over from the last observed rates, or 0 if they never do."""
        observed, taken_over = 0, []
        for (_, before), (step, after) in pairwise([(0, dict[str, Setting]()), *self.stages.items()]):
            for well, setting in after.items():
                earlier = before.get(well)
                if setting.is_history and not (earlier and earlier.keyword is setting.keyword):
                    observed = step
                elif not setting.is_history and earlier and earlier.is_history:
                    taken_over.append(step)
        return next((step for step in taken_over if step > observed), observed if observed in taken_over else 0)

    @property
    def forecast_start(self) -> float:
        return self.times[self.forecast_step - 1] if self.forecast_step else 0.0

    def planned_settings(self, well: str) -> list[Setting]:
        """Return a well's controls, without those of a history that a forecast for the well follows."""
        every = self.settings(well)
        later = [stage[well] for step, stage in self.stages.items() if step >= self.forecast_step and well in stage]
        planned = [setting for setting in later if not setting.is_history]
        return planned if self.forecast_step and planned and any(each.is_history for each in every) else every

    def matching(self, pattern: str) -> list[str]:
        """Return the wells that a name, a pattern such as 'P*' or a list such as '*NORTH' stands for."""
        if names_list(pattern):
            members = (
                well for name, wells in self.lists.items() if fnmatchcase(name[1:], pattern[1:]) for well in wells
            )
            return list(dict.fromkeys(members))
        pattern = pattern.removeprefix("\\")
        return [pattern] if pattern in self.wells else [well for well in self.wells if fnmatchcase(well, pattern)]


def names_list(pattern: str) -> bool:
    return pattern.startswith("*") and len(pattern) > 1


def read_schedule(deck: Deck) -> Schedule:
    start = deck.last("START")
    schedule = Schedule(_date(start, 0) if start and start.item(0) else _DEFAULT_START)
    settings: dict[str, Setting] = {}
    changed = True
    for keyword in unconditional(deck):
        _check_cells(keyword, deck.dims)
        if keyword.name in ("TSTEP", "DATES"):
            if changed:
                schedule.stages[len(schedule.times)] = dict(settings)
            _advance(schedule, keyword, deck.units)
        elif keyword.name == "WELSPECS":
            schedule.wells = list(dict.fromkeys([*schedule.wells, *(name for _, name in well_records(keyword))]))
            if len(schedule.wells) > MAX_WELLS:
                raise keyword.fault(f"brings the deck to {len(schedule.wells):,} wells; the limit is {MAX_WELLS:,}")
        elif keyword.name == "WLIST":
            change_lists(schedule, keyword)
        elif keyword.name in (*CONTROLS, "WELOPEN", "WTMULT"):
            _change_settings(settings, schedule, keyword, deck.units)
        changed = keyword not in schedule.clocks
    return schedule


def unconditional(deck: Deck) -> Iterator[Keyword]:
    """Yield the schedule's keywords without the bodies of its actions, which may never run."""
    in_action = False
    for keyword in deck.keywords:
        in_action = in_action or keyword.name == "ACTIONX"
        if keyword.section == "SCHEDULE" and not in_action:
            yield keyword
        in_action = in_action and keyword.name != "ENDACTIO"


def well_records(keyword: Keyword) -> list[tuple[int, str]]:
    return [(index, record[0]) for index, record in enumerate(keyword.records) if record and record[0]]


def names_connections(keyword: Keyword, record: int) -> bool:
    """Return whether a record is one of WELOPEN that opens or shuts connections, and not the well."""
    return keyword.name == "WELOPEN" and any(keyword.integer(item, record, -1) >= 0 for item in range(2, 7))


def _change_settings(settings: dict[str, Setting], schedule: Schedule, keyword: Keyword, units: Units) -> None:
    for record, pattern in well_records(keyword):
        for well in schedule.matching(pattern):
            if setting := next_setting(settings.get(well), keyword, record, units):
                settings[well] = setting


def change_lists(schedule: Schedule, keyword: Keyword) -> None:
    """Apply a WLIST to the schedule's lists of wells."""
    for record, name in well_records(keyword):
        named = [well for pattern in keyword.records[record][2:] if pattern for well in schedule.matching(pattern)]
        operation = keyword.word(1, record)
        for other in schedule.lists if operation == "MOV" else [name]:
            schedule.lists[other] = [well for well in schedule.lists.get(other, []) if well not in named]
        if operation != "DEL":
            schedule.lists[name] = named if operation == "NEW" else [*schedule.lists.get(name, []), *named]


def _check_cells(keyword: Keyword, dims: tuple[int, int, int]) -> None:
    """Refuse an index beyond the grid. Simulators turn i, j, k into one number, so it could land in another row."""
    for record, well in well_records(keyword) if keyword.name in _CELL_ITEMS else []:
        for item, axis in _CELL_ITEMS[keyword.name].items():
            if (index := keyword.integer(item, record)) > dims[axis]:
                raise keyword.fault(f"puts well {well} outside the grid, at {'ijk'[axis]} = {index} of {dims[axis]}")


def _advance(schedule: Schedule, keyword: Keyword, units: Units) -> None:
    for index, record in enumerate(keyword.records):
        if keyword.name == "TSTEP":
            steps = (keyword.numbers(index) * units["time"].factor).tolist()
        else:
            steps = [(_date(keyword, index) - schedule.start).total_seconds() - schedule.duration] if record else []
        if len(schedule.times) + len(steps) > MAX_STEPS:
            raise keyword.fault(f"brings the deck past the limit of {MAX_STEPS:,} report steps")
        for step in steps:
            if not step > 0:
                raise keyword.fault("does not move time forward. Give rising dates and positive steps")
            schedule.times.append(schedule.duration + step)
    schedule.clocks[keyword] = schedule.duration


def date_record(day: date) -> list[str | float]:
    """Return a day as START and DATES state it."""
    return [day.day, _MONTHS[day.month - 1], day.year]


def _date(keyword: Keyword, record: int) -> datetime:
    month = keyword.word(1, record)
    try:
        number = int(month) if month.isdigit() else _MONTHS.index(_MONTH_SPELLINGS.get(month, month)) + 1
        clock = zip(keyword.word(3, record, "0").split(":"), (3600, 60, 1), strict=False)
        day = datetime(keyword.integer(2, record), number, keyword.integer(0, record))
        return day + timedelta(seconds=sum(float(part) * seconds for part, seconds in clock))
    except (ValueError, OverflowError):
        written = " ".join(item or "1*" for item in keyword.records[record])
        raise keyword.fault(f"has '{written}', which is no date. Write it as 1 'JAN' 2015") from None


def next_setting(before: Setting | None, keyword: Keyword, record: int, units: Units) -> Setting | None:
    """Return a well's control after one record that names the well."""
    if keyword.name in _ITEMS:
        return _setting(keyword, record, units)
    if before is None:
        return None
    if keyword.name == "WELOPEN":
        is_open = keyword.word(1, record, "OPEN") == "OPEN"
        return before if names_connections(keyword, record) else replace(before, is_open=is_open)
    target = MODES.get(keyword.word(1, record), "other")
    if before.kind == "injector" and target in ("oil_rate", "water_rate", "gas_rate"):
        target = "rate"
    kept = {other: stated for other, stated in before.values.items() if other != target}
    computed = {other: origin for other, origin in before.computed.items() if other != target}
    computed |= _computed(keyword, record, {target: 2})
    if keyword.name == "WELTARG":
        values = kept | _stated(keyword, record, {target: 2}, before.phase, units)
        word = keyword.word(1, record)
        lift = {word: keyword.item(2, record)} if word in ("THP", "VFP", "LIFT") else {}
        return replace(before, values=values, computed=computed, lift=before.lift | lift)
    if not (stated := before.values.get(target)):
        return before
    if target in computed:
        return replace(before, values=kept, computed=computed)
    factor = keyword.number(2, record)
    multiplied = replace(stated, value=stated.value * (1.0 if factor is None else factor))
    return replace(before, values=before.values | {target: multiplied})


def _setting(keyword: Keyword, record: int, units: Units) -> Setting:
    injects = keyword.name.startswith("WCONINJ")
    phase = _INJECTED.get(keyword.word(1, record)[:1]) if injects else None
    mode = keyword.word(11, record, "RATE") if keyword.name == "WCONINJH" else keyword.word(2 + injects, record)
    target = MODES.get(mode, "other")
    values = _stated(keyword, record, _ITEMS[keyword.name], phase, units)
    if keyword.name in HISTORIES:
        # The other numbers of a history are observations, not limits.
        values = {target: values[target]} if target in values else {}
    is_open = keyword.word(1 + injects, record, "OPEN") == "OPEN"
    computed = _computed(keyword, record, _ITEMS[keyword.name])
    return Setting("injector" if injects else "producer", phase, target, values, is_open, keyword, record, computed)


def _computed(keyword: Keyword, record: int, items: dict[Target, int]) -> dict[Target, Keyword]:
    return {target: keyword for target, item in items.items() if keyword.word(item, record)[:1].isalpha()}


def _stated(
    keyword: Keyword, record: int, items: dict[Target, int], phase: PhaseName | None, units: Units
) -> dict[Target, Stated]:
    values: dict[Target, Stated] = {}
    for target, item in items.items():
        if target != "other" and (text := keyword.item(item, record)) and not text[0].isalpha():
            quantity = quantity_of(target, phase)
            values[target] = Stated(keyword.to_number(text) * units[quantity].factor, quantity, keyword, record, item)
    return values


def quantity_of(target: Target, phase: PhaseName | None) -> Quantity:
    if target == "gas_rate" or (target == "rate" and phase == "gas"):
        return "gas_rate"
    return "pressure" if target == "bhp" else "reservoir_rate" if target == "reservoir_rate" else "liquid_rate"
