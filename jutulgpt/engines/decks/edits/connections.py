"""The connection factors that a deck states, which have to follow an edit of its permeability."""

import math
from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.decks.cells import Cells
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.edits.editors import comment
from jutulgpt.engines.decks.schedule import read_schedule, well_records
from jutulgpt.errors import UnclearError
from jutulgpt.formats.keywords import Item, Keyword
from jutulgpt.ledger.edits import Edit

_FACTOR, _KH, _DIRECTION = 7, 9, 12
"""These are items of COMPDAT, counted from zero."""
_NOT_FOLLOWED = {"COMPDATL": (8, 10), "COMPDATM": (8, 10), "COMPTRAJ": (8, 10), "WELPI": (1,)}
"""These items state a connection factor, a Kh or a productivity index in a way that an edit cannot follow."""

Record = list[Item | float]
Ratios = dict[str, Cells]
"""Each cell's new permeability over its old one, along X, Y and Z. It is NaN where the old one was zero."""


def connections_obstacle(deck: Deck) -> str | None:
    """Say where the deck fixes how well a well is connected, whatever the permeability."""
    for keyword in deck.all(*_NOT_FOLLOWED):
        if any(_stated(keyword, record, _NOT_FOLLOWED[keyword.name]) for record, _ in well_records(keyword)):
            return f"{keyword.name} ({keyword.place}) fixes a well's productivity, which would not follow the change"
    return None


def with_scaled_connections(deck: Deck, ratios: Ratios, edit: Edit) -> Deck:
    """Return the deck with each connection factor and Kh of COMPDAT scaled as the permeability of its cell was."""
    stating = [
        keyword
        for keyword in deck.all("COMPDAT")
        if any(_stated(keyword, record, (_FACTOR, _KH)) for record, _ in well_records(keyword))
    ]
    if not stating:
        return deck
    connections = _Connections(deck, ratios, edit)
    edits = {}
    for keyword in stating:
        records = [new for record in range(len(keyword.records)) for new in connections.scaled(keyword, record)]
        edits[keyword] = [keyword.with_records(records, comment(edit))]
    return deck.replaced(edits)


def _stated(keyword: Keyword, record: int, items: tuple[int, ...]) -> dict[int, float]:
    """Return the items that are above zero. Any other number leaves the value to the simulator."""
    return {item: number for item in items if (number := keyword.number(item, record) or 0.0) > 0}


class _Connections:
    def __init__(self, deck: Deck, ratios: Ratios, edit: Edit) -> None:
        self._edit, self._schedule = edit, read_schedule(deck)
        self._ratios = {axis: np.broadcast_to(ratio, deck.dims[::-1]) for axis, ratio in ratios.items()}
        self._heads: dict[str, set[tuple[int, int]]] = {}
        for keyword in deck.all("WELSPECS"):
            for record, well in well_records(keyword):
                self._heads.setdefault(well, set()).add((keyword.integer(2, record), keyword.integer(3, record)))

    def scaled(self, keyword: Keyword, record: int) -> Iterator[Record]:
        """Yield what replaces a record: itself, scaled, or one for each layer where the layers' factors differ."""
        items: Record = list(keyword.records[record])
        if not (stated := _stated(keyword, record, (_FACTOR, _KH))):
            yield items
            return
        first, last = keyword.integer(3, record), keyword.integer(4, record)
        factors = {(layer, layer): self._factor(keyword, record, layer) for layer in range(first, last + 1)}
        if len(set(factors.values())) < 2:
            factors = {(first, last): factors.get((first, first), 1.0)}
        for layers, factor in factors.items():
            items[3:5] = layers
            yield [stated[item] * factor if item in stated else value for item, value in enumerate(items)]

    def _factor(self, keyword: Keyword, record: int, layer: int) -> float:
        """Return the factor on the permeability across a connection, which has to be the same along both axes."""
        across = [ratio for axis, ratio in self._ratios.items() if axis != keyword.word(_DIRECTION, record, "Z")[0]]
        found = [float(ratio[layer - 1, j - 1, i - 1]) for ratio in across for i, j in self._columns(keyword, record)]
        known = [ratio for ratio in found if not math.isnan(ratio)] or [1.0]
        if not math.isclose(min(known), max(known), rel_tol=1e-9):
            raise UnclearError(
                f"{self._edit.key} cannot be changed so: COMPDAT ({keyword.place}) states the connection factor or Kh "
                f"of {keyword.item(0, record)}, and the permeability around it would not change by one factor. "
                "Default items 8 and 10 there, or edit the deck."
            )
        return known[0]

    def _columns(self, keyword: Keyword, record: int) -> set[tuple[int, int]]:
        """Return each (i, j) that a record may stand for. A defaulted one is that of the well's head."""
        pattern = keyword.item(0, record) or ""
        wells = self._heads if pattern[0] in "?*" else self._schedule.matching(pattern)
        i, j = keyword.integer(1, record), keyword.integer(2, record)
        return {(i or head[0], j or head[1]) for well in wells for head in self._heads[well]}
