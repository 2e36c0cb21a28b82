"""Each well's path through the cells, and its bore."""

import math

import numpy as np
from numpy.typing import NDArray

from jutulgpt.errors import UnclearError
from jutulgpt.grids.corner_points import Floats
from jutulgpt.ledger.findings import warning
from jutulgpt.ledger.keys import Key
from jutulgpt.planning.conflicts import OutsideGridError
from jutulgpt.planning.deviated_wells import plan_path, refuse_wide_bore
from jutulgpt.planning.grading import accept_margin, outline_of
from jutulgpt.planning.levels import GAS_CONTACT, WATER_CONTACT
from jutulgpt.planning.model import Model
from jutulgpt.planning.patterns import LOCATIONS, Site, plan_sites
from jutulgpt.planning.regions import CELLS, cells_of_layers
from jutulgpt.planning.rules import Assumes
from jutulgpt.planning.trajectories import SHAPES
from jutulgpt.planning.well_columns import refuse_outside, well_column
from jutulgpt.planning.well_positions import derive_position, in_placing_order, plan_positions, report_move
from jutulgpt.planning.worksheet import Values, Worksheet, rounded
from jutulgpt.spec.geology import Geology, Mask
from jutulgpt.spec.grid import Grid
from jutulgpt.spec.keys import declared_assumptions

Along = slice | NDArray[np.int64]
Cells = tuple[Along, Along, Along]
"""A well's cells along z, y and x, to index the geology with."""


@Assumes("pattern", needs=["injector.**", "producer.**", "targets.**", "schedule.seasonal"])
def well_sites(sheet: Worksheet, model: Model) -> None:
    """Find which wells there are, and their places in the pattern."""
    box = model.box
    accept_margin(sheet, box.distances)
    model.sites = plan_sites(sheet, model.scenario, outline_of(sheet, box.size, model.grid.unrefined[1], box.distances))


@Assumes("wells.*.radius", needs=[*CELLS, "wells.*.direction"])
@Assumes("wells.*.side", "wells.*.down_flank", needs=["wells.*.place", "wells.*.distance_from"])
def paths_and_bores(sheet: Worksheet, model: Model) -> None:
    """Lay each well through the cells, and give it its bore. A well keeps under caprocks unless it is told not to."""
    grid, geology, paths = model.grid, model.geology, dict[str, Cells]()
    seals = [geology.regions[name] for name in model.regions if sheet.value(f"regions.{name}.kind") == "caprock"]
    reservoir = _under_caprocks(geology.active, np.any(seals, axis=0)) if seals else geology.active
    owners: dict[tuple[int, ...], str] = {}
    worded, placed = plan_positions(sheet, model), dict[str, Floats]()
    for site in in_placing_order(sheet, model.sites):
        prefix = f"wells.{site.name}"
        if site in worded:
            derive_position(sheet, model, site, worded[site], reservoir, placed)
        is_centred = site in worded or not site.stated_key(sheet, *LOCATIONS)
        if _has_path(sheet, site, model, reservoir, is_centred):
            cells: Cells = plan_path(sheet, site, model, reservoir, is_centred)
        else:
            ends = _plan_ends(sheet, site, grid, geology, _pay(sheet, site, model, reservoir), reservoir, is_centred)
            along_x, along_y, along_z = (slice(min(pair) - 1, max(pair)) for pair in zip(*ends, strict=True))
            cells = along_z, along_y, along_x
        paths[site.name] = cells
        if not geology.active[cells].any():
            raise OutsideGridError(f"{sheet.cite(f'{prefix}.heel')} puts the well in inactive cells only.")
        if (other := owners.setdefault(tuple(sheet.value(f"{prefix}.heel")), site.name)) != site.name:
            sheet.report(warning("shared_cell", f"Wells {other} and {site.name} start in the same cell."))
        placed[site.name] = (
            geology.geometry.centroids[cells][..., :2].reshape(-1, 2).mean(axis=0) - model.geometry.origin
        )
        if path := sheet.value(f"{prefix}.path"):
            placed[site.name] = np.reshape(path, (-1, 3))[[0, -1], :2].mean(axis=0)
        else:
            report_move(sheet, site, placed[site.name])
        _plan_bore(sheet, site, grid, geology.geometry.extents[cells][geology.active[cells]])
        refuse_wide_bore(sheet, model, site.name)
    model.paths = {site.name: paths[site.name] for site in model.sites}
    if list(paths) != list(model.paths) or worded:
        sheet.put_in_order("wells", list(model.paths))


def _under_caprocks(active: Mask, seal: Mask) -> Mask:
    """Return the deepest stretch of each column that no caprock breaks. What lies above a caprock is overburden."""
    unsealed = active & ~seal
    if not unsealed.any():
        return active
    seal_cells_above = np.cumsum(seal, axis=0)
    deepest = np.max(seal_cells_above, axis=0, where=unsealed, initial=0)
    return np.asarray(unsealed & (seal_cells_above == deepest))


def _pay(sheet: Values, site: Site, model: Model, reservoir: Mask) -> Mask:
    """Return the cells that a well perforates unless it is told which. Under a gas cap a producer keeps to the oil."""
    gas_contact, depths = sheet.get(GAS_CONTACT), model.geometry.centroids[..., 2]
    if site.kind != "producer" or gas_contact is None or sheet.get(site.stated_key(sheet, "phase") or "") == "gas":
        return reservoir
    oil = reservoir & (depths > gas_contact) & (depths < (sheet.get(WATER_CONTACT) or np.inf))
    return np.asarray(np.where(oil.any(axis=0), oil, reservoir))


def _has_path(sheet: Worksheet, site: Site, model: Model, reservoir: Mask, is_centred: bool) -> bool:
    """Return whether the well follows points of its own. One whose length is that of whole cells needs none."""
    if site.stated_key(sheet, *SHAPES):
        return True
    key = site.stated_key(sheet, "length")
    by_cells = site.stated_key(sheet, "heel", "toe", "cell", "perforations", "layers")
    if not key or by_cells or model.grid.file or sheet.get(site.stated_key(sheet, "direction") or "") == "z":
        return False
    trial = sheet.scratch()
    ends = _plan_ends(trial, site, model.grid, model.geology, reservoir, reservoir, is_centred)
    along_x, along_y, along_z = (slice(min(pair) - 1, max(pair)) for pair in zip(*ends, strict=True))
    axis = "xyz".index(trial.value(f"wells.{site.name}.direction"))
    return not math.isclose(model.geometry.extents[along_z, along_y, along_x, axis].sum(), sheet.get(key), rel_tol=0.01)


def _plan_ends(
    sheet: Worksheet, site: Site, grid: Grid, geology: Geology, pay: Mask, reservoir: Mask, is_centred: bool
) -> tuple[list[int], list[int]]:
    """Return the cells of the well's heel and toe. `pay` holds the cells that it perforates by default."""
    prefix = f"wells.{site.name}"
    for end in ("heel", "toe"):
        if key := site.stated_key(sheet, end):
            sheet.copy(f"{prefix}.{end}", key)
            refuse_outside(sheet, key, sheet.get(key), grid)
    direction = _plan_direction(sheet, site)
    axis, heel = "xyz".index(direction), sheet.get(f"{prefix}.heel")
    place_key = site.stated_key(sheet, *LOCATIONS)
    i, j = heel[:2] if heel else well_column(sheet, site, place_key, grid, geology, reservoir)
    top, bottom, depth_key = _perforations(sheet, site, grid, pay[:, j - 1, i - 1])
    formula = f"{place_key or 'its place in the pattern'}; {depth_key or 'the reservoir cells there'}"
    length_key = site.stated_key(sheet, "length")
    inputs = [place_key or "pattern", depth_key, f"{prefix}.direction", length_key, "well_spacing", *CELLS]
    if not heel:
        heel = [i, j, top if axis == 2 else _middle(sheet, top, bottom)]
        toe = [i, j, bottom] if axis == 2 else list(heel)
        if axis < 2:
            heel[axis], toe[axis] = _lateral(sheet, site, heel, axis, geology, is_centred)
        sheet.derive(f"{prefix}.heel", heel, formula, using=inputs)
    else:
        toe = [i, j, max(bottom, heel[2])] if axis == 2 else list(heel)
        if axis < 2 and not sheet.stated(f"{prefix}.toe"):
            toe[axis] = _lateral(sheet, site, heel, axis, geology, is_centred=False)[1]
        if depth_key:
            sheet.derive(f"{prefix}.heel", [i, j, top], depth_key, depth_key)
    toe = sheet.derive(f"{prefix}.toe", toe, formula, using=inputs, unless_stated=not depth_key)
    if any(heel[n] != toe[n] for n in range(3) if n != axis):
        ends = " and ".join(sheet.cite(f"{prefix}.{end}") for end in ("heel", "toe"))
        raise UnclearError(f"{ends} are not in a line along {direction}. Without a `path`, it runs along one axis.")
    return heel, toe


def _middle(sheet: Values, top: int, bottom: int) -> int:
    """Return the k halfway between two, by depth where the planner made the top cells thin."""
    if "grid.top_cell" not in sheet.ledger or not sheet.value("grid.dz"):
        return (top + bottom) // 2
    bottoms = np.cumsum(sheet.value("grid.dz")[top - 1 : bottom])
    return top + int(np.searchsorted(bottoms, bottoms[-1] / 2))


def _plan_direction(sheet: Worksheet, site: Site) -> str:
    key, ends = f"wells.{site.name}.direction", [f"wells.{site.name}.heel", f"wells.{site.name}.toe"]
    heel, toe = map(sheet.get, ends)
    if stated := site.stated_key(sheet, "direction"):
        sheet.copy(key, stated)
    elif heel and toe and heel != toe:
        sheet.derive(key, "xyz"[np.flatnonzero(np.subtract(heel, toe))[0]], "from the heel to the toe", using=ends)
    elif length := site.stated_key(sheet, "length"):
        sheet.derive(key, "x", f"a well with {length} is horizontal", using=[length])
    return str(sheet.assume(key, "z", "vertical"))


def _perforations(sheet: Worksheet, site: Site, grid: Grid, column: Mask) -> tuple[int, int, str | None]:
    """Return the first and last k, and the key that states them."""
    if key := site.stated_key(sheet, "perforations", "layers"):
        sheet.accept(key)
        top, bottom = cells_of_layers(sheet, key, grid) if key.endswith("layers") else sorted(sheet.get(key))
        refuse_outside(sheet, key, [1, 1, bottom], grid)
        return top, bottom, key
    open_cells = (np.flatnonzero(column) if column.any() else np.arange(len(column))) + 1
    if grid.unrefined[:2] == (1, 1):
        # In a single column of cells the flow is vertical, from the bottom upwards.
        open_cells = open_cells[-1:] if site.kind == "injector" else open_cells[:1]
    return int(open_cells[0]), int(open_cells[-1]), None


def _lateral(
    sheet: Worksheet, site: Site, start: list[int], axis: int, geology: Geology, is_centred: bool
) -> tuple[int, int]:
    """Return the heel's and the toe's index along a horizontal well."""
    row = geology.geometry.extents[start[2] - 1, ..., axis]
    widths = row[start[1] - 1] if axis == 0 else row[:, start[0] - 1]
    centres, key = np.cumsum(widths) - widths / 2, site.stated_key(sheet, "length")
    sheet.accept(key)
    length, total = sheet.get(key) if key else widths.sum() / 3, widths.sum()
    here = start[axis] - 1
    if is_centred:
        low = np.clip(centres[here] - length / 2, 0, max(total - length, 0))
    else:
        low = centres[here] - widths[here] / 2
        low = low if low + length <= total * (1 + 1e-9) or centres[here] < total / 2 else low + widths[here] - length
    if key and (low < -1e-9 * total or low + length > total * (1 + 1e-9)):
        raise OutsideGridError(f"{sheet.cite(key)} takes well {site.name} outside the grid.")
    inside = np.flatnonzero((centres >= low) & (centres < low + length)).tolist() or [here]
    first, last = inside[0] + 1, inside[-1] + 1
    return (last, first) if last == here + 1 and not is_centred else (first, last)


def _plan_bore(sheet: Worksheet, site: Site, grid: Grid, extents: np.ndarray) -> None:
    prefix = f"wells.{site.name}"
    if (key := site.stated_key(sheet, "radius", "diameter")) and key.endswith("diameter"):
        sheet.derive(f"{prefix}.radius", sheet.get(key) / 2, f"{key} / 2", key)
    elif key:
        sheet.copy(f"{prefix}.radius", key)
    across = np.delete(extents / grid.refinement, "xyz".index(sheet.value(f"{prefix}.direction")), axis=1).min()
    if across >= 2.5 or (sheet.mentions("well_test") and "grid.well_cell" in sheet.ledger):
        sheet.assume(f"{prefix}.radius", 0.1, "a usual wellbore")
    else:
        sheet.assume(f"{prefix}.radius", rounded(0.04 * across), "narrow enough for its cells")
    for key in declared_assumptions(prefix):
        sheet.copy(key, site.stated_key(sheet, Key(key).name))
    sheet.assume_defaults(prefix)
