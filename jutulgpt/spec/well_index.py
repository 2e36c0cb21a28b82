"""Peaceman's well index for a spec's wells, which every engine must arrive at."""

import math

import numpy as np

from jutulgpt.grids.corner_points import Floats, Geometry
from jutulgpt.grids.crossings import crossings
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.model import Spec

_EULER = 0.5772156649015329


def _perforated_widths(name: str, arrays: Arrays) -> Floats:
    """Return a row for each of a well's cells: its widths on the map along i and j, and its net thickness."""
    cells = arrays.wells[name]
    nx, ny, nz = arrays.dims
    i, j, k = arrays.ijk[cells].T
    depths = arrays.zcorn.reshape(nz, 2, ny, 2, nx, 2)[k, :, j, :, i, :]
    drop_i, drop_j, thickness = (np.diff(depths, axis=axis).mean(axis=(1, 2, 3)) for axis in (3, 2, 1))
    net_thickness = thickness * arrays.net_to_gross[cells]
    along_i, along_j, _ = arrays.extents[cells].T
    return np.column_stack([np.sqrt(along_i**2 - drop_i**2), np.sqrt(along_j**2 - drop_j**2), net_thickness])


def well_index(spec: Spec, arrays: Arrays, name: str) -> Floats:
    """Return each perforation's index in m³, which is NaN where the rock is tight along an axis across the well.

    A well with a path has the root of the sum of the squares of Peaceman's indices for its lengths along i, j and k.
    """
    well, cells = spec.wells[name], arrays.wells[name]
    widths, permeability = _perforated_widths(name, arrays), arrays.permeability[cells]
    if well.path:
        lengths = _path_lengths(well.path, arrays, name)
        lengths[:, 2] *= arrays.net_to_gross[cells]
        parts = [peaceman(axis, lengths[:, axis], widths, permeability, well.radius, well.skin) for axis in range(3)]
        whole = np.linalg.norm(np.where(1e-9 * lengths.sum(axis=1) < lengths.T, np.nan_to_num(parts), 0.0), axis=0)
    else:
        axis = "xyz".index(well.direction)
        whole = peaceman(axis, widths[:, axis], widths, permeability, well.radius, well.skin)
    return np.asarray(np.where(whole != 0, whole, np.nan) * index_factor(spec, arrays, name))


def peaceman(axis: int, length: Floats, widths: Floats, permeability: Floats, radius: float, skin: float) -> Floats:
    """Return the index, in m³, of a length of well along one axis of each cell: 2π √(k₁k₂) L / (ln(r₀ / r) + skin)."""
    k1, k2 = np.delete(permeability, axis, axis=1).T
    with np.errstate(divide="ignore", invalid="ignore"):
        resistance = np.log(equivalent_radius(axis, widths, permeability) / radius) + skin
        return np.where(k1 * k2 > 0, 2 * np.pi * np.sqrt(k1 * k2) * length / resistance, np.nan)


def equivalent_radius(axis: int, widths: Floats, permeability: Floats) -> Floats:
    """Return the radius, in m, at which steady flow to a well along one axis has the pressure of each cell."""
    (d1, d2), (k1, k2) = np.delete(widths, axis, axis=1).T, np.delete(permeability, axis, axis=1).T
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(0.28 * np.sqrt(k2 * d1**2 + k1 * d2**2) / (np.sqrt(k1) + np.sqrt(k2)))


def _path_lengths(path: list[float], arrays: Arrays, name: str) -> Floats:
    """Return a row for each of a well's cells: the lengths of its path along the cell's i, j and k."""
    crossed = crossings(Geometry.from_keywords(arrays.dims, arrays.coord, arrays.zcorn), np.reshape(path, (-1, 3)))
    rows = {tuple(cell): row for row, cell in enumerate(crossed.ijk.tolist())}
    return crossed.along[[rows[tuple(cell)] for cell in arrays.ijk[arrays.wells[name]].tolist()]]


def index_factor(spec: Spec, arrays: Arrays, name: str) -> float:
    """Return the factor on Peaceman's index of each of the well's perforations, which is 1 for a whole well.

    Only `fraction` of the bore is in the model. The well also lies on its cell's face or corner and not at the centre,
    so the cell's pressure holds at a larger radius than Peaceman's.
    """
    well = spec.wells[name]
    if well.fraction == 1:
        return 1.0
    dx, dy, _ = arrays.extents[arrays.wells[name][0]].tolist()
    on_x_side, on_y_side = well.mirrored_sides(spec.grid)
    centred = math.log(0.14 * math.hypot(dx, dy) / well.radius) + well.skin
    if centred <= 0 or not (on_x_side or on_y_side):
        return well.fraction
    mirrored = math.log(_mirrored_radius(dx, dy, on_x_side, on_y_side) / well.radius) + well.skin
    return well.fraction * centred / mirrored


def _mirrored_radius(dx: float, dy: float, on_x_side: bool, on_y_side: bool) -> float:
    """Return the radius, in m, at which steady radial flow has the pressure of the well's cell.

    The cell and its mirror images share the well equally. Their pressure is the mean of the five-point scheme's
    response to a source in the cell itself, in its neighbours along x and y, and in the one across the corner.
    """
    along_x = 2 * dx / dy * math.atan(dy / dx)
    along_y = 2 * dy / dx * math.atan(dx / dy)
    responses = [0.0]
    if on_x_side:
        responses.append(along_x)
    if on_y_side:
        responses.append(along_y)
    if on_x_side and on_y_side:
        responses.append(2.0)
    return math.exp(-_EULER) / 4 * math.hypot(dx, dy) * math.exp(sum(responses) / len(responses))
