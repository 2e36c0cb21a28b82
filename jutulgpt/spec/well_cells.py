"""The cells that a well perforates, after any refinement."""

import numpy as np
from numpy.typing import NDArray

from jutulgpt.grids.corner_points import Geometry
from jutulgpt.grids.crossings import crossings
from jutulgpt.spec.grid import Grid
from jutulgpt.spec.wells import Well


def perforated_cells(number: NDArray[np.int64], geometry: Geometry, grid: Grid, well: Well) -> NDArray[np.int64]:
    """Return the well's cells from heel to toe. `number` has each active cell's number, and -1 for the others."""
    if well.path:
        i, j, k = crossings(geometry, np.reshape(well.path, (-1, 3))).ijk.T
    else:
        i, j, k = _along_an_axis(grid, well)
    cells = number[k, j, i]
    return np.asarray(cells[cells >= 0])


def _along_an_axis(grid: Grid, well: Well) -> list[NDArray[np.int64]]:
    """Return the well's i, j and k. Of a split cell it takes the middle part or, of two, that nearer the grid's edge.

    At the end of a single row it stands for the inlet or the outlet face, so it stays at the end. So does one that
    lies on a side of a symmetry element.
    """
    path = []
    is_mirrored = dict(zip("xy", well.mirrored_sides(grid), strict=True))
    for axis, heel, toe, count, factor in zip("xyz", well.heel, well.toe, grid.unrefined, grid.refinement, strict=True):
        if axis == well.direction:
            along = np.arange((min(heel, toe) - 1) * factor, max(heel, toe) * factor)
            path.append(along if heel <= toe else along[::-1])
        elif axis != "z" and (is_mirrored[axis] or min(grid.unrefined[:2]) == 1 < count) and heel in (1, count):
            path.append(np.array([0 if heel == 1 else count * factor - 1]))
        else:
            path.append(np.array([(heel - 1) * factor + (factor - (2 * heel <= count + 1)) // 2]))
    return path
