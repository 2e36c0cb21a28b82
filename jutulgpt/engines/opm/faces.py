"""The corners and outer faces of corner-point cells, measured as Flow measures them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jutulgpt.engines.packing import Floats

_CORNERS = {
    "I-": [0, 3, 7, 4],
    "I": [1, 2, 6, 5],
    "J-": [0, 1, 5, 4],
    "J": [3, 2, 6, 7],
    "K-": [0, 1, 2, 3],
    "K": [4, 5, 6, 7],
}
VTK_CORNERS = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]])


def cell_corners(pillars: Floats, depths: Floats, ijk: NDArray[np.integer]) -> Floats:
    """Return the (n, 8, 3) corners of some cells, from COORD as (ny + 1, nx + 1, 2, 3) and ZCORN by (k, j, i)."""
    i, j, k = (ijk[:, None, axis] for axis in range(3))
    di, dj, dk = VTK_CORNERS.T
    depth = depths[k, dk, j, dj, i, di]
    top, span = pillars[:, :, 0], pillars[:, :, 1] - pillars[:, :, 0]
    slant = np.divide(span, span[..., 2:], out=np.zeros_like(span), where=span[..., 2:] != 0)
    corners: Floats = top[j + dj, i + di]
    corners += slant[j + dj, i + di] * (depth - corners[..., 2])[..., None]
    corners[..., 2] = depth
    return corners


class FaceShapes(NamedTuple):
    reach: Floats
    """(n, 3): from the mean of the cell's corners to the face's centroid."""
    normal: Floats
    """(n, 3), as long as the face's area."""


def face_shapes(corners: Floats, directions: Sequence[str]) -> FaceShapes:
    """Measure one face of each cell, given (n, 8, 3) corners in VTK's order.

    A face is four triangles around the mean of its corners, so the centroid of a warped one lies off that mean.
    """
    face = corners[np.arange(len(corners))[:, None], [_CORNERS[direction] for direction in directions]]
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
