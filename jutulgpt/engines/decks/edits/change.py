"""One change to a ledger key, and what the edits share."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.errors import UnclearError
from jutulgpt.formats.keywords import Item, Keyword
from jutulgpt.ledger.edits import Scale


@dataclass(frozen=True)
class Change:
    key: str
    amount: Any
    """A factor, or an SI value; for an array, one number or one a layer."""
    is_factor: bool

    @property
    def note(self) -> str:
        return f"Changed: {self.key} {'times' if self.is_factor else 'set, in SI units, to'} {self.amount}"

    def number(self, before: float) -> float:
        """`before` is NaN for an absence."""
        if isinstance(self.amount, list):
            raise UnclearError(f"{self.key} takes one number, not {self.amount}.")
        if self.is_factor and math.isnan(before):
            raise UnclearError(f"The deck has no {self.key} to multiply. Give it a value.")
        return float(before * self.amount if self.is_factor else self.amount)


Edit = Callable[[Deck, Change], Deck]
Edits = dict[str, Edit | str]
"""How each key is changed, or why it cannot be."""


def read_change(key: str, value: Any) -> Change:
    is_factor = isinstance(value, Scale)
    amount = value.times if is_factor else value
    numbers = amount if isinstance(amount, list) and amount else [amount]
    if not all(isinstance(number, int | float) and 0 <= number < math.inf for number in numbers):
        raise UnclearError(f"{key} cannot become {value!r}. Give a number that is not negative, or a factor.")
    return Change(key, amount, is_factor)


def editable(keyword: Keyword) -> list[list[Item | float]]:
    return [list(record) for record in keyword.records]
