"""Triggers as ACTIONX."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from jutulgpt.engines.case import PhaseName
from jutulgpt.engines.decks.writing.text import Record, listed
from jutulgpt.formats.keywords import Keyword, added
from jutulgpt.spec.events import FIELD, SAME_TIME, Threshold, Trigger
from jutulgpt.units.systems import Quantity, Units

SHUT_LIST = "*SHUT_IN"
"""A trigger puts the wells that it shuts in this list, so that the schedule can keep them shut."""
_VECTORS: dict[str, tuple[str, Quantity]] = {
    "water_cut": ("WCT", "ratio"),
    "gas_oil_ratio": ("GOR", "ratio"),
    "oil_rate": ("OPR", "liquid_rate"),
    "water_rate": ("WPR", "liquid_rate"),
    "gas_rate": ("GPR", "gas_rate"),
    "liquid_rate": ("LPR", "liquid_rate"),
    "bhp": ("BHP", "pressure"),
    "mean_pressure": ("PRP", "pressure"),
}
_PRODUCING, _INJECTING, _SHUT = 1, 2, 3
"""These are the codes of WSTAT."""
_NAMED = re.compile(r"^-- JutulGPT event (\S+): ", re.M)


def trigger_name(action: Keyword) -> str | None:
    """Return the name of the trigger that an ACTIONX was written for, or None if it is the deck's own."""
    return named[1] if (named := _NAMED.search(action.text)) else None


def action_keywords(
    trigger: Trigger, number: int, body: Iterable[Keyword], phases: Collection[PhaseName], units: Units
) -> list[Keyword]:
    """Return an action that applies the keywords once, when the trigger's threshold is passed."""
    threshold = trigger.threshold
    armed = [f"TIME > {trigger.start * (1 + 1e3 * SAME_TIME) / units['time'].factor:.12g}"] if trigger.start else []
    tests = list(_comparisons(threshold, phases, units))
    ways = [[test] for test in tests] if threshold.is_above else [[*tests, *_is_flowing(threshold)]]
    condition = " OR /\n  ".join(" AND /\n  ".join([*way, *armed]) for way in ways)
    side = "above" if threshold.is_above else "below"
    about = f"JutulGPT event {trigger.name}: once, when the {threshold.quantity.replace('_', ' ')} is {side} this"
    action = Keyword("ACTIONX", f"ACTIONX\n-- {about}\n  'EVT{number}' 1 /\n  {condition} /\n/\n\n", section="SCHEDULE")
    return [action, *body, added("ENDACTIO", section="SCHEDULE")]


def _comparisons(threshold: Threshold, phases: Collection[PhaseName], units: Units) -> Iterator[str]:
    """Yield the comparison or, for an injection rate, one for each phase that the well might inject."""
    if threshold.quantity == "injection_rate":
        gas, liquid = units["gas_rate"].factor, units["liquid_rate"].factor
        vectors = {f"{phase[0].upper()}IR": gas if phase == "gas" else liquid for phase in phases}
    else:
        vector, quantity = _VECTORS[threshold.quantity]
        vectors = {vector: gas_oil_unit(units) if vector == "GOR" else units[quantity].factor}
    for vector, unit in vectors.items():
        yield f"{_watched(threshold, vector)} {'>' if threshold.is_above else '<'} {threshold.value / unit:.12g}"


def gas_oil_unit(units: Units) -> float:
    return units["gas_volume"].factor / units["liquid_volume"].factor


def _watched(threshold: Threshold, vector: str) -> str:
    if threshold.well:
        return f"W{vector} '{threshold.well}'"
    return f"F{vector}" if threshold.group in (None, FIELD) else f"G{vector} '{threshold.group}'"


def _is_flowing(threshold: Threshold) -> list[str]:
    """Return the conditions without which the zeros of a shut well would pass for low values."""
    if threshold.quantity == "mean_pressure":
        return []
    if not threshold.well:
        return [f"{_watched(threshold, 'MWPR')} > 0"]
    other = {"bhp": [], "injection_rate": [_PRODUCING]}.get(threshold.quantity, [_INJECTING])
    return [f"{_watched(threshold, 'STAT')} != {status}" for status in (_SHUT, *other)]


def end_of_run() -> Keyword:
    return added("EXIT", [0], section="SCHEDULE")


def shut_list(operation: str, wells: Sequence[str] = ()) -> Iterator[Keyword]:
    """Yield the keyword that starts (NEW) the list of wells which triggers have shut, or changes it (ADD or DEL)."""
    records: list[Record] = [[SHUT_LIST, operation, *wells]] if wells or operation == "NEW" else []
    return listed("WLIST", "The wells that an event has shut, and that later controls leave shut", records)


def still_shut() -> Iterator[Keyword]:
    return listed("WELOPEN", "What an event has shut stays shut", [[SHUT_LIST, "SHUT"]])


def action_sizes(keywords: Sequence[Keyword]) -> list[int]:
    """Return the items of ACTDIMS that make room for the actions among some keywords."""
    starts = [index for index, keyword in enumerate(keywords) if keyword.name == "ACTIONX"]
    ends = [index for index, keyword in enumerate(keywords) if keyword.name == "ENDACTIO"]
    bodies = [keywords[start:end] for start, end in zip(starts, ends, strict=False)]
    lines = max(sum(keyword.text.count("\n") for keyword in body) for body in bodies)
    return [len(bodies), max(lines, 50), 132, max(3, *(len(body[0].records) for body in bodies))]
