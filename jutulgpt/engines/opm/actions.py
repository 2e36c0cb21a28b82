"""A deck's actions, and the ones that the working copy adds to make Flow stop a well."""

import itertools
from collections.abc import Iterator
from fnmatch import fnmatchcase

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import Schedule, names_connections, well_records
from jutulgpt.engines.decks.writing.actions import SHUT_LIST, trigger_name
from jutulgpt.engines.opm.events import Trigger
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
            elif pattern != SHUT_LIST:
                # A list may itself be changed by an action.
                steered.update(well for well in wells if pattern.startswith("*") or fnmatchcase(well, pattern))
    return steered


def wells_reperforated(deck: Deck) -> list[str]:
    """Return the names and patterns of the wells whose perforations an action may change."""
    patterns = (
        "*" if pattern[0] in "?*" else pattern
        for _, body in bodies(deck)
        for keyword in body
        if keyword.name in ("COMPDAT", "WPIMULT", "WELOPEN")
        for record, pattern in well_records(keyword)
        if keyword.name != "WELOPEN" or names_connections(keyword, record)
    )
    return list(dict.fromkeys(patterns))


def fired_events(deck: Deck, triggers: list[Trigger]) -> dict[str, int]:
    """Return the solver's step after which each event fired, for the actions that were written for events."""
    names = {action.item(0): trigger_name(action) for action, _ in bodies(deck)}
    return {name: trigger.step for trigger in triggers if (name := names.get(trigger.action))}


def stopping_event(deck: Deck, triggers: list[Trigger]) -> tuple[str, int] | None:
    """Return the first event that ended the run, with the step after which it did. Flow goes on to a report time."""
    stopping = {trigger_name(action) for action, body in bodies(deck) if any(each.name == "EXIT" for each in body)}
    return next(((name, step) for name, step in fired_events(deck, triggers).items() if name in stopping), None)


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
