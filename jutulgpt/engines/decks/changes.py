"""Changes to ledger keys, made as edits to a deck."""

import math
from collections.abc import Mapping
from typing import Any

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.edits.arrays import array_editors
from jutulgpt.engines.decks.edits.editors import Editors, comment
from jutulgpt.engines.decks.edits.records import record_editors
from jutulgpt.engines.decks.edits.times import time_editors
from jutulgpt.engines.decks.edits.wells import well_editors
from jutulgpt.engines.decks.ledger import deck_ledger
from jutulgpt.engines.decks.schedule import read_schedule
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.edits import Edit, following_edits
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.origins import Override


def apply_changes(deck: Deck, changes: Mapping[str, Any]) -> tuple[Deck, list[Entry]]:
    """Return the edited deck, and an entry for each changed key that says what was done."""
    made = [_checked(Edit.of(key, value)) for key, value in changes.items()]
    made += _reservoir_rates(deck, made)
    for edit in made:
        editor = _editors(deck).get(edit.key)
        if editor is None:
            raise UnclearError(f"{edit.key} cannot be changed in {deck.name}. {_alternatives(edit.key, deck)}")
        if isinstance(editor, str):
            raise UnclearError(f"{edit.key} cannot be changed in {deck.name}: {editor}. Edit the deck instead.")
        deck = editor(deck, edit)
    ledger = by_key(deck_ledger(deck)) if made else {}
    for edit in made:
        _read_back(edit, ledger.get(edit.key))
    return deck, [_recorded(edit, ledger.get(edit.key)) for edit in made]


def changeable_keys(deck: Deck) -> list[str]:
    return [key for key, editor in _editors(deck).items() if callable(editor)]


def _reservoir_rates(deck: Deck, made: list[Edit]) -> list[Edit]:
    """Return the edits that carry a factor on a well's rate into the periods in which it is held on RESV."""
    following = following_edits({edit.key: edit for edit in made})
    keys = _editors(deck) if following else {}
    return [edit for edit in following if edit.key in keys]


def _checked(edit: Edit) -> Edit:
    numbers = edit.amount if isinstance(edit.amount, list) and edit.amount else [edit.amount]
    if not all(isinstance(number, int | float) and 0 <= number < math.inf for number in numbers):
        raise UnclearError(f"{edit.key} cannot become {edit.value!r}. Give a number that is not negative, or a factor.")
    return edit


def _read_back(edit: Edit, entry: Entry | None) -> None:
    """Refuse a value that the edited deck does not state. The built case shows the other kinds of change."""
    is_one_item = edit.key.startswith(("wells.", "initial.")) or edit.key.endswith("compressibility")
    if is_one_item and entry and not edit.is_scale and not same_value(entry.value, edit.amount):
        raise UnclearError(f"{edit.key} cannot be set, because {entry.evidence} overrides it. Edit the deck instead.")


def _recorded(edit: Edit, entry: Entry | None) -> Entry:
    if entry is None:
        return Entry(key=edit.key, value=edit.value, unit="", source="user", origin=Override(comment(edit)))
    return entry.model_copy(update={"origin": entry.origin.worded(f"{comment(edit)}, in a copy of {entry.evidence}")})


def _alternatives(key: str, deck: Deck) -> str:
    keys = changeable_keys(deck)
    near = [other for other in keys if other.rpartition(".")[0] == key.rpartition(".")[0]] or keys
    return f"These can: {', '.join(near[:30])}{', …' if len(near) > 30 else ''}. For anything else, edit the deck."


def _editors(deck: Deck) -> Editors:
    schedule = read_schedule(deck)
    return array_editors(deck) | record_editors(deck) | time_editors(schedule) | well_editors(deck, schedule)
