"""The arrays that a deck gives for its cells, in the deck's own units, shaped (k, j, i)."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.formats.keywords import Keyword

Cells = NDArray[np.float64]
Box = tuple[slice, slice, slice]

_PLAIN_OPERATIONS = ("EQUALS", "MULTIPLY", "ADD", "COPY")
_OTHER_OPERATIONS = ("OPERATE", "OPERATER", "EQUALREG", "MULTIREG", "ADDREG", "COPYREG", "MINVALUE", "MAXVALUE")
_ARRAYS = ("PORO", "PERMX", "PERMY", "PERMZ", "ACTNUM", "DX", "DY", "DZ", "TOPS", "PRESSURE", "SWAT")


class CellArrays:
    """Follows BOX, EQUALS, MULTIPLY, ADD and COPY. An array that any other operation touches counts as unknown."""

    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._shape = deck.dims[::-1]
        self._values: dict[str, Cells] = {}
        self.origins: dict[str, Keyword] = {}
        """The last keyword to set or change each array."""
        whole: Box = (slice(0, self._shape[0]), slice(0, self._shape[1]), slice(0, self._shape[2]))
        box, section = whole, ""
        for keyword in deck.keywords:
            if keyword.name == "ENDBOX" or keyword.section != section:
                box, section = whole, keyword.section
            if section not in ("GRID", "SOLUTION"):
                continue
            if keyword.name == "BOX":
                box = _box(keyword, 0, 0, box)
            elif keyword.name in _ARRAYS:
                self._assign(keyword, box)
            elif keyword.name in _PLAIN_OPERATIONS:
                self._operate(keyword, box)
            elif keyword.name in _OTHER_OPERATIONS:
                for name in {item.upper() for record in keyword.records for item in record[:2] if item} & {*_ARRAYS}:
                    self._array(name, keyword)[:] = np.nan

    @property
    def active(self) -> NDArray[np.bool_]:
        return np.asarray(self._values.get("ACTNUM", np.ones(self._shape)) != 0)

    def get(self, name: str) -> Cells | None:
        """None unless every active cell has a value."""
        values = self._values.get(name)
        return None if values is None or np.isnan(values[self.active]).any() else values

    def extent(self) -> tuple[list[float], float] | None:
        """The model's length, width and greatest thickness, and the depth of its top."""
        if (corners := self._deck.last("ZCORN")) and (pillars := self._deck.last("COORD")):
            return self._corner_point_extent(pillars.numbers(), corners.numbers())
        sizes = [self._size(name, axis) for name, axis in (("DX", 2), ("DY", 1), ("DZ", 0))]
        tops = depths.numbers() if (depths := self._deck.last("DEPTHZ")) else self._values.get("TOPS")
        if tops is None or np.isnan(tops).all() or np.isnan(sizes).any():
            return None
        return sizes, float(np.nanmin(tops))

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
        for record, name, cells in _operands(keyword, box):
            target = self._array(name, keyword)[cells]
            if keyword.name == "COPY":
                source = self._values.get(keyword.word(0, record))
                target[:] = np.nan if source is None else source[cells]
            elif (number := keyword.number(1, record)) is not None:
                scale, shift = (number, 0.0) if keyword.name == "MULTIPLY" else (1.0, number)
                target[:] = number if keyword.name == "EQUALS" else target * scale + shift


def _operands(keyword: Keyword, box: Box) -> Iterator[tuple[int, str, Box]]:
    for record in range(len(keyword.records)):
        box = _box(keyword, record, 2, box)
        if (name := keyword.word(int(keyword.name == "COPY"), record)) in _ARRAYS:
            yield record, name, box


def _box(keyword: Keyword, record: int, first_item: int, before: Box) -> Box:
    i, j, k = (
        slice(keyword.integer(item, record, axis.start + 1) - 1, keyword.integer(item + 1, record, axis.stop))
        for item, axis in zip(range(first_item, first_item + 6, 2), before[::-1], strict=True)
    )
    return k, j, i


def by_layer(values: Cells, active: NDArray[np.bool_]) -> float | list[float] | None:
    """One number, or one a layer, where the active cells allow that."""
    layers = [layer[cells] for layer, cells in zip(values, active, strict=True)]
    if (every := values[active]).size and np.allclose(every, every[0], rtol=1e-10, atol=0):
        return float(every[0])
    if all(layer.size and np.allclose(layer, layer[0], rtol=1e-10, atol=0) for layer in layers):
        return [float(layer[0]) for layer in layers]
    return None
