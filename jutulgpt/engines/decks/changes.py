"""Changes to ledger keys, made as edits to a deck."""

from collections.abc import Mapping
from typing import Any

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.edits.arrays import array_edits
from jutulgpt.engines.decks.edits.change import Change, Edits, read_change
from jutulgpt.engines.decks.edits.records import record_edits
from jutulgpt.engines.decks.edits.times import time_edits
from jutulgpt.engines.decks.edits.wells import well_edits
from jutulgpt.engines.decks.ledger import deck_ledger
from jutulgpt.engines.decks.schedule import read_schedule
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.origins import Override


def apply_changes(deck: Deck, changes: Mapping[str, Any]) -> tuple[Deck, list[Entry]]:
    """The edited deck, and an entry for each changed key that says what was done."""
    made = [read_change(key, value) for key, value in changes.items()]
    for change in made:
        edit = _edits(deck).get(change.key)
        if edit is None:
            raise UnclearError(f"{change.key} cannot be changed in {deck.name}. {_alternatives(change.key, deck)}")
        if isinstance(edit, str):
            raise UnclearError(f"{change.key} cannot be changed in {deck.name}: {edit}. Edit the deck instead.")
        deck = edit(deck, change)
    ledger = by_key(deck_ledger(deck)) if made else {}
    for change in made:
        _read_back(change, ledger.get(change.key))
    return deck, [_recorded(change, ledger.get(change.key)) for change in made]


def changeable_keys(deck: Deck) -> list[str]:
    return [key for key, edit in _edits(deck).items() if callable(edit)]


def _read_back(change: Change, entry: Entry | None) -> None:
    """Refuse a value that the edited deck does not state. The built case shows the other kinds of change."""
    is_one_item = change.key.startswith(("wells.", "initial.")) or change.key.endswith("compressibility")
    if is_one_item and entry and not change.is_factor and not same_value(entry.value, change.amount):
        raise UnclearError(f"{change.key} cannot be set, because {entry.evidence} overrides it. Edit the deck instead.")


def _recorded(change: Change, entry: Entry | None) -> Entry:
    if entry is None:
        value = Scale(change.amount) if change.is_factor else change.amount
        return Entry(key=change.key, value=value, unit="", source="user", origin=Override(change.note))
    return entry.model_copy(update={"origin": entry.origin.worded(f"{change.note}, in a copy of {entry.evidence}")})


def _alternatives(key: str, deck: Deck) -> str:
    keys = changeable_keys(deck)
    near = [other for other in keys if other.rpartition(".")[0] == key.rpartition(".")[0]] or keys
    return f"These can: {', '.join(near[:30])}{', …' if len(near) > 30 else ''}. For anything else, edit the deck."


def _edits(deck: Deck) -> Edits:
    schedule = read_schedule(deck)
    return array_edits(deck) | record_edits(deck) | time_edits(schedule) | well_edits(deck, schedule)
