"""Edits to a well's target and limits, wherever the schedule or one of its actions states them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from jutulgpt.engines.case import control_names
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.edits.editors import Editors, comment, editable, new_number, own_record
from jutulgpt.engines.decks.ledger import control_values
from jutulgpt.engines.decks.schedule import (
    CONTROLS,
    Schedule,
    Setting,
    Stated,
    names_list,
    next_setting,
    unconditional,
    well_records,
)
from jutulgpt.formats.keywords import Item, Keyword
from jutulgpt.ledger.edits import Edit

_NOT_FOLLOWED = ("WTADD", "WELCNTL", "WLISTARG", "WCONINJP", "WCONINJ", "PYACTION")
"""These set wells' targets in ways that an edit would miss."""
_TRIGGERING_WELLS = "?"


@dataclass
class _Places:
    """The records that state one of a well's ledger keys, or the reason why they cannot be edited."""

    values: list[Stated] = field(default_factory=list)
    obstacle: str | None = None


@dataclass(frozen=True)
class _Action:
    """One record, in the body of an action, that states a control."""

    keyword: Keyword
    record: int
    wells: list[str]
    """It may apply to these wells."""
    certain: list[str]
    """It applies to these wells whenever the action runs."""


def well_editors(deck: Deck, schedule: Schedule) -> Editors:
    actions = list(_actions(deck, schedule))
    obstacle = _general_obstacle(deck)
    return {
        f"wells.{well}.{name}": obstacle or places.obstacle or partial(_edit_well, well, places.values)
        for well in schedule.wells
        for name, places in _places(deck, well, schedule.planned_settings(well), actions).items()
    }


def _in_actions(deck: Deck, *names: str) -> list[Keyword]:
    always = set(unconditional(deck))
    return [keyword for keyword in deck.all(*names) if keyword not in always]


def _general_obstacle(deck: Deck) -> str | None:
    if keyword := deck.last(*_NOT_FOLLOWED):
        return f"{keyword.name} ({keyword.place}) sets wells' targets too, in a way that a change would miss"
    uses_lists = any(names_list(name) for keyword in deck.all(*CONTROLS) for _, name in well_records(keyword))
    if uses_lists and (changed := _in_actions(deck, "WLIST")):
        return f"an action changes a list of wells ({changed[0].place}), so the run decides which wells have a target"
    return None


def _actions(deck: Deck, schedule: Schedule) -> Iterator[_Action]:
    order = {keyword: index for index, keyword in enumerate(deck.keywords)}
    for keyword in _in_actions(deck, *CONTROLS):
        later = [other for other in deck.all("WELSPECS", "WLIST") if order[other] > order[keyword]]
        earlier = [other for other in deck.all("WELSPECS") if order[other] < order[keyword]]
        defined = {name for other in earlier for _, name in well_records(other)}
        lists_change = any(other.name == "WLIST" for other in later)
        for record, pattern in well_records(keyword):
            if pattern == _TRIGGERING_WELLS or (names_list(pattern) and lists_change):
                yield _Action(keyword, record, schedule.wells, [])
            else:
                wells = schedule.matching(pattern)
                yield _Action(keyword, record, wells, [well for well in wells if well in defined or well == pattern])


def _places(deck: Deck, well: str, settings: list[Setting], actions: list[_Action]) -> dict[str, _Places]:
    """Find each number that controls a well while it injects, or produces, as it does at first."""
    # Most stages of a long schedule repeat the setting before.
    settings = list({id(setting): setting for setting in settings}.values())
    own = [action for action in actions if well in action.wells]
    # WELTARG changes whichever control is in force, which may be that of another action.
    for action in sorted(own, key=lambda action: action.keyword.name == "WELTARG"):
        befores = list(settings) if action.keyword.name == "WELTARG" else settings[:1]
        afters = (next_setting(before, action.keyword, action.record, deck.units) for before in befores)
        settings += {(after.kind, after.target): after for after in afters if after}.values()
    uncertain = {(action.keyword, action.record) for action in own if well not in action.certain}
    found: dict[str, _Places] = {}
    for setting in (setting for setting in settings if setting.kind == settings[0].kind):
        limit = {} if setting.is_history else setting.missing_limit
        for name, stated in (limit | control_values(setting)).items():
            places = found.setdefault(name, _Places())
            places.values.append(stated)
            places.obstacle = places.obstacle or _obstacle(stated, uncertain)
        names = control_names(setting.target, [*setting.values, *setting.computed])
        for target, keyword in setting.computed.items():
            reason = f"{keyword.name} ({keyword.place}) takes it from a user-defined quantity"
            found.setdefault(names[target], _Places()).obstacle = reason
        if setting.is_history:
            reason = f"the well follows an observed history ({setting.keyword.name}, {setting.keyword.place})"
            found.setdefault(names[setting.target], _Places()).obstacle = reason
    return found


def _obstacle(stated: Stated, uncertain: set[tuple[Keyword, int]]) -> str | None:
    if (stated.keyword, stated.record) not in uncertain:
        return None
    return f"an action sets it ({stated.keyword.name}, {stated.keyword.place}) for wells that only the run decides"


def _edit_well(well: str, values: list[Stated], deck: Deck, edit: Edit) -> Deck:
    """Return the deck with a well's value scaled in every period, or set wherever the first one is repeated."""
    first = values[0]
    given = [stated for stated in values if not math.isnan(stated.value)]
    repeated = [stated for stated in values if stated.quantity == first.quantity and _same(stated.value, first.value)]
    chosen: dict[tuple[Keyword, int, int], Stated] = {}
    for stated in given if edit.is_scale and given else repeated:
        chosen.setdefault((stated.keyword, stated.record, stated.item), stated)
    edited: dict[Keyword, list[list[Item | float]]] = {}
    # From the end, so that a record that is put in does not move those still to be edited.
    for stated in sorted(chosen.values(), key=lambda stated: -stated.record):
        record = own_record(edited.setdefault(stated.keyword, editable(stated.keyword)), stated.record, well)
        record += [None] * (stated.item + 1 - len(record))
        record[stated.item] = _written(stated, deck, edit)
    return deck.replaced(
        {keyword: [keyword.with_records(records, comment(edit))] for keyword, records in edited.items()}
    )


def _same(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-9) or (math.isnan(first) and math.isnan(second))


def _written(stated: Stated, deck: Deck, edit: Edit) -> float:
    """Return the number that gives the changed value once any WTMULT has been applied to it."""
    written = stated.keyword.number(stated.item, stated.record)
    if written and edit.is_scale:
        return new_number(edit, written)
    if written and stated.value:
        return written * new_number(edit, stated.value) / stated.value
    return new_number(edit, stated.value) / deck.units[stated.quantity].factor
