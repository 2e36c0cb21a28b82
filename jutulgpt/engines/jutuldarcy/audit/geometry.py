"""The neutral grid of a Jutul mesh."""

import numpy as np
from numpy.typing import NDArray

from jutulgpt.engines.case import Grid
from jutulgpt.engines.jutuldarcy.audit.messages import Node, floats
from jutulgpt.engines.packing import Floats

Integers = NDArray[np.intp]


def read_grid(mesh: Node, data: Node) -> Grid:
    """The simulator gives a mesh of fewer than three dimensions a width of 1 m along the others."""
    centres, volumes = floats(data["cell_centroids"]).T, floats(data["volumes"])
    dims = tuple(mesh["dims"]) if mesh["dims"] else None
    ijk = None
    if dims:
        cells = np.arange(len(volumes)) if mesh.get("cell_map") is None else _indices(mesh["cell_map"])
        ijk = np.column_stack(np.unravel_index(cells, dims, order="F"))
    nodes = hexahedra = None
    if "deltas" in mesh and dims and ijk is not None:
        widths = zip(mesh["deltas"], dims, ijk.T, strict=False)
        extents = np.column_stack([np.broadcast_to(floats(width), count)[index] for width, count, index in widths])
    elif "faces" in mesh:
        points = floats(mesh["node_points"]).T
        faces = _Faces(mesh["faces"], points)
        extents = faces.cell_extents(len(volumes))
        if points.shape[1] == 3 and (hexahedra := faces.hexahedra(len(volumes))) is not None:
            # A corner-point mesh keeps nodes far above and below its cells, which belong to none of them.
            used, numbers = np.unique(hexahedra, return_inverse=True)
            nodes, hexahedra = points[used], numbers.reshape(hexahedra.shape)
    else:
        extents = np.repeat(volumes[:, None] ** (1 / centres.shape[1]), centres.shape[1], axis=1)
    absent = ((0, 0), (0, 3 - centres.shape[1]))
    return Grid(
        dims=dims,
        ijk=ijk,
        centroids=np.pad(centres, absent, constant_values=0.5),
        extents=np.pad(extents, absent, constant_values=1.0),
        volumes=volumes,
        nodes=nodes,
        hexahedra=hexahedra,
    )


def greatest_thickness(grid: Grid) -> float:
    """Return the height of the tallest column of cells, so that a structure's relief does not count as thickness."""
    columns = np.zeros(len(grid.volumes), dtype=np.intp)
    if grid.ijk is not None and grid.dims:
        columns = grid.ijk[:, 0] + grid.dims[0] * grid.ijk[:, 1]
    depth, half = grid.centroids[:, 2], grid.extents[:, 2] / 2
    tops, bottoms = np.full(columns.max() + 1, np.inf), np.full(columns.max() + 1, -np.inf)
    np.minimum.at(tops, columns, depth - half)
    np.maximum.at(bottoms, columns, depth + half)
    return float((bottoms - tops).max())


def _indices(from_one: object) -> Integers:
    return floats(from_one).astype(np.intp) - 1


class _Faces:
    """The interior and the boundary faces of an unstructured mesh as one list, and each pair of a cell and a face."""

    def __init__(self, sets: list[Node], points: Floats) -> None:
        self.points = points
        self.nodes = np.concatenate([_indices(faces["nodes"]["vals"]) for faces in sets])
        counts = [np.diff(_indices(faces["nodes"]["pos"])) for faces in sets]
        self.sizes = np.concatenate(counts)
        self.starts = np.cumsum(self.sizes) - self.sizes
        cells, members = [], []
        for faces, offset in zip(sets, (0, len(counts[0])), strict=True):
            per_cell = np.diff(_indices(faces["of_cells"]["pos"]))
            cells.append(np.repeat(np.arange(len(per_cell)), per_cell))
            members.append(_indices(faces["of_cells"]["vals"]) + offset)
        # A connection between cells that do not touch has no nodes.
        real = self.sizes[np.concatenate(members)] > 0
        self.cells, self.faces = np.concatenate(cells)[real], np.concatenate(members)[real]

    def _per_face(self, reduction: np.ufunc, values: Floats) -> Floats:
        result = np.zeros((len(self.sizes), *values.shape[1:]))
        result[self.sizes > 0] = reduction.reduceat(values, self.starts[self.sizes > 0])
        return result

    def cell_extents(self, count: int) -> Floats:
        """Between the centres of faces, so that a dipping layer keeps its own thickness."""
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
        """Each cell's two faces that cover most of the map: its top and its bottom."""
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
        """A fault adds nodes to a cell's sides, but its top and bottom keep their four corners."""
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
