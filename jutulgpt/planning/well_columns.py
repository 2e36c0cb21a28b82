"""The column of cells at a well's place."""

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.grids.compass import from_corner, shares_by_index
from jutulgpt.planning.conflicts import OutsideGridError
from jutulgpt.planning.patterns import PLACES, Point, Site
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.geology import Geology, Mask
from jutulgpt.spec.grid import Grid


def refuse_outside(sheet: Values, key: str, index: list[int], grid: Grid) -> None:
    if any(n > count for n, count in zip(index, grid.unrefined, strict=False)):
        message = f"{sheet.cite(key)} puts the well outside the grid of {' × '.join(map(str, grid.unrefined))} cells."
        raise OutsideGridError(message, "Cells are counted from 1.")


def well_column(
    sheet: Worksheet, site: Site, key: str | None, grid: Grid, geology: Geology, reservoir: Mask
) -> list[int]:
    """Return the well's i and j, from the key that places it or else from its place in the pattern."""
    if not key:
        if not site.point:
            raise UnclearError(f"Well {site.name} has no place. Give `wells.{site.name}.cell` or its `position`.")
        return _column_of(sheet, site.point, grid, geology, reservoir)
    sheet.accept(key)
    value = sheet.get(key)
    if key.endswith("place"):
        return _column_of(sheet, PLACES[value], grid, geology, reservoir)
    if key.endswith("cell"):
        refuse_outside(sheet, key, value, grid)
        return list(value)
    if (position := from_corner(geology.geometry, np.array(value))) is None:
        message = f"{sheet.cite(key)} puts the well outside the grid of {grid.size[0]:g} m × {grid.size[1]:g} m."
        raise OutsideGridError(message)
    return _column_at(position.tolist(), geology)


def _column_of(sheet: Values, point: Point, grid: Grid, geology: Geology, reservoir: Mask) -> list[int]:
    """Return the column at a fraction of the map. Where the planner graded the grid, a cell is centred there."""
    if "grid.reach" in sheet.ledger:
        return _column_at([point[0] * grid.size[0], point[1] * grid.size[1]], geology)
    return _nearest_column(shares_by_index(geology.geometry, point), reservoir)


def _column_at(position: list[float], geology: Geology) -> list[int]:
    geometry = geology.geometry
    away = np.abs(geometry.centroids[0, ..., :2] - geometry.origin - position) / (geometry.extents[0, ..., :2] + 1e-30)
    j, i = np.unravel_index(np.round((np.maximum(away, 0.5) ** 2).sum(axis=-1), 9).argmin(), away.shape[:2])
    return [int(i) + 1, int(j) + 1]


def _nearest_column(point: Point, reservoir: Mask) -> list[int]:
    """Return the nearest column by index, so that the centre is the middle cell of a graded grid too."""
    _, ny, nx = reservoir.shape
    i, j = (min(int(part * count), count - 1) for part, count in zip(point, (nx, ny), strict=True))
    if not reservoir[:, j, i].any():
        columns = np.argwhere(reservoir.any(axis=0))
        j, i = columns[((columns - [j, i]) ** 2).sum(axis=1).argmin()].tolist()
    return [i + 1, j + 1]
