"""Wells' controls as WCONPROD and WCONINJE."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from jutulgpt.engines.case import PhaseName, Target
from jutulgpt.engines.decks.schedule import HISTORIES, MODES, Setting, quantity_of
from jutulgpt.engines.decks.writing.text import Record, listed, rate_units
from jutulgpt.formats.keywords import Item, Keyword
from jutulgpt.spec.controls import Control, Kind, Stream
from jutulgpt.units.systems import Units

OUT_OF_REACH = 1e12
"""This is a rate, in a deck's units, that no well reaches. An action states it where it would default a rate."""
ITEMS: dict[Kind, dict[Target, int]] = {
    "producer": {
        "oil_rate": 3,
        "water_rate": 4,
        "gas_rate": 5,
        "liquid_rate": 6,
        "reservoir_rate": 7,
        "bhp": 8,
        "thp": 9,
    },
    "injector": {"rate": 4, "reservoir_rate": 5, "bhp": 6, "thp": 7},
}
TABLE_ITEM: dict[Kind, int] = {"producer": 10, "injector": 8}
"""This item has the number of the well's lift table."""
_WORDS: dict[Target, str] = {target: word for word, target in MODES.items()} | {"thp": "THP", "group": "GRUP"}
_PRODUCED: dict[str, Target] = {"oil": "oil_rate", "water": "water_rate", "gas": "gas_rate", "liquid": "liquid_rate"}


@dataclass(frozen=True)
class WellRecord:
    """All that one record of WCONPROD or WCONINJE states."""

    kind: Kind
    phase: PhaseName | None
    """It is what an injector injects."""
    target: Target
    values: Mapping[Target, float]
    """They are the target's and the limits', in SI units."""
    is_open: bool = True
    items: Mapping[int, Item | float] = field(default_factory=dict)
    """These further items, such as the number of a lift table, are written as they are."""


def surface_rate(kind: Kind, stream: Stream, phases: Collection[PhaseName]) -> Target:
    """Return the target that a well's surface rate is, in a model with these phases."""
    if kind == "injector":
        return "rate"
    if stream in ("total", "liquid"):
        liquids = [phase for phase in phases if phase != "gas"]
        return _PRODUCED["liquid" if len(liquids) > 1 else next(iter(liquids), "gas")]
    return _PRODUCED[stream]


def possible_rates(phases: Collection[PhaseName]) -> list[Target]:
    """Return the rates that a model has. Flow aborts on a limit for a phase that is not there."""
    liquid: list[Target] = ["liquid_rate"] if {"oil", "water"} <= set(phases) else []
    return ["rate", "reservoir_rate", *(_PRODUCED[phase] for phase in phases), *liquid]


def injected(stream: Stream) -> PhaseName:
    return "gas" if stream == "gas" else "oil" if stream == "oil" else "water"


def record_of(control: Control, phases: Collection[PhaseName], table: int | None = None) -> WellRecord:
    """Return the record for a spec's control, with the number of the well's lift table if it has one."""
    phase = injected(control.phase) if control.kind == "injector" else None
    if control.control == "shut":
        return WellRecord(control.kind, phase, "bhp", {}, is_open=False)
    rate = surface_rate(control.kind, control.phase, phases)
    target = rate if control.control == "rate" else control.control
    stated: dict[Target, float | None] = {rate: control.rate_limit, "bhp": control.bhp_limit, "thp": control.thp_limit}
    stated[target] = getattr(control, control.control)
    values = {name: value for name, value in stated.items() if value is not None}
    return WellRecord(control.kind, phase, target, values, items={TABLE_ITEM[control.kind]: table} if table else {})


def stated_record(setting: Setting, units: Units) -> WellRecord:
    """Return a well's control in the deck as one record. A history keeps only what the well is and its lift table."""
    keyword, kind = setting.keyword, setting.kind
    items: dict[int, Item | float] = dict(enumerate(keyword.records[setting.record]))
    if keyword.name in HISTORIES:
        table = {TABLE_ITEM[kind]: items.get(6)}
        return WellRecord(kind, setting.phase, "other", {}, setting.is_open, table)
    thp_item = ITEMS[kind]["thp"]
    items |= {thp_item + ("THP", "VFP", "LIFT").index(word): item for word, item in setting.lift.items()}
    values = {target: stated.value for target, stated in setting.values.items()}
    if (thp := items.get(thp_item)) and not str(thp)[0].isalpha():
        values["thp"] = keyword.to_number(str(thp)) * units["pressure"].factor
    mode = keyword.word(3 if kind == "injector" else 2, setting.record)
    target: Target = "thp" if mode == "THP" else "group" if mode == "GRUP" else setting.target
    later = {item: text for item, text in items.items() if item >= thp_item}
    return WellRecord(kind, setting.phase, target, values, setting.is_open, later)


def control_keywords(
    wells: Mapping[str, WellRecord], units: Units, unreachable: Collection[Target] = ()
) -> Iterator[Keyword]:
    """Yield the keywords that give wells their controls at one time.

    Flow keeps a well on a rate that an action defaults, so there the `unreachable` rates that are no limit are
    stated out of reach.
    """
    rates, pressure = rate_units(units), units["pressure"].shown
    about = {
        "injector": f"Name, phase, status, control, surface {rates}, reservoir rate, BHP and THP in {pressure}",
        "producer": f"Name, status, control, {rates} of oil, water, gas and liquid, reservoir rate, "
        f"BHP and THP in {pressure}",
    }
    for kind, name in (("injector", "WCONINJE"), ("producer", "WCONPROD")):
        records = [_record(well, record, units, unreachable) for well, record in wells.items() if record.kind == kind]
        yield from listed(name, about[kind], records)


def _record(well: str, control: WellRecord, units: Units, unreachable: Collection[Target]) -> Record:
    start = [well, *([control.phase.upper()] if control.phase else []), "OPEN" if control.is_open else "SHUT"]
    items: dict[int, Item | float] = {**control.items, **dict(enumerate([*start, _WORDS[control.target]]))}
    for target, item in ITEMS[control.kind].items():
        is_pressure = target in ("bhp", "thp")
        if target in control.values:
            unit = units["pressure" if is_pressure else quantity_of(target, control.phase)]
            items[item] = control.values[target] / unit.factor
        elif target in unreachable:
            items[item] = OUT_OF_REACH
    return [items.get(item) for item in range(max(items) + 1)]


def uptime_keywords(uptimes: Mapping[str, float]) -> Iterator[Keyword]:
    return listed("WEFAC", "Share of the time for which each well flows", uptimes.items())
