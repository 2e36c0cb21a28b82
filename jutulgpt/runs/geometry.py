"""The shapes of a grid's cells, for drawing and for export."""

import numpy as np

from jutulgpt.engines.case import Grid
from jutulgpt.engines.packing import Floats, Indices

FACES = np.array([[0, 1, 2, 3], [4, 5, 6, 7], [0, 1, 5, 4], [3, 2, 6, 7], [0, 3, 7, 4], [1, 2, 6, 5]])
"""The corners of a hexahedron's faces, in opposite pairs whose corners correspond."""
_BOX = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]]) - 0.5
_SCATTER = np.array([0x1E3779B97F4A7C15, 0x3F58476D1CE4E5B9, 0x14D049BB133111EB])


def has_shapes(grid: Grid) -> bool:
    """Whether `hexahedra` gives the cells themselves, and not just boxes around them."""
    return grid.hexahedra is not None or grid.dims is not None


def corners(grid: Grid, cells: Indices | slice) -> Floats:
    """(cells, 8, 3), in VTK's order."""
    if grid.nodes is not None and grid.hexahedra is not None:
        return np.asarray(grid.nodes[grid.hexahedra[cells]])
    return np.asarray(grid.centroids[cells, None] + _BOX * grid.extents[cells, None])


def point_keys(grid: Grid, points: Floats) -> np.ndarray:
    """A hash of each point, equal for points that differ only by rounding, and linear in the coordinates."""
    smallest = np.min(grid.extents, axis=0, where=grid.extents > 0, initial=1.0)
    # An uneven step keeps the planes of even grids away from the places where rounding could go either way.
    step = np.maximum(smallest / 3141.59, 1e-12 * np.abs(points).max(axis=0))
    return np.asarray(np.rint(points / step).astype(np.int64) @ _SCATTER)


def hexahedra(grid: Grid) -> tuple[Floats, Indices]:
    """The nodes, shared among the cells that meet in them, and the eight of each cell."""
    if grid.nodes is not None and grid.hexahedra is not None:
        points, cells = grid.nodes, grid.hexahedra
    else:
        points = corners(grid, slice(None)).reshape(-1, 3)
        cells = np.arange(len(points), dtype=np.int32).reshape(-1, 8)
    _, first, shared = np.unique(point_keys(grid, points), return_index=True, return_inverse=True)
    # Kept in their first order, nodes and cells compress far better than in the order of their hashes.
    order = first.argsort()
    return points[first[order]], order.argsort().astype(np.int32)[shared][cells]
