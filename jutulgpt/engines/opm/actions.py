"""A deck's actions, and the ones that the working copy adds to make Flow stop a well."""

import itertools
from collections.abc import Iterator
from fnmatch import fnmatchcase

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import Schedule, well_records
from jutulgpt.formats.keywords import Keyword, added

_SETS_CONTROLS = ("WCONPROD", "WCONINJE", "WCONHIST", "WCONINJH", "WELOPEN", "WELTARG", "WTMULT", "WEFAC", "WCYCLE")
_SETS_CONTROLS_OR_CONNECTIONS = (*_SETS_CONTROLS, "COMPDAT", "WELSPECS")
_WELLS_IN_ONE_ACTION = 40


def bodies(deck: Deck) -> Iterator[tuple[Keyword, list[Keyword]]]:
    """Yield each ACTIONX with the keywords that it applies."""
    keywords = iter(deck.keywords)
    for keyword in keywords:
        if keyword.name == "ACTIONX":
            yield keyword, list(itertools.takewhile(lambda inner: inner.name != "ENDACTIO", keywords))


def wells_steered(body: list[Keyword], wells: list[str], matched: list[str]) -> set[str]:
    """Return the wells whose controls an action may set, given those that `?` stands for."""
    steered: set[str] = set()
    for keyword in body:
        for _, pattern in well_records(keyword) if keyword.name in _SETS_CONTROLS_OR_CONNECTIONS else []:
            if pattern == "?":
                steered.update(matched)
            else:
                # A list may itself be changed by an action.
                steered.update(well for well in wells if pattern.startswith("*") or fnmatchcase(well, pattern))
    return steered


def with_stops(deck: Deck, schedule: Schedule, stops: dict[int, list[str]]) -> Deck:
    """Return the deck with an action that stops the given wells just before each given report step.

    Flow carries an open well's status over from one report step to the next, and so misses a STOP in the schedule.
    It does obey one in an action.
    """
    edits: dict[Keyword, list[Keyword]] = {}
    count = 0
    for step, wells in stops.items():
        before, time = [0.0, *schedule.times][step - 1 : step + 1]
        clock = next(keyword for keyword, reached in schedule.clocks.items() if reached >= time)
        almost = (time - min(1.0, (time - before) / 2)) / deck.units["time"].factor
        for start in range(0, len(wells), _WELLS_IN_ONE_ACTION):
            count += 1
            orders = [[well, "STOP"] for well in wells[start : start + _WELLS_IN_ONE_ACTION]]
            condition = Keyword("ACTIONX", f"ACTIONX\n  'STOP{count:04}' 1 /\n  TIME > {almost:.15g} /\n/\n")
            edits.setdefault(clock, [clock])[-1:-1] = [condition, added("WELOPEN", *orders, []), added("ENDACTIO")]
    if not count:
        return deck
    sizes = deck.last("ACTDIMS") or added("ACTDIMS", [])
    room = [sizes.integer(0, default=2) + count, max(sizes.integer(1), 50), sizes.item(2), sizes.item(3)]
    return deck.replaced(edits | {sizes: []}).extended("RUNSPEC", [added("ACTDIMS", room)])
