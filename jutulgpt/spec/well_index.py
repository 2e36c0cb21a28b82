"""Peaceman's well index for a spec's wells, which every engine must arrive at."""

import math

import numpy as np

from jutulgpt.grids.corner_points import Floats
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
    """Return each perforation's index in m³, which is NaN where the rock is tight along an axis across the well."""
    well = spec.wells[name]
    widths, permeability = _perforated_widths(name, arrays), arrays.permeability[arrays.wells[name]]
    axis = "xyz".index(well.direction)
    (d1, d2), (k1, k2) = np.delete(widths, axis, axis=1).T, np.delete(permeability, axis, axis=1).T
    with np.errstate(divide="ignore", invalid="ignore"):
        equivalent_radius = 0.28 * np.sqrt(k2 * d1**2 + k1 * d2**2) / (np.sqrt(k1) + np.sqrt(k2))
        resistance = np.log(equivalent_radius / well.radius) + well.skin
        whole = 2 * np.pi * np.sqrt(k1 * k2) * widths[:, axis] / resistance
    return np.where(k1 * k2 > 0, whole * index_factor(spec, arrays, name), np.nan)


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
    mirrored = math.log(_equivalent_radius(dx, dy, on_x_side, on_y_side) / well.radius) + well.skin
    return well.fraction * centred / mirrored


def _equivalent_radius(dx: float, dy: float, on_x_side: bool, on_y_side: bool) -> float:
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
