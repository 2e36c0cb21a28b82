"""The shapes of a grid's cells, for drawing and for export."""

import numpy as np

from jutulgpt.engines.case import Grid
from jutulgpt.engines.packing import Floats, Indices

FACES = np.array([[0, 1, 2, 3], [4, 5, 6, 7], [0, 1, 5, 4], [3, 2, 6, 7], [0, 3, 7, 4], [1, 2, 6, 5]])
"""The corners of a hexahedron's faces, in opposite pairs whose corners correspond."""
_BOX = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]]) - 0.5


def has_shapes(grid: Grid) -> bool:
    """Whether `hexahedra` gives the cells themselves, and not just boxes around them."""
    return grid.hexahedra is not None or grid.dims is not None


def corners(grid: Grid, cells: Indices | slice) -> Floats:
    """(cells, 8, 3), in VTK's order."""
    if grid.nodes is not None and grid.hexahedra is not None:
        return np.asarray(grid.nodes[grid.hexahedra[cells]])
    return np.asarray(grid.centroids[cells, None] + _BOX * grid.extents[cells, None])


def point_keys(points: Floats) -> np.ndarray:
    """One integer for each point, equal for points that differ only by rounding."""
    low, span = points.min(axis=0), np.ptp(points, axis=0)
    # An odd count of steps keeps the planes of even grids away from the places where rounding could go either way.
    steps = np.rint((points - low) / np.where(span > 0, span, 1) * 524_286.4142).astype(np.int64)
    return np.asarray((steps[:, 0] << 42) + (steps[:, 1] << 21) + steps[:, 2])


def hexahedra(grid: Grid) -> tuple[Floats, Indices]:
    """The nodes, and the eight of each cell."""
    if grid.nodes is not None and grid.hexahedra is not None:
        return grid.nodes, grid.hexahedra
    points = corners(grid, slice(None)).reshape(-1, 3)
    _, first, shared = np.unique(point_keys(points), return_index=True, return_inverse=True)
    return points[first], shared.reshape(-1, 8).astype(np.int32)
