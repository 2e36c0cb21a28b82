"""Which way a grid's cells are counted on the map. In many exported grids, j runs from north to south."""

import numpy as np
from numpy.typing import NDArray

from jutulgpt.grids.corner_points import Floats, Geometry


def counted_along(geometry: Geometry) -> list[tuple[int, bool]]:
    """Return, for x and then y, the index (0 for i, 1 for j) that runs most nearly along it, and whether it rises."""
    corners = geometry.pillars[..., :2].mean(axis=2)
    along_i, along_j = (corners[:, -1] - corners[:, 0]).mean(axis=0), (corners[-1] - corners[0]).mean(axis=0)
    is_swapped = abs(along_i[1] * along_j[0]) > abs(along_i[0] * along_j[1])
    indices = (1, 0) if is_swapped else (0, 1)
    return [(index, bool((along_i, along_j)[index][axis] >= 0)) for axis, index in enumerate(indices)]


def side_by_index(geometry: Geometry, side: int) -> int:
    """Return which of i-, i, j-, j, k- and k is the side with this position among x-, x, y-, y, z- and z."""
    axis, is_far = divmod(side, 2)
    if axis == 2:
        return side
    index, rises = counted_along(geometry)[axis]
    return 2 * index + (is_far if rises else 1 - is_far)


def shares_by_index(geometry: Geometry, shares: tuple[float, float]) -> tuple[float, float]:
    """Return the shares of the way along i and j, for those of the way east and north."""
    ways = zip(counted_along(geometry), shares, strict=True)
    by_index = {index: share if rises else 1 - share for (index, rises), share in ways}
    return by_index[0], by_index[1]


def from_corner(geometry: Geometry, place: Floats) -> Floats | None:
    """Return x and y from the grid's corner, for a place that is given so or on the map, or None if it lies outside."""
    return next((each for each in _readings(geometry, place) if _is_inside(geometry, each)), None)


def path_from_corner(geometry: Geometry, points: Floats) -> Floats:
    """Return (n, 3) points with x and y from the grid's corner. They may be given so or on the map, all alike."""
    places = max(_readings(geometry, points[:, :2]), key=lambda each: _is_inside(geometry, each).sum())
    return np.column_stack([places, points[:, 2]])


def _readings(geometry: Geometry, places: Floats) -> list[Floats]:
    """Return places as they are, and then as they lie from the grid's corner if they are on the map."""
    readings = [places]
    if geometry.map_axes is not None:
        zero, *axes = geometry.map_axes
        readings.append(np.linalg.solve(np.transpose(axes), (places - zero).T).T - geometry.origin)
    return readings


def _is_inside(geometry: Geometry, places: Floats) -> NDArray[np.bool_]:
    size = np.ptp(geometry.pillars[..., :2], axis=(0, 1, 2))
    return np.asarray((np.abs(places / size - 0.5) <= 0.5 + 1e-9).all(axis=-1))
