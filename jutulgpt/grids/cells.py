"""The shapes of the active cells that an engine built, whether it gives their corners or only their boxes."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from jutulgpt.grids.corner_points import CORNERS, Floats, Index

Indices = NDArray[np.int32]

_SCATTER = np.array([0x1E3779B97F4A7C15, 0x3F58476D1CE4E5B9, 0x14D049BB133111EB])


class Cells(Protocol):
    """The fields of a case's `Grid` that give the shapes of its cells."""

    dims: Index | None
    ijk: Indices | None
    centroids: Floats
    extents: Floats
    nodes: Floats | None
    hexahedra: Indices | None


def has_shapes(grid: Cells) -> bool:
    """Return whether `hexahedra` gives the cells themselves, and not just boxes around them."""
    return grid.hexahedra is not None or grid.dims is not None


def corners(grid: Cells, cells: Indices | slice) -> Floats:
    """Return the (cells, 8, 3) corners of some cells, in VTK's order."""
    if grid.nodes is not None and grid.hexahedra is not None:
        return np.asarray(grid.nodes[grid.hexahedra[cells]])
    return np.asarray(grid.centroids[cells, None] + (CORNERS - 0.5) * grid.extents[cells, None])


def point_keys(grid: Cells, points: Floats) -> np.ndarray:
    """Return a hash of each point that is linear in its coordinates, and that rounding does not change."""
    smallest = np.min(grid.extents, axis=0, where=grid.extents > 0, initial=1.0)
    # An uneven step keeps the planes of even grids away from the places where rounding could go either way.
    step = np.maximum(smallest / 3141.59, 1e-12 * np.abs(points).max(axis=0))
    return np.asarray(np.rint(points / step).astype(np.int64) @ _SCATTER)


def hexahedra(grid: Cells) -> tuple[Floats, Indices]:
    """Return the nodes, shared among the cells that meet in them, and the eight of each cell."""
    if grid.nodes is not None and grid.hexahedra is not None:
        points, cells = grid.nodes, grid.hexahedra
    else:
        points = corners(grid, slice(None)).reshape(-1, 3)
        cells = np.arange(len(points), dtype=np.int32).reshape(-1, 8)
    _, first, shared = np.unique(point_keys(grid, points), return_index=True, return_inverse=True)
    # Kept in their first order, nodes and cells compress far better than in the order of their hashes.
    order = first.argsort()
    return points[first[order]], order.argsort().astype(np.int32)[shared][cells]


def bounds(grid: Cells) -> tuple[Floats, Floats]:
    """Return the lowest and the highest x, y and depth of any cell."""
    if grid.nodes is None or grid.hexahedra is None:
        return (grid.centroids - grid.extents / 2).min(axis=0), (grid.centroids + grid.extents / 2).max(axis=0)
    used = grid.nodes[np.bincount(grid.hexahedra.ravel(), minlength=len(grid.nodes)) > 0]
    return used.min(axis=0), used.max(axis=0)


def greatest_thickness(grid: Cells) -> float:
    """Return the height of the tallest column of cells, so that a structure's relief does not count as thickness."""
    columns = np.zeros(len(grid.centroids), dtype=np.intp)
    if grid.ijk is not None and grid.dims:
        columns = grid.ijk[:, 0] + grid.dims[0] * grid.ijk[:, 1]
    depth, half = grid.centroids[:, 2], grid.extents[:, 2] / 2
    tops, bottoms = np.full(columns.max() + 1, np.inf), np.full(columns.max() + 1, -np.inf)
    np.minimum.at(tops, columns, depth - half)
    np.maximum.at(bottoms, columns, depth + half)
    return float((bottoms - tops).max())
