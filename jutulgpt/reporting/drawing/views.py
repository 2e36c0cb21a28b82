"""Flat views of a grid: the map from above, and a depth section."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from jutulgpt.engines.case import Case, Grid
from jutulgpt.engines.packing import Floats, Indices
from jutulgpt.grids.cells import corners, has_shapes
from jutulgpt.grids.hexahedra import FACES
from jutulgpt.reporting.drawing.boundaries import Outline, outlines
from jutulgpt.runs.states import columns

PADDING_WIDTH = 5
"""Outer cells that are more than this many times the median width only carry the pressure, and are not drawn."""


class WellPath(NamedTuple):
    """A well as a view shows it."""

    name: str
    role: str
    points: Floats


@dataclass
class View:
    """Four-sided tiles, each of which shows the weighted mean of some cells. Coordinates are in metres."""

    caption: str
    labels: tuple[str, str]
    tiles: Floats
    """(tiles, 4, 2)"""
    cells: Indices
    tile_of_cell: Indices
    weights: Floats
    wells: list[WellPath]
    exact: bool
    """False where the tiles are only boxes around cells of other shapes."""
    outlines: list[Outline] = field(default_factory=list)
    _pictures: dict[tuple[int, int], Indices] = field(default_factory=dict)

    @property
    def is_section(self) -> bool:
        return self.labels[1] == "Depth"

    @property
    def bounds(self) -> Floats:
        """Return the view's lowest corner and its highest."""
        low, high = self.tiles.min(axis=(0, 1)), self.tiles.max(axis=(0, 1))
        return np.array([low, np.where(high > low, high, low + 1)])

    def means(self, values: Floats) -> Floats:
        with np.errstate(all="ignore"):
            total = np.bincount(self.tile_of_cell, values[self.cells] * self.weights)
            return np.asarray(total / np.bincount(self.tile_of_cell, self.weights))

    def picture(self, width: int, height: int) -> Indices:
        """Return the tile at each pixel, or -1. It is kept, so that further maps need not paint each tile again."""
        if (width, height) not in self._pictures:
            low, high = self.bounds
            picture = _paint((self.tiles - low) / (high - low) * (width, height), width, height)
            self._pictures[width, height] = picture if self.exact else self._nearest(picture)
        return self._pictures[width, height]

    def _nearest(self, picture: Indices) -> Indices:
        from scipy.spatial import KDTree

        low, high = self.bounds
        size = np.maximum(np.median(np.ptp(self.tiles, axis=1), axis=0), 1e-9 * (high - low))
        rows, places = np.nonzero(picture >= 0)
        points = low + (np.column_stack([places, rows]) + 0.5) / picture.shape[::-1] * (high - low)
        picture[rows, places] = KDTree(self.tiles.mean(axis=1) / size).query(points / size)[1]
        return picture


def _paint(tiles: Floats, width: int, height: int) -> Indices:
    small = (np.ptp(tiles, axis=1) < 1).all(axis=1)
    picture = np.full((height, width), -1, dtype=np.int32)
    x, y = np.minimum(tiles[small].mean(axis=1).astype(int), (width - 1, height - 1)).T
    picture[y, x] = np.flatnonzero(small)
    image = Image.fromarray(picture).copy()
    draw = ImageDraw.Draw(image)
    for tile, outline in zip(np.flatnonzero(~small).tolist(), tiles[~small].reshape(-1, 8).tolist(), strict=True):
        draw.polygon(outline, fill=tile)
    return np.array(image, dtype=np.int32)


def spans(grid: Grid) -> tuple[bool, bool, bool]:
    """Return whether the grid has more than one cell along each axis."""
    if grid.ijk is not None:
        x, y, z = np.ptp(grid.ijk, axis=0) > 0
    else:
        x, y, z = np.ptp(grid.centroids, axis=0) > np.median(grid.extents, axis=0) / 2
    return bool(x), bool(y), bool(z)


def well_role(case: Case, name: str) -> str:
    """Return whether a well starts as an injector or a producer, or "shut" if it never opens."""
    kinds = (period.controls[name].kind for period in case.periods if name in period.controls)
    return next((kind for kind in kinds if kind != "shut"), "shut")


def perforations(case: Case) -> dict[str, Indices]:
    """Return each well's cells, without those outside the grid, which a refused case may have."""
    inside = {well.name: well.cells[(well.cells >= 0) & (well.cells < case.porosity.size)] for well in case.wells}
    return {name: cells for name, cells in inside.items() if cells.size}


def _outlines(grid: Grid, cells: Indices, projection: Floats) -> Floats:
    """Return, for each cell, the one of its three middle planes that looks largest in a projection."""
    flat = corners(grid, cells) @ projection
    planes = (flat[:, FACES[::2]] + flat[:, FACES[1::2]]) / 2
    first, second = planes[:, :, 2] - planes[:, :, 0], planes[:, :, 3] - planes[:, :, 1]
    areas = np.abs(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])
    return np.asarray(planes[np.arange(cells.size), areas.argmax(axis=1)])


def _near_field(case: Case) -> np.ndarray:
    """Return the cells to draw. A few far wider ones that pad a model would shrink the rest to a dot."""
    grid = case.grid
    near = np.ones(case.porosity.size, dtype=bool)
    if grid.ijk is None:
        return near
    perforated = np.concatenate([*perforations(case).values(), np.zeros(0, dtype=np.int32)])
    for axis in (0, 1):
        place = grid.ijk[:, axis]
        widths = np.zeros(place.max() + 1)
        np.maximum.at(widths, place, grid.extents[:, axis])
        inner = np.append(np.flatnonzero(widths <= PADDING_WIDTH * np.median(widths[place])), place[perforated])
        near &= (place >= inner.min()) & (place <= inner.max())
    return near


def _view(case: Case, caption: str, labels: tuple[str, str], projection: Floats, cells: Indices, of: Indices) -> View:
    """Return a view of cells, which `of` groups into tiles. A section shows only the wells that it passes through."""
    if not (near := _near_field(case)[cells]).all():
        cells, of, caption = cells[near], of[near], f"{caption}; the wide outer cells are left out"
    _, first, tile_of_cell = np.unique(of, return_index=True, return_inverse=True)
    shown = np.full(case.porosity.size, labels[1] != "Depth")
    shown[cells] = True
    wells = [
        WellPath(name, well_role(case, name), case.grid.centroids[places[shown[places]]] @ projection)
        for name, places in perforations(case).items()
        if shown[places].any()
    ]
    weights = np.maximum(np.nan_to_num(case.pore_volume[cells]), 1e-30)
    tiles = _outlines(case.grid, cells[first], projection)
    lines = list(outlines(case, cells, projection, is_section=labels[1] == "Depth"))
    exact = has_shapes(case.grid)
    return View(caption, labels, tiles, cells, tile_of_cell.astype(np.int32), weights, wells, exact, lines)


def _cut(grid: Grid, axis: int, cell: int) -> Indices:
    """Return the cells of the slice across an axis that holds a given cell."""
    if grid.ijk is not None:
        inside = grid.ijk[:, axis] == grid.ijk[cell, axis]
    else:
        inside = np.abs(grid.centroids[:, axis] - grid.centroids[cell, axis]) <= grid.extents[:, axis] / 2
    return np.flatnonzero(inside).astype(np.int32)


def _cell_among_wells(case: Case, axis: int) -> int:
    """Return a cell whose slice across an axis meets the most wells, injectors first, and then nearest the middle."""
    grid = case.grid
    place = grid.centroids[:, axis] if grid.ijk is None else grid.ijk[:, axis]
    off_centre = np.abs(place - (place.min() + place.max()) / 2)
    wells = {name: int(cells[cells.size // 2]) for name, cells in perforations(case).items()}
    score: dict[float, float] = defaultdict(float)
    for name, cell in wells.items():
        score[float(place[cell])] += 1.1 if well_role(case, name) == "injector" else 1
    best = max(wells.values(), key=lambda cell: (score[float(place[cell])], -off_centre[cell]), default=None)
    return int(off_centre.argmin()) if best is None else best


def map_view(case: Case) -> View | None:
    """Return the view from above, or None for a grid that is one cell wide."""
    grid, (along_x, along_y, layered) = case.grid, spans(case.grid)
    if not (along_x and along_y):
        return None
    cells, column = np.arange(case.porosity.size, dtype=np.int32), columns(grid)
    caption = "from above, averaged over depth by pore volume" if layered else "from above"
    if column is None and layered:
        cells, caption = _cut(grid, 2, _cell_among_wells(case, 2)), "in a horizontal slice"
    return _view(case, caption, ("x", "y"), np.eye(3)[:, :2], cells, cells if column is None else column)


def section_view(case: Case) -> View | None:
    """Return a section along the axis with more relief or length. A column, a flat row or a flat layer has none."""
    grid, (along_x, along_y, layered) = case.grid, spans(case.grid)
    depth = grid.centroids[:, 2]
    if not (along_x or along_y) or not (layered or np.ptp(depth) > np.median(grid.extents[:, 2]) / 100):
        return None
    through = {across: _cell_among_wells(case, across) for across, spanned in ((1, along_x), (0, along_y)) if spanned}
    cuts = {across: _cut(grid, across, cell) for across, cell in through.items()}

    def interest(across: int) -> tuple[float, float, int]:
        relief = np.ptp(depth[cuts[across]]) / (np.ptp(depth) or 1)
        wells = sum(bool(np.isin(cells, cuts[across]).any()) for cells in perforations(case).values())
        return round(2 * relief), min(wells, 2), cuts[across].size

    across = max(cuts, key=interest)
    cells = cuts[across]
    direction, label = _heading(grid.centroids[cells, :2], 1 - across)
    place = "" if grid.ijk is None else f" through {'ij'[across]} = {grid.ijk[through[across], across] + 1}"
    projection = np.array([[direction[0], 0], [direction[1], 0], [0, 1]])
    caption = f"in a depth section{place if along_x and along_y else ''}; depth is stretched to fit"
    return _view(case, caption, (label, "Depth"), projection, cells, cells)


def _heading(places: Floats, axis: int) -> tuple[Floats, str]:
    """Return the direction on the map in which some places lie, and the name of that coordinate."""
    centred = places - places.mean(axis=0)
    direction = np.linalg.eigh(centred.T @ centred)[1][:, -1] if centred.any() else np.eye(2)[axis]
    nearest = int(np.abs(direction).argmax())
    if abs(direction[nearest]) > 0.99:
        return np.eye(2)[nearest], "xy"[nearest]
    return direction * np.sign(direction[nearest]), "Distance along the section"
