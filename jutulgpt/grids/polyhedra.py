"""Cells that are given by their faces, as in an unstructured mesh."""

import numpy as np
from numpy.typing import NDArray

from jutulgpt.grids.corner_points import Floats

Integers = NDArray[np.intp]


class Polyhedra:
    """`nodes` lists the points of all faces in turn, `sizes` of them each. `cells` and `faces` pair the two."""

    def __init__(self, points: Floats, nodes: Integers, sizes: Integers, cells: Integers, faces: Integers) -> None:
        self.points, self.nodes, self.sizes = points, nodes, sizes
        self.starts = np.cumsum(sizes) - sizes
        # A connection between cells that do not touch has no nodes.
        is_real = sizes[faces] > 0
        self.cells, self.faces = cells[is_real], faces[is_real]

    def _per_face(self, reduction: np.ufunc, values: Floats) -> Floats:
        result = np.zeros((len(self.sizes), *values.shape[1:]))
        result[self.sizes > 0] = reduction.reduceat(values, self.starts[self.sizes > 0])
        return result

    def cell_extents(self, count: int) -> Floats:
        """Return each cell's widths between the centres of its faces, so that a dipping layer keeps its thickness."""
        centres = self._per_face(np.add, self.points[self.nodes]) / np.maximum(self.sizes, 1)[:, None]
        low, high = np.full((count, centres.shape[1]), np.inf), np.full((count, centres.shape[1]), -np.inf)
        for axis in range(centres.shape[1]):
            np.minimum.at(low[:, axis], self.cells, centres[self.faces, axis])
            np.maximum.at(high[:, axis], self.cells, centres[self.faces, axis])
        extents: Floats = np.where(np.isfinite(high - low), high - low, 0.0)
        if centres.shape[1] == 3 and (lids := self._lids(count)) is not None:
            extents[:, 2] = np.abs(np.diff(centres[lids, 2], axis=1))[:, 0]
        return extents

    def _lids(self, count: int) -> Integers | None:
        """Return each cell's two faces that cover most of the map: its top and its bottom."""
        per_cell = np.bincount(self.cells, minlength=count)
        if per_cell.min() < 2:
            return None
        following = np.arange(len(self.nodes)) + 1
        used = self.sizes > 0
        following[(self.starts + self.sizes - 1)[used]] = self.starts[used]
        x, y = (self.points[self.nodes, :2] - self.points[0, :2]).T
        areas = np.abs(self._per_face(np.add, x * y[following] - y * x[following]))
        ranked = self.faces[np.lexsort((areas[self.faces], self.cells))]
        return ranked[np.cumsum(per_cell)[:, None] - np.array([1, 2], dtype=np.intp)]

    def hexahedra(self, count: int) -> Integers | None:
        """Return each cell's eight nodes in VTK's order, or None unless every top and bottom has four corners.

        A fault adds nodes to a cell's sides, but none to its top and bottom.
        """
        lids = self._lids(count)
        if lids is None or (self.sizes[lids] != 4).any():
            return None
        corners = self.nodes[self.starts[lids][..., None] + np.arange(4)]
        positions = self.points[corners]
        offsets = positions - positions.mean(axis=2, keepdims=True)
        turns = offsets[..., 0] + 1j * offsets[..., 1]
        # Both lids are ordered anticlockwise from the same direction, just short of one corner.
        angles = np.angle(turns * np.conj(turns[:, :1, :1]) * np.exp(1e-2j)) % (2 * np.pi)
        corners = np.take_along_axis(corners, np.argsort(angles, axis=2), axis=2)
        ordered = np.take_along_axis(turns, np.argsort(angles, axis=2), axis=2)
        shifts = np.argmin(
            [np.abs(np.roll(ordered[:, 1], -k, axis=1) - ordered[:, 0]).sum(axis=1) for k in range(4)], 0
        )
        corners[:, 1] = np.take_along_axis(corners[:, 1], (np.arange(4) + shifts[:, None]) % 4, axis=1)
        upside_down = positions[:, 0, :, 2].mean(axis=1) > positions[:, 1, :, 2].mean(axis=1)
        corners[upside_down] = corners[upside_down, ::-1]
        result: Integers = corners.reshape(count, 8)
        return result
