"""Edits to the rock in a part of a deck's grid, as an editor makes them and as a check reads them back."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.edits import Edit
from jutulgpt.ledger.keys import Key

_AXES = {"i": 0, "j": 1, "k": 2, "layers": 2}
_PROPERTIES = ("porosity", "permeability", "kv_kh")
_MULTIPLIERS = ("porosity_multiplier", "permeability_multiplier")
_NUMBERED = re.compile(r"FIPNUM_?(\d{1,9})", re.IGNORECASE)


@dataclass(frozen=True)
class RegionEdit:
    """The cells in a box, or those of them that have one FIPNUM, and what becomes of their rock."""

    name: str
    box: tuple[tuple[int, int], ...]
    """It has the first and the last cell along i, j and k, counted from one."""
    fipnum: int | None
    edits: list[tuple[str, Edit]]
    """Each is of `porosity`, `permeability` or `kv_kh`, in the order in which they are made."""

    def in_box(self, ijk: NDArray[np.integer]) -> NDArray[np.bool_]:
        """Return which cells lie in the box, given their indices from zero along the last axis."""
        first, last = np.transpose(self.box)
        return np.asarray(((ijk + 1 >= first) & (ijk + 1 <= last)).all(axis=-1))


def region_edits(edits: Iterable[Edit], dims: tuple[int, int, int]) -> list[RegionEdit]:
    """Return the regions that the edits describe, or raise UnclearError for one that a deck cannot take."""
    stated: dict[str, dict[str, Edit]] = {}
    for edit in edits:
        if region := Key(edit.key).region:
            stated.setdefault(region, {})[edit.key.removeprefix(f"regions.{region}.")] = edit
    return [_region(name, parts, dims) for name, parts in stated.items()]


def _region(name: str, parts: dict[str, Edit], dims: tuple[int, int, int]) -> RegionEdit:
    known = (*_AXES, *_PROPERTIES, *_MULTIPLIERS)
    if unknown := [edit.key for part, edit in parts.items() if part not in known]:
        raise UnclearError(f"{unknown[0]} cannot be set on a deck. A region there takes {', '.join(known)}.")
    if {"k", "layers"} <= parts.keys():
        raise UnclearError(f"Give regions.{name}.k or regions.{name}.layers. In a deck they mean the same.")
    box = [(1, count) for count in dims]
    for part in parts.keys() & _AXES.keys():
        box[_AXES[part]] = cell_span(parts[part], dims[_AXES[part]])
    numbered = _NUMBERED.fullmatch(name)
    if not numbered and not parts.keys() & _AXES.keys():
        raise UnclearError(
            f"Say where region {name} lies, as in regions.{name}.layers=2 or with .i and .j. "
            "A region of the deck's own is named by its number, as in regions.FIPNUM_2."
        )
    changes = [(part, parts[part]) for part in _PROPERTIES if part in parts]
    for part in (part for part in _MULTIPLIERS if part in parts):
        changes.append((part.removesuffix("_multiplier"), Edit(parts[part].key, "scale", parts[part].amount)))
    if not changes:
        raise UnclearError(f"Say what changes in region {name}, as in regions.{name}.permeability_multiplier=0.5.")
    for _, edit in changes:
        if not isinstance(edit.amount, int | float) or edit.amount < 0:
            raise UnclearError(f"{edit.key} cannot become {edit.amount!r}. Give one number that is not negative.")
    return RegionEdit(name, tuple(box), int(numbered[1]) if numbered else None, changes)


def cell_span(edit: Edit, count: int) -> tuple[int, int]:
    """Return the first and last cell that an edit names along an axis with `count` cells."""
    span = edit.amount if isinstance(edit.amount, list | tuple) else [edit.amount] * 2
    if edit.is_scale or None in span or not 1 <= span[0] <= span[-1] <= count:
        raise UnclearError(f"{edit.key} must be a first and a last cell from 1 to {count}, not {edit.amount}.")
    return span[0], span[-1]
