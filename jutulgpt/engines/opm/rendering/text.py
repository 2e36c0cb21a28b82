"""The pieces that a rendered deck is made of. Its units are METRIC."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jutulgpt.formats.keywords import Item, format_array, format_records

Record = Sequence[Item | float]

_LONGEST_INLINE = 2500


def section(name: str) -> str:
    return f"-- {'=' * 76}\n{name}\n"


def keyword(name: str, about: str, *records: Record) -> str:
    return f"{name}\n-- {about}\n{format_records(records)}"


def listing(name: str, about: str, records: Iterable[Record]) -> str:
    """Return a keyword with any number of records, closed by an empty one."""
    return f"{name}\n-- {about}\n{format_records([*records, []], columns=13)}"


def tables(name: str, about: str, each: Iterable[Sequence[Any]]) -> str:
    """Return a keyword that holds tables, each of which is given as its columns."""
    rows = (["".join(f"{value:<20.12g}" for value in row).rstrip() for row in zip(*t, strict=True)] for t in each)
    return f"{name}\n-- {about}\n" + "".join("  " + "\n  ".join(table) + " /\n" for table in rows)


def array(name: str, about: str, values: NDArray[Any]) -> str:
    return f"{name}\n-- {about}\n{format_array(np.asarray(values).ravel())}"


def cell_array(name: str, about: str, values: NDArray[Any], actnum: NDArray[Any]) -> str:
    """Return a keyword from the values of the active cells. An inactive one repeats the value before it."""
    return array(name, about, values[np.maximum(np.cumsum(actnum.ravel() != 0) - 1, 0)])


def placed(text: str, folder: Path) -> str:
    """Return the keyword or, if it is long, write it beside the arrays and return an INCLUDE of it."""
    if len(text) <= _LONGEST_INLINE:
        return text
    name, about, _ = text.split("\n", 2)
    path = folder / "arrays" / f"{name}.inc"
    path.write_text(text, encoding="utf-8")
    return f"INCLUDE\n{about}\n  'arrays/{path.name}' /\n"
