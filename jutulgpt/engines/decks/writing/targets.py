"""Groups' targets as GCONPROD and GCONINJE, and how their wells share them."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from jutulgpt.engines.case import PhaseName, Target
from jutulgpt.engines.decks.schedule import quantity_of
from jutulgpt.engines.decks.writing.controls import OUT_OF_REACH, injected, possible_rates, surface_rate
from jutulgpt.engines.decks.writing.text import Record, listed, rate_units
from jutulgpt.formats.keywords import Item, Keyword
from jutulgpt.spec.events import GroupTarget, SetTargets
from jutulgpt.units.systems import Units

_PRODUCTION = {
    "oil_rate": ("ORAT", 2, "OIL"),
    "water_rate": ("WRAT", 3, "WAT"),
    "gas_rate": ("GRAT", 4, "GAS"),
    "liquid_rate": ("LRAT", 5, "LIQ"),
    "reservoir_rate": ("RESV", 13, "RES"),
}
"""Each target has its mode and its item in GCONPROD, and the phase of the guide rates that share it."""
_INJECTION = {
    "rate": ("RATE", 3),
    "reservoir_rate": ("RESV", 4),
    "reinjection": ("REIN", 5),
    "voidage_replacement": ("VREP", 6),
}
_CUT_BACK_ITEM = 6

Items = dict[int, str | float]
"""These are the items of a record that are stated, by their place."""


def target_keywords(
    change: SetTargets,
    earlier: Collection[GroupTarget],
    phases: Collection[PhaseName],
    units: Units,
    in_action: bool = False,
    stated: Mapping[PhaseName | None, Sequence[Item]] | None = None,
) -> Iterator[Keyword]:
    """Yield the keywords that give a group its targets, and take away any of the `earlier` that it no longer has.

    After an action Flow holds a group to its old kind of target until it passes another. So an action states the old
    one out of reach, where a default would be zero. `stated` has a deck's own record for the group's production (None)
    and for each injected phase, of which all but the target stays.
    """
    streams: dict[PhaseName | None, Items] = {_stream(target): {} for target in (*earlier, *change.targets)}
    for stream, items in streams.items():
        if stream is None:
            items |= {1: "NONE", _CUT_BACK_ITEM: "RATE"}
            rates = [rate for rate in possible_rates(phases) if rate in _PRODUCTION and in_action]
            # Flow aborts on a group's reservoir rate in a model without oil.
            items |= {
                _PRODUCTION[rate][1]: OUT_OF_REACH for rate in rates if rate != "reservoir_rate" or "oil" in phases
            }
        else:
            modes = {"rate", "reservoir_rate", *(target.mode for target in earlier if _stream(target) == stream)}
            items |= {1: stream.upper(), 2: "NONE"} | {_INJECTION[mode][1]: OUT_OF_REACH for mode in modes if in_action}
        record = (stated or {}).get(stream, [])
        mode = str(record[2 if stream else 1]).upper() if len(record) > (2 if stream else 1) else ""
        targets = [each[1] for each in (_INJECTION if stream else _PRODUCTION).values() if each[0] == mode]
        kept = (item for item in range(3 if stream else 2, len(record)) if item not in targets)
        items |= {item: text for item in kept if (text := record[item]) and text.upper() != "NONE"}
    for target in change.targets:
        is_produced = target.kind == "producer"
        streams[_stream(target)] |= _production(target, phases, units) if is_produced else _injection(target, units)
    records = {
        stream: [change.group, *(items.get(item) for item in range(1, max(items) + 1))]
        for stream, items in streams.items()
    }
    about = f"Group, control, {rate_units(units)} of oil, water, gas and liquid, cut wells back, 6*, reservoir rate"
    yield from listed("GCONPROD", about, [records.pop(None)] if None in records else [])
    about = f"Group, phase, control, {rate_units(units)}, reservoir rate, share reinjected, voidage replacement ratio"
    yield from listed("GCONINJE", about, records.values())


def guide_keywords(
    shares: Mapping[str, float], producers: Mapping[str, GroupTarget | None], phases: Collection[PhaseName]
) -> Iterator[Keyword]:
    """Yield the guide rates by which wells share targets, given each producer's target if it is under one."""
    records: list[Record] = []
    for well, share in shares.items():
        target = producers.get(well)
        shared = _produced(target, phases) if target else surface_rate("producer", "total", phases)
        records.append([well, "YES", share, _PRODUCTION[shared][2] if well in producers else "RAT"])
    return listed("WGRUPCON", "Name, open to group control, weight in sharing a target, rate that is shared", records)


def _stream(target: GroupTarget) -> PhaseName | None:
    return injected(target.phase) if target.kind == "injector" else None


def _produced(target: GroupTarget, phases: Collection[PhaseName]) -> Target:
    return surface_rate("producer", target.phase, phases) if target.mode == "rate" else "reservoir_rate"


def _production(target: GroupTarget, phases: Collection[PhaseName], units: Units) -> Items:
    name = _produced(target, phases)
    mode, item, _ = _PRODUCTION[name]
    return {1: mode, item: target.value / units[quantity_of(name, None)].factor}


def _injection(target: GroupTarget, units: Units) -> Items:
    mode, item = _INJECTION[target.mode]
    if target.mode == "rate" or target.mode == "reservoir_rate":
        return {2: mode, item: target.value / units[quantity_of(target.mode, injected(target.phase))].factor}
    return {2: mode, item: target.value}
