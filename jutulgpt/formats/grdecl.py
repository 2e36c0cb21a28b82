"""Grids and cell properties from GRDECL files, and properties from plain lists of numbers."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.formats.boxes import ARITHMETIC, OPERATIONS, Box, box_of
from jutulgpt.formats.includes import included_keywords
from jutulgpt.formats.keywords import Keyword
from jutulgpt.formats.scanner import read_keyword_file
from jutulgpt.grids.corner_points import Floats, Geometry
from jutulgpt.limits import MAX_CELLS, MAX_DATA_BYTES
from jutulgpt.units.registry import size_of

FACE_MULTIPLIERS = ("MULTX-", "MULTX", "MULTY-", "MULTY", "MULTZ-", "MULTZ")
MULTIPLIERS = (*FACE_MULTIPLIERS, "MULTPV")
_PERMEABILITIES = ("PERMX", "PERMY", "PERMZ")
_TABLE_NUMBERS = ("SATNUM", "PVTNUM", "EQLNUM")
"""A spec has one set of tables, so these must be 1 throughout."""
_OF_CELLS = {"ACTNUM", "PORO", "NTG", *_PERMEABILITIES, *MULTIPLIERS, *_TABLE_NUMBERS}
_ARRAYS = {"COORD", "ZCORN", *_OF_CELLS}
_EDITS = {"BOX", "ENDBOX", *OPERATIONS}
_FAULTS = {"FAULTS", "MULTFLT"}
_LAYOUT = {"SPECGRID", "DIMENS", "GRIDUNIT"}
_WITHOUT_DATA = {"GRID", "ECHO", "NOECHO", "METRIC", "FIELD", "LAB", "NEWTRAN", "INIT"}
# These place the grid on a map or label its cells, and change no flow.
_LABELS = {"MAPAXES", "MAPUNITS", "GDORIENT", "COORDSYS", "GRIDFILE", "FIPNUM", "FLUXNUM", "MULTNUM", "FAULTDIM"}
_LABELS |= {
    "FACIES",
    "ZONE",
    "ZONES",
    "SEGMENT",
    "SEGMENTS",
    "REGION",
    "LAYER",
    "LAYERS",
    "VSH",
    "VSHALE",
    "VCL",
    "VCLAY",
}
_UNITS = {"METRES": "metres", "METRIC": "metres", "FEET": "feet", "FIELD": "feet"}
_UNITS |= {"CM": "centimetres", "LAB": "centimetres"}
_PINCH_THRESHOLD = 0.001
_PINCH_OPTIONS = {1: "GAP", 3: "TOPBOT", 4: "TOP"}
_MAX_VALUES = 8 * MAX_CELLS
TURNED = 0.5**0.5
"""This is the cosine of the angle beyond which an axis lies nearer to another point of the compass."""


class Grdecl:
    """A file's keywords. One that would change the model and that we do not apply is refused."""

    def __init__(self, path: Path, text: str | None = None) -> None:
        self.name = path.name
        self.keywords = included_keywords(path, text)
        self.records: dict[str, Keyword] = {}
        """The last keyword of each name."""
        self._cells: dict[tuple[int, int, int], dict[str, Floats]] = {}
        for keyword in self.keywords:
            if keyword.name in self.records and keyword.name in {"COORD", "ZCORN", *_LAYOUT}:
                raise keyword.fault("is given twice. Keep one of them")
            _check_usable(keyword)
            self.records[keyword.name] = keyword

    def array(self, name: str, count: int) -> Floats | None:
        return _values(keyword, count) if (keyword := self.records.get(name)) else None

    def cell_arrays(self, dims: tuple[int, int, int]) -> dict[str, Floats]:
        """Return the arrays of cells by keyword, flat with x fastest, after every box and operation in its turn."""
        if dims not in self._cells:
            arrays = _CellArrays(dims)
            for keyword in self.keywords:
                arrays.apply(keyword)
            self._cells[dims] = arrays.finished()
        return self._cells[dims]

    @property
    def dims(self) -> tuple[int, int, int]:
        keyword = self.records.get("SPECGRID") or self.records.get("DIMENS") or Keyword("", "", self.name, 1)
        items = [keyword.word(index) for index in range(3)]
        if not all(item.isdecimal() and len(item) < 12 and int(item) > 0 for item in items):
            raise UsageError(f"{keyword.place}: a grid needs SPECGRID with its three numbers of cells.")
        if keyword.word(4) == "T":
            raise UnclearError(f"{keyword.place}: radial grids cannot be used in a spec.")
        return int(items[0]), int(items[1]), int(items[2])

    @property
    def unit(self) -> str | None:
        """Return the file's unit of length, or None where it names none."""
        if not (keyword := self.records.get("GRIDUNIT")) or not keyword.word(0):
            return next((_UNITS[name] for name in self.records if name in _UNITS), None)
        if keyword.word(0) not in _UNITS:
            raise keyword.fault(f"must be METRES, FEET or CM, not {keyword.word(0)}")
        return _UNITS[keyword.word(0)]

    def geometry(self, unit: str) -> Geometry:
        (nx, ny, nz), metres = self.dims, size_of(unit)
        coord, zcorn = self.array("COORD", 6 * (nx + 1) * (ny + 1)), self.array("ZCORN", 8 * nx * ny * nz)
        if coord is None or zcorn is None:
            raise UsageError(f"{self.name} is not a corner-point grid: it needs both COORD and ZCORN.")
        actnum = self.cell_arrays(self.dims).get("ACTNUM")
        # An axis that points west or south on the map is mirrored, so that east and north are the true ones.
        map_axes = self._map_axes(metres)
        signs = np.where(np.diag(map_axes[1:]) < -TURNED, -1.0, 1.0)
        map_axes[1:] *= signs[:, None]
        coord = (coord.reshape(-1, 3) * [*signs, 1.0]).ravel()
        geometry = Geometry.from_keywords(self.dims, metres * coord, metres * zcorn, actnum)
        _remove_overlaps(geometry)
        return replace(geometry, map_axes=map_axes)

    def _map_axes(self, metres: float) -> Floats:
        """Return the place on the map of the file's zero in m, and the directions there of its x and y."""
        keyword, grid_unit = self.records.get("MAPAXES"), self.records.get("GRIDUNIT")
        stated = np.array([keyword.number(item) or 0.0 for item in range(6)] if keyword else [0.0] * 6)
        on_y, zero, on_x = stated.reshape(3, 2)
        axes = np.array([on_x - zero, on_y - zero])
        if not np.linalg.det(axes) or (grid_unit and grid_unit.word(1) == "MAP"):
            return np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]])
        unit = _UNITS.get(self.records["MAPUNITS"].word(0)) if "MAPUNITS" in self.records else None
        return np.array([zero * (size_of(unit) if unit else metres), *axes / np.linalg.norm(axes, axis=1)[:, None]])


def _remove_overlaps(geometry: Geometry) -> None:
    """Move each corner that lies inside the active cell above down to that cell's bottom, as OPM Flow does."""
    depths, active = geometry.depths, geometry.flagged[:, :, None, :, None]
    for k in range(1, len(depths)):
        is_movable = active[k - 1] & active[k] & (depths[k, 0] <= depths[k, 1])
        np.maximum(depths[k], depths[k - 1, 1], out=depths[k], where=is_movable)


class _CellArrays:
    """The arrays of cells while a file's keywords are applied. A value that was not given yet is NaN."""

    def __init__(self, dims: tuple[int, int, int]) -> None:
        self._dims, self._shape = dims, dims[::-1]
        self._whole: Box = (slice(0, dims[2]), slice(0, dims[1]), slice(0, dims[0]))
        self._box = self._whole
        self._arrays: dict[str, Floats] = {}
        self._origins: dict[str, Keyword] = {}

    def apply(self, keyword: Keyword) -> None:
        if keyword.name in ("BOX", "ENDBOX"):
            self._box = box_of(keyword, 0, self._box, self._dims) if keyword.name == "BOX" else self._whole
        elif keyword.name in _OF_CELLS:
            target = self._array(keyword.name, keyword)[self._box]
            target[:] = _values(keyword, target.size, "grid" if self._box == self._whole else "BOX").reshape(
                target.shape
            )
        elif keyword.name in OPERATIONS:
            box = self._box
            for record in (index for index, items in enumerate(keyword.records) if items):
                box = box_of(keyword, record, box, self._dims)
                self._operate(keyword, record, box)

    def _array(self, name: str, keyword: Keyword) -> Floats:
        self._origins[name] = keyword
        if name not in self._arrays:
            self._arrays[name] = np.full(self._shape, np.nan if name in ("PORO", *_PERMEABILITIES) else 1.0)
        return self._arrays[name]

    def _operate(self, keyword: Keyword, record: int, box: Box) -> None:
        is_copy = keyword.name == "COPY"
        source, name = keyword.word(0, record), keyword.word(int(is_copy), record)
        if name in _LABELS:
            return
        if foreign := [each for each in (name, source) if each not in _OF_CELLS]:
            raise _refusal(keyword, foreign[0])
        if keyword.name != "EQUALS" and source not in self._arrays and source in ("PORO", *_PERMEABILITIES):
            raise keyword.fault(f"uses {source} before the file gives it. Put it after {source}")
        if is_copy and (source in _PERMEABILITIES) != (name in _PERMEABILITIES):
            raise keyword.fault(f"copies {source} to {name}, which has another unit. Give {name} its own values")
        if is_copy:
            self._array(name, keyword)[box] = self._array(source, self._origins.get(source, keyword))[box]
        elif (number := keyword.number(1, record)) is None:
            raise keyword.fault(f"has no number for {name}")
        else:
            target = self._array(name, keyword)[box]
            target[:] = ARITHMETIC[keyword.name](target, number)

    def finished(self) -> dict[str, Floats]:
        """Return the flat arrays. Raises an error where an active cell has no value, or an impossible one."""
        active = self._arrays.get("ACTNUM", np.ones(self._shape)) > 0
        for name, values in self._arrays.items():
            origin = self._origins[name]
            if (is_open := np.isnan(values) & active).any():
                cell = tuple((np.argwhere(is_open)[0, ::-1] + 1).tolist())
                raise origin.fault(f"leaves {name} without a value in the active cell {cell}. Give it for every cell")
            if name in _TABLE_NUMBERS and (values[active] != 1).any():
                raise _refusal(origin, name)
            if name in MULTIPLIERS and (values[active] < 0).any():
                raise origin.fault(f"leaves {name} below zero in some cells. A multiplier is zero or more")
        return {name: np.nan_to_num(values).ravel() for name, values in self._arrays.items()}


def _values(keyword: Keyword, count: int, extent: str = "grid") -> Floats:
    where = f"{keyword.place}: {keyword.name}"
    if any(body.strip() for body in keyword.bodies[1:]):
        raise keyword.fault("has more values after its closing /. Keep only the last /")
    return _counted(numbers("".join(keyword.bodies), where), count, where, extent)


def _refusal(keyword: Keyword, name: str) -> UnclearError:
    usable = ", ".join(sorted({"INCLUDE", "SPECGRID", "GRIDUNIT", *_ARRAYS, *_EDITS, *_FAULTS} - {*_TABLE_NUMBERS}))
    return UnclearError(
        f"{keyword.place}: '{name}' is not a keyword that a spec's grid file can hold. These are {usable}. "
        "Remove it, or run a whole deck."
    )


def _check_usable(keyword: Keyword) -> None:
    if keyword.name == "PINCH":
        threshold = keyword.number(0)
        options = [keyword.word(item, default=usual) == usual for item, usual in _PINCH_OPTIONS.items()]
        if threshold not in (None, _PINCH_THRESHOLD) or keyword.item(2) or not all(options):
            raise UnclearError(
                f"{keyword.place}: a spec connects cells across layers thinner than 1 mm, as PINCH does with its "
                "defaults. This PINCH asks for something else. Leave its items out, or run a whole deck."
            )
    elif keyword.name not in _ARRAYS | _LAYOUT | _WITHOUT_DATA | _LABELS | _EDITS | _FAULTS:
        raise _refusal(keyword, keyword.name)


def numbers(text: str, where: str) -> Floats:
    """Return the numbers between blanks, where 3*0.2 is 0.2 three times and 1D3 is Fortran's 1E3."""
    items = text.replace("D", "E").replace("d", "e").split()
    try:
        if "*" not in text:
            return np.array(items, dtype=float)
        split = [item.rpartition("*") for item in items]
        repeats = [int(count) if star else 1 for count, star, _ in split]
        if sum(repeats) > _MAX_VALUES:
            raise UsageError(f"{where} holds {sum(repeats):,} values; the limit is {_MAX_VALUES:,}.")
        return np.repeat(np.array([value for _, _, value in split], dtype=float), repeats)
    except ValueError:
        pattern = r"(\d+\*)?[-+]?(\d+\.?\d*|\.\d+)([eEdD][-+]?\d+)?"
        wrong = next((item for item in text.split() if not re.fullmatch(pattern, item)), "")
        hint = " Is a '/' missing before it?" if wrong in _ARRAYS else ""
        raise UsageError(f"{where} holds {wrong[:40]!r}, which is not a number.{hint}") from None


def _counted(values: Floats, count: int, where: str, extent: str = "grid") -> Floats:
    if values.size != count:
        raise UsageError(f"{where} has {values.size:,} values, but the {extent} needs {count:,}.")
    if not np.isfinite(values).all():
        raise UsageError(f"{where}: value {int(np.isfinite(values).argmin()) + 1:,} is not a finite number.")
    return values


def read_properties(source: Path | Grdecl, keywords: tuple[str, ...], dims: tuple[int, int, int]) -> dict[str, Floats]:
    """Return the arrays that a file has of these keywords, with x fastest. Bare numbers are the first keyword's."""
    count = dims[0] * dims[1] * dims[2]
    if isinstance(source, Path):
        if source.suffix.lower() == ".npy":
            return {keywords[0]: _counted(_read_npy(source, dims), count, source.name)}
        text = read_keyword_file(source, MAX_DATA_BYTES)
        if not re.search(rf"(?im)^\s*({'|'.join({*_ARRAYS, *_EDITS, 'INCLUDE'})})\s", text):
            return {keywords[0]: _read_bare(text, count, source.name)}
        source = Grdecl(source, text)
        if others := sorted({*source.cell_arrays(dims), *source.records} & {*MULTIPLIERS, *_FAULTS}):
            raise UnclearError(f"{source.name} has {others[0]}, which is read only from grid.file. Move it there.")
    arrays = source.cell_arrays(dims)
    found = {keyword: arrays[keyword] for keyword in keywords if keyword in arrays}
    if keywords[0] not in found:
        raise UsageError(f"{source.name} has no {keywords[0]}.")
    return found


def _read_bare(text: str, count: int, name: str) -> Floats:
    """Return the numbers of a file that has them between blanks, commas or semicolons, perhaps each in quotes."""
    text = re.sub(r"(?m)(--|^\s*#).*", "", text).strip().removesuffix("/")
    if "," in text and (";" in text or re.search(r"\d,\d+[ \t]+\d|\d,\d+\"", text)):
        raise UsageError(f"{name} has commas inside its numbers. Use a decimal point and no thousands separator.")
    hint = " (commas separate values; decimals need a point)" if "," in text else ""
    return _counted(numbers(re.sub('[;,"]', " ", text), name), count, name + hint)


def _read_npy(path: Path, dims: tuple[int, int, int]) -> Floats:
    try:
        values = np.load(path, mmap_mode="r", allow_pickle=False)
        if values.dtype.kind not in "fiu":
            raise ValueError(f"its type is {values.dtype}")
    except (ValueError, EOFError, AttributeError) as error:
        raise UsageError(f"{path.name} is not a NumPy array of numbers: {error}") from None
    if values.ndim > 1 and np.squeeze(values).shape != tuple(count for count in dims[::-1] if count > 1):
        raise UsageError(f"{path.name} has the shape {values.shape}; save it flat, or as (nz, ny, nx) = {dims[::-1]}.")
    return np.array(values, dtype=float).ravel()
