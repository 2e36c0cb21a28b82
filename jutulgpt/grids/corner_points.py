"""Corner-point geometry. Boxes and folded layers are corner-point grids too, so all are measured and split alike."""

import functools
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Index = tuple[int, int, int]
Floats = NDArray[np.float64]

CORNERS = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]])
"""The steps along i, j and k to each corner of a cell, in VTK's order."""
_CELLS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Geometry:
    """A corner-point grid. Arrays over cells have the shape (nz, ny, nx), so x is fastest when they are flat."""

    pillars: Floats
    """(ny + 1, nx + 1, 2, 3): both ends of each pillar."""
    depths: Floats
    """(nz, 2, ny, 2, nx, 2): the depth of each cell's corners."""
    flagged: NDArray[np.bool_]
    """The cells that the grid itself counts as active."""
    map_axes: Floats | None = None
    """(3, 2): where x = y = 0 lies on the map of a grid from a file, and the steps there for 1 m along x and y."""

    @classmethod
    def from_keywords(cls, dims: Index, coord: Floats, zcorn: Floats, actnum: ArrayLike | None = None) -> Self:
        """Return the geometry of flat COORD, ZCORN and ACTNUM arrays."""
        nx, ny, nz = dims
        flagged = np.ones((nz, ny, nx), dtype=bool) if actnum is None else np.reshape(actnum, (nz, ny, nx)) > 0
        return cls(coord.reshape(ny + 1, nx + 1, 2, 3), zcorn.reshape(nz, 2, ny, 2, nx, 2), flagged)

    @property
    def dims(self) -> Index:
        nz, ny, nx = self.flagged.shape
        return nx, ny, nz

    @property
    def centroids(self) -> Floats:
        return self._measures[..., 0:3]

    @property
    def extents(self) -> Floats:
        """The distance between the centres of opposite faces, along i, j and k."""
        return self._measures[..., 3:6]

    @property
    def volumes(self) -> Floats:
        return self._measures[..., 6]

    @property
    def origin(self) -> Floats:
        """The lowest x and y."""
        return np.asarray(self.pillars[..., :2].min(axis=(0, 1, 2)))

    @functools.cached_property
    def _measures(self) -> Floats:
        nx, ny, nz = self.dims
        step = max(1, _CELLS_AT_ONCE // (nx * ny))
        return np.concatenate([_measure(self._corners(slice(k, k + step))) for k in range(0, nz, step)])

    def corners(self, ijk: NDArray[np.integer]) -> Floats:
        """Return the (n, 8, 3) corners of the cells at (n, 3) indices, in VTK's order."""
        corners = self._corners(tuple(ijk.T[::-1]))
        return np.stack([corners[i + 2 * j + 4 * k].T for i, j, k in CORNERS], axis=1)

    def _corners(self, cells: slice | tuple[NDArray[np.integer], ...]) -> list[Floats]:
        """Return the x, y and depth of some cells' eight corners, with i fastest. `cells` indexes (k, j, i)."""
        nx, ny, nz = self.dims
        lines = _lines(self.pillars)
        corners = []
        for k, j, i in np.ndindex(2, 2, 2):
            depth = self.depths[:, k, :, j, :, i][cells]
            start, slope = (np.broadcast_to(part[j : ny + j, i : nx + i], (nz, ny, nx, 2))[cells] for part in lines)
            x, y = (start[..., axis] + slope[..., axis] * depth for axis in (0, 1))
            corners.append(np.stack([x, y, depth]))
        return corners


def _lines(pillars: Floats) -> tuple[Floats, Floats]:
    """Return each pillar's x and y at depth zero, and their change with depth."""
    top, run = pillars[:, :, 0], pillars[:, :, 1] - pillars[:, :, 0]
    slope = np.divide(run[..., :2], run[..., 2:], out=np.zeros_like(run[..., :2]), where=run[..., 2:] != 0)
    return top[..., :2] - slope * top[..., 2:], slope


def _measure(c: list[Floats]) -> Floats:
    """Return the centroid, extents and volume of trilinear cells from their corners (Grandy, 1997)."""
    spans = [np.add.reduce([c[n + bit] - c[n] for n in range(8) if not n & bit]) / 4 for bit in (1, 2, 4)]
    volume = (
        _triple(c[7] - c[1] + (c[6] - c[0]), c[7] - c[2], c[3] - c[0])
        + _triple(c[6] - c[0], c[7] - c[2] + (c[5] - c[0]), c[7] - c[4])
        + _triple(c[7] - c[1], c[5] - c[0], c[7] - c[4] + (c[3] - c[0]))
    )
    extents = [np.sqrt((span**2).sum(axis=0)) for span in spans]
    return np.stack([*np.add.reduce(c) / 8, *extents, np.abs(volume) / 12], axis=-1)


def _triple(a: Floats, b: Floats, c: Floats) -> Floats:
    return np.asarray(sum(a[n] * (b[n - 2] * c[n - 1] - b[n - 1] * c[n - 2]) for n in range(3)))


def split_cells(values: NDArray[np.generic], factors: Index) -> NDArray[np.generic]:
    """Return the values with each cell's repeated for all the parts that it is split into."""
    for axis, factor in enumerate(factors[::-1]):
        values = np.repeat(values, factor, axis=axis) if factor > 1 else values
    return values


def refined(geometry: Geometry, factors: Index) -> Geometry:
    """Return the same shape, with each cell split evenly."""
    if factors == (1, 1, 1):
        return geometry
    depths = geometry.depths
    for axis, factor in zip((0, 2, 4), factors[::-1], strict=True):
        cells = np.moveaxis(depths, (axis, axis + 1), (-2, -1))
        ends = (np.arange(factor)[:, None] + [0, 1]).ravel() / factor
        parts = cells[..., :1] * (1 - ends) + cells[..., 1:] * ends
        depths = np.moveaxis(parts.reshape(*cells.shape[:-2], -1, 2), (-2, -1), (axis, axis + 1))
    # New pillars lie between the old ones at every depth only if all start and end at the same depths.
    start, slope = _lines(geometry.pillars)
    reach = np.array([[depths.min()], [depths.max()]])
    ends = start[:, :, None] + slope[:, :, None] * reach
    pillars = np.concatenate([ends, np.broadcast_to(reach, (*ends.shape[:3], 1))], axis=-1)
    for axis, factor in enumerate(factors[1::-1]):
        old = np.moveaxis(pillars, axis, -1)
        between = old[..., :-1, None] + np.diff(old)[..., None] * np.arange(factor) / factor
        pillars = np.moveaxis(np.concatenate([between.reshape(*old.shape[:-1], -1), old[..., -1:]], -1), -1, axis)
    return Geometry(pillars, np.ascontiguousarray(depths), split_cells(geometry.flagged, factors).astype(bool))
