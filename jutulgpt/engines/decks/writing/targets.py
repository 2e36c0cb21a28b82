"""Groups' targets as GCONPROD and GCONINJE, and how their wells share them."""

from collections.abc import Collection, Iterator, Mapping

from jutulgpt.engines.case import PhaseName
from jutulgpt.engines.decks.schedule import quantity_of
from jutulgpt.engines.decks.writing.controls import injected, surface_rate
from jutulgpt.engines.decks.writing.text import Record, listed, rate_units
from jutulgpt.formats.keywords import Keyword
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


def target_keywords(
    change: SetTargets, earlier: Collection[GroupTarget], phases: Collection[PhaseName], units: Units
) -> Iterator[Keyword]:
    """Yield the keywords that give a group its targets, and take away any of the `earlier` that it no longer has."""
    streams: dict[PhaseName | None, Record] = {}
    for target in earlier:
        stream = _stream(target)
        streams[stream] = [change.group, *([stream.upper()] if stream else []), "NONE"]
    for target in change.targets:
        record = _production if target.kind == "producer" else _injection
        streams[_stream(target)] = [change.group, *record(target, phases, units)]
    about = f"Group, control, {rate_units(units)} of oil, water, gas and liquid, cut wells back, 6*, reservoir rate"
    yield from listed("GCONPROD", about, [streams.pop(None)] if None in streams else [])
    about = f"Group, phase, control, {rate_units(units)}, reservoir rate, share reinjected, voidage replacement ratio"
    yield from listed("GCONINJE", about, streams.values())


def guide_keywords(
    shares: Mapping[str, float], production: Mapping[str, GroupTarget], phases: Collection[PhaseName]
) -> Iterator[Keyword]:
    """Yield the guide rates by which wells share targets, given the target of each that is a producer under one."""
    records: list[Record] = [
        [well, "YES", share, _PRODUCTION[_produced(production[well], phases)][2] if well in production else "RAT"]
        for well, share in shares.items()
    ]
    return listed("WGRUPCON", "Name, open to group control, weight in sharing a target, rate that is shared", records)


def _stream(target: GroupTarget) -> PhaseName | None:
    return injected(target.phase) if target.kind == "injector" else None


def _produced(target: GroupTarget, phases: Collection[PhaseName]) -> str:
    return surface_rate("producer", target.phase, phases) if target.mode == "rate" else target.mode


def _production(target: GroupTarget, phases: Collection[PhaseName], units: Units) -> Record:
    name = _produced(target, phases)
    mode, item, _ = _PRODUCTION[name]
    unit = units["gas_rate" if name == "gas_rate" else "reservoir_rate" if name == "reservoir_rate" else "liquid_rate"]
    items: dict[int, str | float] = {1: mode, item: target.value / unit.factor, _CUT_BACK_ITEM: "RATE"}
    return [items.get(index) for index in range(1, max(items) + 1)]


def _injection(target: GroupTarget, _phases: Collection[PhaseName], units: Units) -> Record:
    (mode, item), phase = _INJECTION[target.mode], injected(target.phase)
    is_rate = target.mode == "rate" or target.mode == "reservoir_rate"
    unit = units[quantity_of("rate" if target.mode == "rate" else "reservoir_rate", phase) if is_rate else "ratio"]
    return [phase.upper(), mode, *[None] * (item - 3), target.value / unit.factor]
