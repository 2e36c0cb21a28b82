"""A well that follows its own path through the cells."""

import math

import numpy as np
from numpy.typing import NDArray

from jutulgpt.errors import UnclearError
from jutulgpt.grids.compass import from_corner
from jutulgpt.grids.corner_points import Floats
from jutulgpt.grids.crossings import crossings
from jutulgpt.ledger.findings import warning
from jutulgpt.planning.conflicts import ImpossibleError, OutsideGridError
from jutulgpt.planning.model import Model
from jutulgpt.planning.patterns import LOCATIONS, PLACES, Site
from jutulgpt.planning.regions import CELLS
from jutulgpt.planning.trajectories import SHAPES, stated_points, straight_points, surveyed_points
from jutulgpt.planning.well_columns import well_column
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.geology import Mask
from jutulgpt.spec.inputs.wells import DEPTHS
from jutulgpt.spec.well_index import equivalent_radius

_MOVED = 0.35
"""A horizontal well is reported if its cells shift it by more than this share of its stand-off."""
_LEFT_OUTSIDE = 0.02
"""A well is refused if more than this share of a length that was stated for it lies outside the active cells."""


def plan_path(
    sheet: Worksheet, site: Site, model: Model, reservoir: Mask, is_centred: bool
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """Give a well its points, and the heel, the toe and the direction that follow from them. Return its cells."""
    prefix, shape = f"wells.{site.name}", site.stated_key(sheet, *SHAPES) or site.stated_key(sheet, "length") or ""
    if rival := site.stated_key(sheet, "perforations", "layers"):
        raise UnclearError(f"{sheet.cite(rival)} and {sheet.cite(shape)} both say where {site.name} is open. Keep one.")
    is_surveyed = ".survey." in shape
    if shape.endswith(".path"):
        points, keys = stated_points(sheet, model, shape), [shape]
        sheet.copy(f"{prefix}.path", shape)
    else:
        anchor = _anchor(sheet, site, model, reservoir)
        if is_surveyed:
            points, keys = surveyed_points(sheet, model, site, anchor)
        else:
            points, keys = straight_points(sheet, model, site, anchor, is_centred, reservoir)
        sheet.accept(*keys)
        inputs = [*keys, site.stated_key(sheet, *LOCATIONS) or "pattern", "grid.size", "grid.top_depth"]
        points = np.round(_through_the_model(points, model) if is_surveyed else points, 6)
        sheet.derive(f"{prefix}.path", points.ravel().tolist(), ", ".join(keys), using=inputs)
    crossed = crossings(model.geometry, points)
    is_active = model.geology.active[tuple(crossed.ijk.T[::-1])]
    whole, inside = np.linalg.norm(np.diff(points, axis=0), axis=1).sum(), crossed.lengths[is_active].sum()
    is_all_stated = not is_surveyed or site.stated_key(sheet, "completion")
    if not inside or (is_all_stated and inside < (1 - _LEFT_OUTSIDE) * whole):
        _report_outside(sheet, site, model, shape, inside, whole)
    ijk, using = crossed.ijk[is_active] + 1, [f"{prefix}.path", *CELLS]
    for end, cell in (("heel", ijk[0]), ("toe", ijk[-1])):
        sheet.derive(f"{prefix}.{end}", cell.tolist(), f"the {end}'s cell on {prefix}.path", using[0], using=using)
    axis = "xyz"[crossed.along[is_active].sum(axis=0).argmax()]
    sheet.derive(f"{prefix}.direction", axis, "the axis that the path mostly follows", using[0], unless_stated=True)
    i, j, k = (ijk - 1).T
    if not site.stated_key(sheet, "inclination"):
        centres = model.geometry.centroids[k, j, i, 2]
        _report_depth(sheet, site, np.average(centres, weights=crossed.lengths[is_active]) - points[:, 2].mean())
    return k, j, i


def _report_depth(sheet: Worksheet, site: Site, shift: float) -> None:
    """Warn where a horizontal well's cells are centred so far below it, or above, that its stand-off is another."""
    key = site.stated_key(sheet, *(name for name in DEPTHS if name != "depth"))
    if key and abs(shift) > _MOVED * abs(sheet.get(key)) > 0:
        message = (
            f"{site.name} flows as if it lay at the centres of its cells, {abs(shift):.2g} m "
            f"{'below' if shift > 0 else 'above'} where {sheet.cite(key)} puts it."
        )
        sheet.report(warning("well_moved", message, "Use thinner cells, or leave their number along z open."))


def refuse_wide_bore(sheet: Values, model: Model, name: str) -> None:
    """Refuse a path on which Peaceman's index would not be positive, along any axis that the path follows."""
    if not (path := sheet.value(f"wells.{name}.path")):
        return
    crossed, (radius, skin) = (
        crossings(model.geometry, np.reshape(path, (-1, 3))),
        (f"wells.{name}.{n}" for n in ("radius", "skin")),
    )
    cells = tuple(crossed.ijk.T[::-1])
    widths, permeability = model.geometry.extents[cells] / model.grid.refinement, model.geology.permeability[cells]
    radii = np.column_stack([equivalent_radius(axis, widths, permeability) for axis in range(3)])
    is_used = (crossed.along > 1e-9 * crossed.lengths[:, None]) & model.geology.active[cells][:, None] & (radii > 0)
    narrowest = float(radii.min(where=is_used, initial=np.inf))
    if math.log(narrowest / sheet.value(radius)) + sheet.value(skin) <= 0:
        raise ImpossibleError(
            f"{sheet.cite(radius)} with {sheet.cite(skin)} acts as a bore that is wider than {narrowest:.3g} m, the "
            "equivalent radius of a cell on the well's path.",
            "Use wider or thicker cells, or a higher skin.",
        )


def _anchor(sheet: Worksheet, site: Site, model: Model, reservoir: Mask) -> Floats:
    """Return the well's place on the map in m: a stated position, or else that of its cell or its pattern."""
    key, geometry = site.stated_key(sheet, *LOCATIONS), model.geometry
    if key and key.endswith(".heel"):
        raise UnclearError(f"{sheet.cite(key)} is for a well through whole cells. Give {site.name} a `position`.")
    if key and key.endswith(".position"):
        sheet.accept(key)
        # A surveyed well may start outside the grid.
        within = from_corner(geometry, stated := np.array(sheet.get(key)))
        return stated if within is None else within
    i, j = well_column(sheet, site, key, model.grid, model.geology, reservoir)
    centre = geometry.centroids[0, j - 1, i - 1, :2] - geometry.origin
    point = np.array(PLACES.get(sheet.get(key or "")) or (not key and site.point) or (0.0, 0.0))
    return np.asarray(np.where((point > 0) & (point < 1) & (not model.grid.file), point * model.grid.size[:2], centre))


def _through_the_model(points: Floats, model: Model) -> Floats:
    """Return a surveyed well from its last point above the model."""
    below = np.flatnonzero(points[:, 2] > model.geometry.depths.min())
    return points[max(below[0] - 1, 0) :] if below.size else points


def _report_outside(sheet: Worksheet, site: Site, model: Model, key: str, inside: float, whole: float) -> None:
    """Refuse a well that leaves the model, unless its own points or survey say so and some of it is inside."""
    depths, (length, width, _) = model.geometry.depths, model.grid.size
    message = f"{sheet.cite(key)} leaves {inside:.4g} m of the {whole:.4g} m of well {site.name} in active cells."
    fix = f"The grid is {length:g} m × {width:g} m from its corner, and {depths.min():g} to {depths.max():g} m deep."
    if not inside or not (key.endswith(".path") or ".survey." in key or model.grid.file):
        raise OutsideGridError(message, fix)
    sheet.report(warning("well_outside", f"{message} Only that part flows.", fix))
