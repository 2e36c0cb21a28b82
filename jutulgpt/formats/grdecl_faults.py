"""The faults of a GRDECL file: their faces from FAULTS, and their multipliers from MULTFLT."""

from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jutulgpt.formats.grdecl import Grdecl
from jutulgpt.formats.keywords import Keyword

_SIDES = {
    letter + sign: 2 * axis + (sign != "-")
    for axis, letters in enumerate(("XI", "YJ", "ZK"))
    for letter in letters
    for sign in ("", "+", "-")
}


class FileFault(NamedTuple):
    faces: NDArray[np.int64]
    """Each is six times its cell, plus its side's position among x-, x, y-, y, z- and z."""
    multiplier: float | None
    """It is None where no MULTFLT names the fault."""


def file_faults(file: Grdecl) -> dict[str, FileFault]:
    """Return the file's faults by their names. Of several multipliers for one fault the last holds, as in a deck."""
    faces: dict[str, list[NDArray[np.int64]]] = {}
    for keyword, record, name in _records(file, "FAULTS"):
        faces.setdefault(name, []).append(_faces(keyword, record, file.dims))
    multipliers: dict[str, float] = {}
    for keyword, record, pattern in _records(file, "MULTFLT"):
        if not (names := [name for name in faces if name == pattern or fnmatchcase(name, pattern)]):
            raise keyword.fault(f"names '{pattern}', which no FAULTS defines. Correct the name, or add the fault")
        if (multiplier := keyword.number(1, record)) is None or multiplier < 0:
            raise keyword.fault(f"needs a multiplier of zero or more for '{pattern}'")
        multipliers |= dict.fromkeys(names, multiplier)
    return {name: FileFault(np.unique(np.concatenate(parts)), multipliers.get(name)) for name, parts in faces.items()}


def _records(file: Grdecl, name: str) -> list[tuple[Keyword, int, str]]:
    return [
        (keyword, record, (items[0] or "").strip())
        for keyword in file.keywords
        if keyword.name == name
        for record, items in enumerate(keyword.records)
        if items
    ]


def _faces(keyword: Keyword, record: int, dims: tuple[int, int, int]) -> NDArray[np.int64]:
    name, side = keyword.item(0, record), _SIDES.get(keyword.word(7, record).strip())
    spans = [(keyword.integer(1 + 2 * axis, record), keyword.integer(2 + 2 * axis, record)) for axis in range(3)]
    if side is None:
        raise keyword.fault(f"gives '{name}' the face '{keyword.word(7, record)}'. Use X, X-, Y, Y-, Z or Z-")
    for axis, (first, last), count in zip("ijk", spans, dims, strict=True):
        if not 1 <= first <= last <= count:
            raise keyword.fault(f"puts '{name}' at {axis} = {first} to {last}, in a grid that runs from 1 to {count}")
    if len(set(spans[side // 2])) > 1:
        raise keyword.fault(f"gives '{name}' several {'ijk'[side // 2]} across its own face. Give one to each record")
    i, j, k = np.ix_(*(np.arange(first - 1, last, dtype=np.int64) for first, last in spans))
    return (6 * (i + dims[0] * (j + dims[1] * k)) + side).ravel()
