"""A deck's saturation tables, in the deck's own units."""

import numpy as np
from numpy.typing import NDArray

from jutulgpt.engines.decks.deck import Deck

Table = NDArray[np.float64]

_COLUMNS = {
    "SWOF": 4,
    "SGOF": 4,
    "SLGOF": 4,
    "SGWFN": 4,
    "SWFN": 3,
    "SGFN": 3,
    "GSF": 3,
    "WSF": 2,
    "SOF2": 2,
    "SOF3": 3,
}
_WITH_CAPILLARY_PRESSURE = ("SWOF", "SGOF", "SLGOF", "SGWFN", "SWFN", "SGFN", "GSF")


def table_count(deck: Deck, item: int = 0) -> int:
    """Return the number of saturation tables or, with item 1, of PVT tables."""
    return tabdims.integer(item, default=1) if (tabdims := deck.last("TABDIMS")) else 1


def saturation_tables(deck: Deck, name: str) -> list[Table]:
    """Return a keyword's table for each region, or none. A defaulted table repeats the one before it."""
    tables: list[Table] = []
    for keyword in deck.all(name)[-1:]:
        for record in range(len(keyword.bodies)):
            if (numbers := keyword.numbers(record)).size % _COLUMNS[name]:
                raise keyword.fault(f"has {numbers.size} values in table {record + 1}; a row has {_COLUMNS[name]}")
            if numbers.size or tables:
                tables.append(numbers.reshape(-1, _COLUMNS[name]) if numbers.size else tables[-1])
    return tables[: table_count(deck)]


def has_capillary_pressure(deck: Deck) -> bool:
    return bool(deck.last("SWOFLET", "SGOFLET")) or any(
        np.nan_to_num(table[:, -1]).any()
        for name in _WITH_CAPILLARY_PRESSURE
        for table in saturation_tables(deck, name)
    )


def gives_gas_pressure(deck: Deck) -> bool:
    """Return whether a deck's pressure is the gas's, as it is in CO2 storage, where ours is the brine's."""
    return deck.phases == ["water", "gas"] and bool(deck.last("CO2STORE")) and has_capillary_pressure(deck)
