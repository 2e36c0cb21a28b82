"""Each well's position in metres, where it is placed in words or from something else."""

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.grids.corner_points import Floats
from jutulgpt.ledger.findings import warning
from jutulgpt.planning.conflicts import OutsideGridError
from jutulgpt.planning.distances import bearing, place_at_distance, reference_well
from jutulgpt.planning.model import Model
from jutulgpt.planning.patterns import LOCATIONS, Site
from jutulgpt.planning.places import place_on_map, sharers
from jutulgpt.planning.surfaces import Surface
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.geology import Mask

_MOVED = 0.15
"""A well whose cell is further from its place than this share of its stated distance is reported."""


def in_placing_order(sheet: Values, sites: list[Site]) -> list[Site]:
    """Return the wells with each after the one that it is measured from."""
    references, ordered = {site: reference_well(sheet, site, sites) for site in sites}, dict[Site, None]()
    while waiting := [site for site in sites if site not in ordered]:
        if not (ready := [site for site in waiting if references[site] is None or references[site] in ordered]):
            names = " and ".join(site.name for site in waiting)
            raise UnclearError(f"`distance_from` goes round in a circle for {names}. Give one a place of its own.")
        ordered |= dict.fromkeys(ready)
    return list(ordered)


def plan_positions(sheet: Worksheet, model: Model) -> dict[Site, list[Site]]:
    """Return the wells that share each well's place in words, before any of them is given a position."""
    keys = {site: site.stated_key(sheet, *LOCATIONS) or "" for site in model.sites}
    worded = {key for key in keys.values() if key.endswith((".place", ".distance_from"))}
    groups = {key: sharers(sheet, keys, key) for key in worded}
    return {site: groups[key] for site, key in keys.items() if key in groups}


def derive_position(
    sheet: Worksheet, model: Model, site: Site, group: list[Site], reservoir: Mask, placed: dict[str, Floats]
) -> None:
    """Give a well the position that its words come to. A lone well at a point of the compass needs none."""
    key, size = site.stated_key(sheet, *LOCATIONS) or "", np.array(model.grid.size[:2])
    if key.endswith(".place"):
        top = Surface.of(model.geometry, reservoir) if model.grid.file else Surface.of_shape(model.grid.structure, size)
        position, inputs = place_on_map(sheet, site, group, top, size), [f"wells.{site.name}.down_flank"]
    else:
        position = place_at_distance(sheet, model, site, group, Surface.of(model.geometry, reservoir), placed)
        inputs = [site.stated_key(sheet, name) or f"wells.{site.name}.{name}" for name in ("distance", "side")]
    if position is None:
        return
    if (position < -1e-9 * size).any() or (position > size * (1 + 1e-9)).any():
        where = f"x = {position[0]:.5g} m, y = {position[1]:.5g} m"
        raise OutsideGridError(f"{sheet.cite(key)} puts {site.name} at {where}, outside the grid.")
    sheet.accept(key)
    sheet.derive(f"wells.{site.name}.position", np.round(position, 6).tolist(), key, using=[key, *inputs, "grid.size"])


def report_move(sheet: Worksheet, site: Site, built: Floats) -> None:
    """Warn where a vertical well's cell is so wide that the well is not at its stated distance."""
    key, position = site.stated_key(sheet, "distance"), sheet.value(f"wells.{site.name}.position")
    if not (key and position):
        return
    side = sheet.value(site.stated_key(sheet, "side") or f"wells.{site.name}.side")
    moved = abs(float((built - position) @ bearing(side) if side else np.linalg.norm(built - position)))
    if moved > _MOVED * abs(sheet.get(key)) > 0:
        message = f"{site.name} lies at the centre of its cell, {moved:.3g} m from where {sheet.cite(key)} puts it."
        sheet.report(warning("well_moved", message, "Use narrower cells."))
