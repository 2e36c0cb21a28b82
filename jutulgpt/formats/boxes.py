"""Boxes of cells in decks and GRDECL files, and the operations on them."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from jutulgpt.formats.keywords import Keyword

Box = tuple[slice, slice, slice]

OPERATIONS = ("EQUALS", "MULTIPLY", "ADD", "MINVALUE", "MAXVALUE", "COPY")
"""These work on a box of cells."""
ARITHMETIC: dict[str, Callable[[NDArray[np.float64], float], NDArray[np.float64] | float]] = {
    "EQUALS": lambda _, number: number,
    "MULTIPLY": np.multiply,
    "ADD": np.add,
    "MINVALUE": np.maximum,
    "MAXVALUE": np.minimum,
}


def box_items(keyword: Keyword, record: int) -> list[float | None]:
    """Return the first and last i, j and k of a BOX or of one record of an operation."""
    first = 0 if keyword.name == "BOX" else 2
    return [keyword.number(item, record) for item in range(first, first + 6)]


def box_of(keyword: Keyword, record: int, before: Box, dims: tuple[int, int, int]) -> Box:
    """Return a record's box. One that is wholly left out repeats `before`; otherwise a default is the grid's edge."""
    items = box_items(keyword, record)
    if all(item is None for item in items):
        return before
    spans = []
    for axis, count, start, end in zip("ijk", dims, items[::2], items[1::2], strict=True):
        first, last = 1 if start is None else int(start), count if end is None else int(end)
        if not 1 <= first <= last <= count:
            raise keyword.fault(f"has a box from {axis} = {first} to {last}, in a grid that runs from 1 to {count}")
        spans.append(slice(first - 1, last))
    return spans[2], spans[1], spans[0]
