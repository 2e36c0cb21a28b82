"""What the functions that edit a deck share."""

import math
from collections.abc import Callable

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.errors import UnclearError
from jutulgpt.formats.keywords import Item, Keyword
from jutulgpt.ledger.edits import Edit

Editors = dict[str, Callable[[Deck, Edit], Deck] | str]
"""Each key has the function that edits it, or the reason why it cannot be edited."""


def comment(edit: Edit) -> str:
    """Return the comment that an edited keyword carries."""
    return f"Changed: {edit.key} {'times' if edit.is_scale else 'set, in SI units, to'} {edit.amount}"


def new_number(edit: Edit, before: float) -> float:
    """Return what an edit makes of one number, which is NaN where the deck has none."""
    if isinstance(edit.amount, list):
        raise UnclearError(f"{edit.key} takes one number, not {edit.amount}.")
    if edit.is_scale and math.isnan(before):
        raise UnclearError(f"The deck has no {edit.key} to multiply. Give it a value.")
    return float(edit.applied_to(before))


def editable(keyword: Keyword) -> list[list[Item | float]]:
    return [list(record) for record in keyword.records]


def own_record(records: list[list[Item | float]], record: int, well: str) -> list[Item | float]:
    """Return a well's record to be edited. Where it names several wells, this one gets a copy straight after it."""
    if records[record][0] != well:
        records.insert(record + 1, [well, *records[record][1:]])
        return records[record + 1]
    return records[record]
