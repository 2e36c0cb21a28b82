"""Cells with eight corners in VTK's order: their faces, and the nodes that they share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jutulgpt.grids.corner_points import CORNERS, Floats, Index

SIDES = ("K-", "K", "J-", "J", "I-", "I")
FACES = np.array([[0, 1, 2, 3], [4, 5, 6, 7], [0, 1, 5, 4], [3, 2, 6, 7], [0, 3, 7, 4], [1, 2, 6, 5]])
"""The corners of the face on each of `SIDES`. Opposite faces follow each other, and their corners correspond."""


def signed_volumes(nodes: Floats, cells: NDArray[np.integer]) -> Floats:
    """Return the volume that the lines between the centres of opposite faces span. A mirrored cell's is negative."""
    along_k, along_j, along_i = (
        sum(nodes[cells[:, far]] - nodes[cells[:, near]] for near, far in pair.T) / 4 for pair in FACES.reshape(3, 2, 4)
    )
    return np.asarray((np.cross(along_i, along_j) * along_k).sum(axis=1))


class FaceShapes(NamedTuple):
    reach: Floats
    """(n, 3): from the mean of the cell's corners to the face's centroid."""
    normal: Floats
    """(n, 3), as long as the face's area."""


def face_shapes(corners: Floats, sides: Sequence[str]) -> FaceShapes:
    """Measure one face of each cell as OPM Flow does, given (n, 8, 3) corners and one of `SIDES` for each.

    A face is four triangles around the mean of its corners, so the centroid of a warped one lies off that mean.
    """
    face = corners[np.arange(len(corners))[:, None], FACES[[SIDES.index(side) for side in sides]]]
    middle = face.mean(axis=1)
    spokes = face - middle[:, None]
    following = np.roll(spokes, -1, axis=1)
    triangles = np.cross(spokes, following) / 2
    areas = np.linalg.norm(triangles, axis=2, keepdims=True)
    area = np.maximum(areas.sum(axis=1), np.finfo(float).tiny)
    centroid = middle + (areas * (spokes + following) / 3).sum(axis=1) / area
    direction = triangles.sum(axis=1)
    length = np.maximum(np.linalg.norm(direction, axis=1, keepdims=True), np.finfo(float).tiny)
    return FaceShapes(centroid - corners.mean(axis=1), direction / length * area)


def shared_nodes(corners: Floats, ijk: NDArray[np.intp], dims: Index) -> tuple[Floats, NDArray[np.intp]]:
    """Return the nodes, and the eight of each cell. Neighbours share them, unless a fault or a gap parts them."""
    lattice = (ijk[:, None, :] + CORNERS) @ np.array([1, dims[0] + 1, (dims[0] + 1) * (dims[1] + 1)])
    nodes = np.zeros((lattice.max() + 1, 3))
    nodes[lattice] = corners
    parted = nodes[lattice, 2] != corners[..., 2]
    lattice[parted] = len(nodes) + np.arange(parted.sum())
    nodes = np.concatenate([nodes, corners[parted]])
    used = np.zeros(len(nodes), dtype=bool)
    used[lattice] = True
    return nodes[used], (np.cumsum(used) - 1)[lattice]
