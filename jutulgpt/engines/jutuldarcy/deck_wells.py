"""The ways in which JutulDarcy misreads the wells of a deck whose keywords it knows."""

import fnmatch
import itertools
import re
from collections.abc import Iterator

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import CONTROLS, HISTORIES, Setting, next_setting, unconditional, well_records
from jutulgpt.formats.keywords import Keyword

Fault = tuple[Keyword, str]
"""A keyword, and what JutulDarcy does with it."""
WELL_KEYWORDS = (*CONTROLS, "WELSPECS", "COMPDAT", "COMPORD", "WELOPEN", "WTEMP", "WPOLYMER", "WINJGAS")


def _names(deck: Deck) -> set[str]:
    return {name for keyword in deck.all("WELSPECS") for _, name in well_records(keyword)}


def loose_wildcards(deck: Deck) -> Iterator[Fault]:
    wells = _names(deck)
    for keyword in deck.all(*WELL_KEYWORDS):
        for pattern in {name for _, name in well_records(keyword) if re.search(r"[*?]", name)}:
            anywhere = set(fnmatch.filter(wells, f"*{pattern}*")) - set(fnmatch.filter(wells, pattern))
            if anywhere:
                yield keyword, f"matches '{pattern}' anywhere in a name, so it would also apply to {min(anywhere)}"


def rates_in_another_unit(deck: Deck) -> Iterator[Fault]:
    """Yield the injection rates that JutulDarcy reads in the field unit of a well's preferred phase, not their own."""
    if not deck.last("FIELD"):
        return
    is_gas = {
        name: keyword.word(5, record) == "GAS"
        for keyword in deck.all("WELSPECS")
        for record, name in well_records(keyword)
    }
    for keyword in deck.all("WCONINJE", "WCONINJH"):
        for record, pattern in well_records(keyword):
            if any(is_gas[well] != (keyword.word(1, record) == "GAS") for well in fnmatch.filter(is_gas, pattern)):
                yield keyword, "reads the rate in the unit of the well's phase in WELSPECS, not of the injected one"


def moved_wells(deck: Deck) -> Iterator[Fault]:
    """Yield the keywords that move a well, since JutulDarcy keeps one head and one reference depth for each."""
    first: dict[str, list[float | None]] = {}
    for keyword in deck.all("WELSPECS"):
        for record, name in well_records(keyword):
            place = [keyword.number(item, record) for item in (2, 3, 4)]
            if first.setdefault(name, place) != place:
                yield keyword, "gives a well one position and reference depth for the whole run"


def cold_injectors(deck: Deck) -> Iterator[Fault]:
    if deck.last("THERMAL"):
        wells, heated = _names(deck), set()
        for keyword in deck.all("WTEMP"):
            heated |= {well for _, pattern in well_records(keyword) for well in fnmatch.filter(wells, pattern)}
        for keyword in deck.all("WCONINJE", "WCONINJH"):
            if any(set(fnmatch.filter(wells, pattern)) - heated for _, pattern in well_records(keyword)):
                yield keyword, "injects at 0 °C where WTEMP gives a well no temperature"


def _well_events(deck: Deck) -> Iterator[tuple[int, Keyword, int, str]]:
    """Yield each record that controls or connects a well, with the number of TSTEP and DATES before it."""
    wells: dict[str, None] = {}
    stage = 0
    for keyword in unconditional(deck):
        stage += keyword.name in ("TSTEP", "DATES")
        if keyword.name == "WELSPECS":
            wells |= dict.fromkeys(name for _, name in well_records(keyword))
        elif keyword.name in (*CONTROLS, "WELOPEN", "COMPDAT"):
            for record, pattern in well_records(keyword):
                for well in [pattern] if pattern in wells else fnmatch.filter(wells, pattern):
                    yield stage, keyword, record, well


def reordered_keywords(deck: Deck) -> Iterator[Fault]:
    """Yield the keywords whose order matters. Within a step JutulDarcy gathers a keyword where it first appears."""
    ranks: dict[int, list[str]] = {}
    earlier: dict[tuple[int, str], set[str]] = {}
    for stage, keyword, _, well in _well_events(deck):
        if keyword.name not in (order := ranks.setdefault(stage, [])):
            order.append(keyword.name)
        before = earlier.setdefault((stage, well), set())
        for other in sorted(before.intersection(order[order.index(keyword.name) + 1 :])):
            if "COMPDAT" not in (other, keyword.name) or "WELOPEN" in (other, keyword.name):
                yield keyword, f"applies this keyword before the {other} that precedes it for the same well"
        before.add(keyword.name)


def lost_targets(deck: Deck) -> Iterator[Fault]:
    """Yield the targets that JutulDarcy loses: it forgets a shut well's, and WELTARG reaches only a producer's."""
    settings: dict[str, Setting] = {}
    for _, keyword, record, well in _well_events(deck):
        before = settings.get(well)
        if keyword.name == "COMPDAT" or not (after := next_setting(before, keyword, record, deck.units)):
            continue
        settings[well] = after
        if before and keyword.name == "WELTARG":
            if not before.is_open or _is_idle(before):
                yield keyword, "ignores a new target for a well that is shut or has a rate of zero"
            elif before.kind == "injector" and keyword.word(1, record) != "BHP":
                yield keyword, "takes an injector's new rate as a limit, and keeps the old target"
            elif before.keyword.name in HISTORIES:
                yield keyword, "forgets a limit on a history at the well's next record"
        elif before and keyword.name == "WELOPEN" and after.is_open and _was_stated_shut(before):
            yield keyword, f"does not open a well with the target of a {before.keyword.name} that says SHUT"


def _is_idle(setting: Setting) -> bool:
    return setting.target in setting.values and setting.values[setting.target].value == 0


def _was_stated_shut(setting: Setting) -> bool:
    return setting.keyword.word(2 if setting.kind == "injector" else 1, setting.record, "OPEN") != "OPEN"


def reopened_connections(deck: Deck) -> Iterator[Fault]:
    """Yield the reopened connections through which JutulDarcy lets a well flow that should stay shut until opened."""
    layers: dict[str, dict[int, bool]] = {}
    shut: set[str] = set()
    for _, events in itertools.groupby(_well_events(deck), key=lambda event: event[0]):
        latest: dict[str, Keyword] = {}
        for _, keyword, record, well in events:
            is_open = layers.setdefault(well, {})
            if keyword.name == "COMPDAT":
                span = range(keyword.integer(3, record), min(keyword.integer(4, record), deck.dims[2]) + 1)
                is_open |= dict.fromkeys(span[-deck.dims[2] :], keyword.word(5, record, "OPEN") == "OPEN")
            elif keyword.name == "WELOPEN" and any(keyword.integer(item, record, -1) >= 0 for item in range(2, 7)):
                layer = keyword.integer(4, record)
                is_open |= dict.fromkeys([layer] if layer > 0 else is_open, keyword.word(1, record, "OPEN") == "OPEN")
            elif keyword.name != "WELTARG":
                shut.discard(well)
            latest[well] = keyword
        for well, keyword in latest.items():
            if layers[well] and not any(layers[well].values()):
                shut.add(well)
            elif well in shut:
                yield keyword, f"lets {well} flow once a connection reopens, though the well itself has stayed shut"
