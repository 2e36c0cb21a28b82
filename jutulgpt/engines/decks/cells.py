"""The arrays that a deck gives for its cells, in the deck's own units, shaped (k, j, i)."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.formats.boxes import ARITHMETIC, OPERATIONS, Box, box_of
from jutulgpt.formats.keywords import Keyword

Cells = NDArray[np.float64]
Mask = NDArray[np.bool_]
_OTHER_OPERATIONS = ("OPERATE", "OPERATER", "EQUALREG", "MULTIREG", "ADDREG", "COPYREG", "COPYBOX")
END_POINTS = ("SWL", "SWCR", "SWU", "SOWCR", "SGL", "SGCR", "SGU", "SOGCR")
_FAMILIES = (
    ("PERMX", "PERMY", "PERMZ"),
    ("DX", "DY", "DZ", "TOPS"),
    ("PORO", "NTG", "SWAT", *END_POINTS),
    ("ACTNUM", "SATNUM", "FIPNUM"),
    ("PRESSURE",),
)
"""The arrays that are followed. Those of a family have one unit, so that one can be copied to another."""
_ARRAYS = {name: family for family in _FAMILIES for name in family}


class CellArrays:
    """Follows BOX and the operations on boxes as OPM does. What any other operation touches counts as unknown."""

    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._shape = deck.dims[::-1]
        self._values: dict[str, Cells] = {}
        self.origins: dict[str, Keyword] = {}
        """The last keyword to set or change each array."""
        for keyword, box in boxed_keywords(deck):
            if keyword.name in _ARRAYS:
                self._assign(keyword, box)
            elif keyword.name in OPERATIONS:
                self._operate(keyword, box)
            elif keyword.name in _OTHER_OPERATIONS:
                for name in targets(keyword) & _ARRAYS.keys():
                    self._array(name, keyword)[:] = np.nan
            elif keyword.name == "IMPORT":
                # The binary file may hold any array of its section.
                for name, origin in self.origins.items():
                    if origin.section == keyword.section:
                        self._values[name][:] = np.nan

    def partly(self, name: str) -> Cells:
        """Return an array with NaN wherever the deck gives no value, or none that is known here."""
        return self._values.get(name, np.full(self._shape, np.nan))

    @property
    def active(self) -> NDArray[np.bool_]:
        return np.asarray(self._values.get("ACTNUM", np.ones(self._shape)) != 0)

    def get(self, name: str) -> Cells | None:
        """Return a keyword's values by cell, or None unless every active cell has one."""
        values = self._values.get(name)
        return None if values is None or np.isnan(values[self.active]).any() else values

    def extent(self) -> tuple[list[float], float] | None:
        """Return the model's length, width and greatest thickness, and the depth of its top, in the deck's unit."""
        corners, pillars = self._deck.last("ZCORN"), self._deck.last("COORD")
        if corners and pillars:
            return self._corner_point_extent(pillars.numbers(), corners.numbers())
        sizes = [self._size(name, axis) for name, axis in (("DX", 2), ("DY", 1), ("DZ", 0))]
        tops = depths.numbers() if (depths := self._deck.last("DEPTHZ")) else self._values.get("TOPS")
        if tops is None or np.isnan(tops).all() or np.isnan(sizes).any():
            return None
        return sizes, float(np.nanmin(tops))

    def depth_range(self) -> tuple[float, float] | None:
        """Return a depth that no active cell lies above, and one that none lies below."""
        if not (extent := self.extent()):
            return None
        (_, _, thickness), top = extent
        surface = self._deck.last("ZCORN", "DEPTHZ")
        deepest = float(np.nanmax(surface.numbers() if surface else self.partly("TOPS")))
        return top, deepest if surface and surface.name == "ZCORN" else deepest + thickness

    def _corner_point_extent(self, coord: Cells, zcorn: Cells) -> tuple[list[float], float] | None:
        nz, ny, nx = self._shape
        if zcorn.size != 8 * nx * ny * nz or coord.size != 6 * (nx + 1) * (ny + 1) or not self.active.any():
            return None
        depths = np.where(self.active[:, None, :, None, :, None], zcorn.reshape(nz, 2, ny, 2, nx, 2), np.nan)
        thickness = np.nanmax(np.fmax.reduce(depths, axis=(0, 1)) - np.fmin.reduce(depths, axis=(0, 1)))
        length, width = np.ptp(coord.reshape(-1, 3)[:, :2], axis=0).tolist()
        return [length, width, float(thickness)], float(np.nanmin(depths))

    def _size(self, name: str, axis: int) -> float:
        if vector := self._deck.last(f"{name}V"):
            return float(vector.numbers().sum())
        return float(self._values[name].sum(axis=axis).max()) if name in self._values else np.nan

    def _array(self, name: str, keyword: Keyword) -> Cells:
        self.origins[name] = keyword
        if name not in self._values:
            self._values[name] = np.full(self._shape, np.nan)
        return self._values[name]

    def _assign(self, keyword: Keyword, box: Box) -> None:
        target, given = self._array(keyword.name, keyword)[box], keyword.numbers()
        if given.size > target.size:
            raise keyword.fault(f"has {given.size:,} values for {target.size:,} cells. Check DIMENS and any BOX")
        values = np.full(target.shape, np.nan)
        values.flat[: given.size] = given
        if keyword.name in ("DX", "DY", "DZ"):
            # Layers that are left out repeat the one above.
            for layer in range(1, len(values)):
                np.copyto(values[layer], values[layer - 1], where=np.isnan(values[layer]))
        np.copyto(target, values, where=~np.isnan(values))

    def _operate(self, keyword: Keyword, box: Box) -> None:
        for record in range(len(keyword.records)):
            box = box_of(keyword, record, box, self._deck.dims)
            if (name := _target(keyword, record)) not in _ARRAYS:
                continue
            target = self._array(name, keyword)[box]
            if keyword.name == "COPY":
                source = keyword.word(0, record)
                target[:] = self.partly(source)[box] if source in _ARRAYS[name] else np.nan
            else:
                number = keyword.number(1, record)
                target[:] = np.nan if number is None else ARITHMETIC[keyword.name](target, number)


def boxed_keywords(deck: Deck) -> Iterator[tuple[Keyword, Box]]:
    """Yield each keyword that may describe the cells of the main grid, with the BOX in force."""
    nx, ny, nz = deck.dims
    whole = slice(0, nz), slice(0, ny), slice(0, nx)
    box, section, in_local_grid = whole, "", False
    for keyword in deck.keywords:
        if keyword.name == "ENDBOX" or keyword.section != section:
            box, section, in_local_grid = whole, keyword.section, in_local_grid and keyword.section == section
        in_local_grid = keyword.name in ("CARFIN", "REFINE") or (in_local_grid and keyword.name != "ENDFIN")
        if in_local_grid or section in ("RUNSPEC", "SUMMARY", "SCHEDULE"):
            continue
        if keyword.name == "BOX":
            box = box_of(keyword, 0, box, deck.dims)
        yield keyword, box


def boxes_of(cells: Mask) -> list[list[int]]:
    """Return boxes that cover each marked cell once, with their first and last i, j and k counted from one."""
    k, j, edges = np.nonzero(np.diff(cells, axis=2, prepend=False, append=False))
    boxes = np.column_stack([edges[::2] + 1, edges[1::2], *[j[::2] + 1] * 2, *[k[::2] + 1] * 2]).tolist()
    for first in (2, 4):
        # A box grows along j, and then along k, for as long as the next one has the same cross-section.
        growing: dict[tuple[int, ...], list[int]] = {}
        merged = []
        for box in boxes:
            section = (*box[:first], *box[first + 2 :])
            if section in growing and growing[section][first + 1] + 1 == box[first]:
                growing[section][first + 1] = box[first + 1]
            else:
                growing[section] = box
                merged.append(box)
        boxes = merged
    return list(boxes)


def _target(keyword: Keyword, record: int) -> str:
    return keyword.word(int(keyword.name in ("COPY", "COPYREG")), record)


def targets(keyword: Keyword) -> set[str]:
    """Return the arrays that a keyword sets or changes: those that an operation names, or else its own."""
    if keyword.name not in (*OPERATIONS, *_OTHER_OPERATIONS):
        return {keyword.name}
    return {_target(keyword, record) for record in range(len(keyword.records))}


def by_layer(values: Cells, active: NDArray[np.bool_]) -> float | list[float] | None:
    """Return an array as one number or as one for each layer, or None if its active cells vary within a layer."""
    layers = [layer[cells] for layer, cells in zip(values, active, strict=True)]
    if (every := values[active]).size and np.allclose(every, every[0], rtol=1e-10, atol=0):
        return float(every[0])
    if all(layer.size and np.allclose(layer, layer[0], rtol=1e-10, atol=0) for layer in layers):
        return [float(layer[0]) for layer in layers]
    return None
