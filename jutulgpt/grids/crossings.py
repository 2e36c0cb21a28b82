"""The cells that a line of straight pieces passes through, and how far it runs in each."""

import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jutulgpt.grids.corner_points import CORNERS, Floats, Geometry

_NUDGE = 1e-7
"""A line is moved by this share of the way to the grid's middle, so that one on a face lies in a single cell."""
_GRAZE = 1e-5
"""A cell that holds less than this share of the line is only grazed, and is left out."""


class Crossings(NamedTuple):
    """The cells are in the order in which the line first enters them."""

    ijk: NDArray[np.int64]
    """(n, 3), counted from zero."""
    along: Floats
    """(n, 3): the line's length in each cell, projected on the cell's own i, j and k."""
    lengths: Floats


def crossings(geometry: Geometry, points: Floats) -> Crossings:
    """Return the cells along (n, 3) points, whose x and y are measured from the grid's corner."""
    points = points + np.append(geometry.origin, 0.0)
    centres = geometry.centroids.reshape(-1, 3)
    # The factors differ, so that a line through the middle itself moves too, and along no face.
    middle = centres.min(axis=0) + np.ptp(centres, axis=0) * [0.5003, 0.5002, 0.5001]
    points = points + _NUDGE * (middle + 1e-3 * geometry.extents.reshape(-1, 3).max(axis=0) - points)
    reach = np.linalg.norm(geometry.extents.reshape(-1, 3), axis=1)
    is_near = (np.abs(centres - np.clip(centres, points.min(axis=0), points.max(axis=0))).max(axis=1) <= reach) & (
        geometry.volumes.ravel() > 0
    )
    ijk = np.column_stack(np.unravel_index(np.flatnonzero(is_near), geometry.flagged.shape)[::-1])
    corners = geometry.corners(ijk)
    low, high = corners.min(axis=1), corners.max(axis=1)
    along, lengths, entries = np.zeros((len(ijk), 3)), np.zeros(len(ijk)), np.full(len(ijk), np.inf)
    for number, (start, end) in enumerate(itertools.pairwise(points)):
        near = np.flatnonzero(((high >= np.minimum(start, end)) & (low <= np.maximum(start, end))).all(axis=1))
        enters, leaves = _clipped(corners[near], start, end)
        inside, shares = near[leaves > enters], (leaves - enters)[leaves > enters]
        along[inside] += shares[:, None] * _in_own_axes(corners[inside], end - start)
        lengths[inside] += shares * np.linalg.norm(end - start)
        entries[inside] = np.minimum(entries[inside], number + enters[leaves > enters])
    crossed = np.flatnonzero(lengths > _GRAZE * lengths.sum())
    crossed = crossed[np.argsort(entries[crossed], kind="stable")]
    return Crossings(ijk[crossed].astype(np.int64), along[crossed], lengths[crossed])


def _clipped(corners: Floats, start: Floats, end: Floats) -> tuple[Floats, Floats]:
    """Return the shares of a straight piece at which it enters and leaves each cell.

    Each face is taken as the plane through its middle, square to both diagonals. Neighbours share that plane.
    """
    enters, leaves, centres = np.zeros(len(corners)), np.ones(len(corners)), corners.mean(axis=1)
    for axis, side in itertools.product(range(3), range(2)):
        on_face = np.flatnonzero(CORNERS[:, axis] == side)
        face = corners[:, on_face[np.lexsort(CORNERS[on_face].T)]]
        middle, normal = face.mean(axis=1), np.cross(face[:, 3] - face[:, 0], face[:, 2] - face[:, 1])
        normal *= np.sign(((middle - centres) * normal).sum(axis=1))[:, None]
        room, speed = ((middle - start) * normal).sum(axis=1), normal @ (end - start)
        with np.errstate(divide="ignore", invalid="ignore"):
            enters = np.where(speed < 0, np.maximum(enters, room / speed), enters)
            leaves = np.where(speed > 0, np.minimum(leaves, room / speed), leaves)
        leaves[(speed == 0) & (room < 0)] = 0.0
    return enters, leaves


def _in_own_axes(corners: Floats, step: Floats) -> Floats:
    """Return the lengths along each cell's i, j and k that add up to a step."""
    axes = np.einsum("nck,ca->nka", corners, 2.0 * CORNERS - 1)
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    return np.asarray(np.abs(np.linalg.pinv(axes) @ step))
