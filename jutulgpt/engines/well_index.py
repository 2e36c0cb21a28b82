"""Peaceman's well index for a spec's wells, which every engine must arrive at."""

import numpy as np

from jutulgpt.engines.packing import Floats
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.model import Spec
from jutulgpt.spec.symmetry import index_factor


def _perforated_widths(name: str, arrays: Arrays) -> Floats:
    """Return a row for each of a well's cells: its widths on the map along i and j, and its vertical thickness."""
    cells = arrays.wells[name]
    nx, ny, nz = arrays.dims
    i, j, k = arrays.ijk[cells].T
    depths = arrays.zcorn.reshape(nz, 2, ny, 2, nx, 2)[k, :, j, :, i, :]
    drop_i, drop_j, thickness = (np.diff(depths, axis=axis).mean(axis=(1, 2, 3)) for axis in (3, 2, 1))
    along_i, along_j, _ = arrays.extents[cells].T
    return np.column_stack([np.sqrt(along_i**2 - drop_i**2), np.sqrt(along_j**2 - drop_j**2), thickness])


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
