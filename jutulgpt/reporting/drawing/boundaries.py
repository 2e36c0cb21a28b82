"""The lines that show faults and aquifers on a flat view of the grid."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from jutulgpt.engines.case import Case, Grid
from jutulgpt.engines.packing import Floats, Indices
from jutulgpt.grids.cells import corners
from jutulgpt.grids.hexahedra import FACES

Kind = Literal["fault", "aquifer"]

_CORNERS_OF_SIDE = FACES[[4, 5, 2, 3, 0, 1]]
"""The corners of the faces towards x-, x, y-, y, z- and z."""
_BOTTOM = 5


class Outline(NamedTuple):
    """A fault, or the faces that an aquifer feeds, as a view shows them."""

    name: str
    kind: Kind
    segments: Floats
    """(segments, 2, 2)"""


def outlines(case: Case, cells: Indices, projection: Floats, is_section: bool) -> Iterator[Outline]:
    """Yield the faults and aquifers on those of the cells' faces that a view sees edge on."""
    grid = case.grid
    if grid.ijk is None:
        return
    across = int(np.ptp(grid.ijk[cells, :2], axis=0).argmin()) if is_section else 2
    named: list[tuple[str, Kind, Indices]] = [(name, "fault", faces) for name, faces in case.faults.items()]
    named += [(each.name, "aquifer", _fed_faces(grid, each.connected_cells)) for each in case.aquifers or []]
    for name, kind, faces in named:
        owners, sides = np.divmod(faces, 6)
        if not (is_seen := np.isin(owners, cells) & (sides // 2 != across)).any():
            continue
        flat = corners(grid, owners[is_seen]) @ projection
        face = np.take_along_axis(flat, _CORNERS_OF_SIDE[sides[is_seen]][..., None], axis=1)
        # Seen edge on, one of the lines between the middles of opposite edges is a point, and the other is the face.
        middles = (face + np.roll(face, -1, axis=1)) / 2
        both = np.stack([middles[:, ::2], middles[:, 1::2]], axis=1)
        longer = np.abs(np.diff(both, axis=2)).sum(axis=(2, 3)).argmax(axis=1)
        yield Outline(name, kind, np.unique(both[np.arange(len(both)), longer], axis=0))


def _fed_faces(grid: Grid, cells: Indices) -> Indices:
    """Return the faces that an aquifer feeds: those of the fewest sides that reach all its cells, or the bottom."""
    assert grid.ijk is not None
    is_active = np.zeros(grid.ijk.max(axis=0) + 3, dtype=bool)
    is_active[tuple(grid.ijk.T + 1)] = True
    outer = {}
    for side in range(4):
        step = np.eye(3, dtype=int)[side // 2] * (1 if side % 2 else -1)
        if np.ptp(grid.ijk[:, side // 2]):
            outer[side] = cells[~is_active[tuple((grid.ijk[cells] + 1 + step).T)]]
    faces, left = [cells[:0]], cells
    for side in sorted(outer, key=lambda side: -outer[side].size):
        if np.isin(outer[side], left).any():
            faces.append(6 * outer[side] + side)
            left = np.setdiff1d(left, outer[side])
    return 6 * cells + _BOTTOM if left.size else np.concatenate(faces)
