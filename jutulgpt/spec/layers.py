"""The corner points of a spec's own grid: a box, or layers that dip or fold."""

import numpy as np

from jutulgpt.grids.corner_points import Floats, Geometry
from jutulgpt.spec.grid import Grid


def widths(grid: Grid) -> list[Floats]:
    """Return the widths of the cells along each axis in m, before refinement."""
    stated = grid.dx, grid.dy, grid.dz
    return [
        np.array(own) if own else np.full(count, size / count)
        for own, count, size in zip(stated, grid.unrefined, grid.size, strict=True)
    ]


def layered(grid: Grid) -> Geometry:
    """Return upright pillars and parallel layers under the top surface, before refinement."""
    x, y, z = (np.concatenate([[0.0], np.cumsum(along)]) for along in widths(grid))
    u, v = np.meshgrid(2 * x / x[-1] - 1, 2 * y / y[-1] - 1)
    shapes = {"flat": 0 * u, "dip": u, "anticline": -np.cos(np.pi * u / 2), "dome": -np.exp(-1.5 * (u**2 + v**2))}
    shape = shapes[grid.structure] - shapes[grid.structure].min()
    nodes = grid.top_depth + grid.relief * shape / (shape.max() or 1.0) + z[:, None, None]
    pillars = np.stack(np.broadcast_arrays(x[:, None], y[:, None, None], np.stack([nodes[0], nodes[-1]], -1)), -1)
    nx, ny, nz = grid.unrefined
    k, j, i = ((np.arange(count)[:, None] + [0, 1]).ravel() for count in (nz, ny, nx))
    return Geometry(pillars, nodes[np.ix_(k, j, i)].reshape(nz, 2, ny, 2, nx, 2), np.ones((nz, ny, nx), dtype=bool))
