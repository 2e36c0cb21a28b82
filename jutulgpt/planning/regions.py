"""Where each named region lies, and which one holds where they overlap."""

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.grids.corner_points import Floats, Geometry
from jutulgpt.ledger.findings import warning
from jutulgpt.planning.conflicts import ImpossibleError, OutsideGridError
from jutulgpt.planning.model import Model
from jutulgpt.planning.rules import Assumes
from jutulgpt.planning.seals import has_own_permeability, plan_caprock, plan_fault
from jutulgpt.planning.worksheet import Values, Worksheet, rounded
from jutulgpt.spec.geology import build_geology, region_mask
from jutulgpt.spec.grid import Grid
from jutulgpt.spec.rock import Region
from jutulgpt.spec.tables import sample_all

CELLS = ["grid.cells", "grid.size", "grid.dx", "grid.dy", "grid.dz"]
"""The inputs of any formula that finds the cell at a place."""

_PLACES = ("i", "j", "k", "x", "y", "layers", "thickness", "trace")
_PROPERTIES = ("porosity", "permeability", "kv_kh", "porosity_multiplier", "permeability_multiplier")


@Assumes("regions.*.trace", "regions.*.width", needs=["grid.size", "grid.cells", "regions.*.trace"])
@Assumes("regions.*.permeability", needs=["rock.permeability", "regions.*.curves.entry_pressure", "regions.*.k"])
def region_places(sheet: Worksheet, model: Model) -> None:
    """Give each region its cells and its rock, and put the regions in the order in which they override each other."""
    names, grid, geometry, rock = sheet.names("regions"), model.grid, model.geometry, model.rock
    caprocks = [f"regions.{name}" for name in names if region_kind(sheet, name) == "caprock"]
    for name in sorted(names, key=lambda name: f"regions.{name}" not in caprocks):
        prefix, kind = f"regions.{name}", region_kind(sheet, name)
        sheet.assume(f"{prefix}.kind", kind, "its name says no other" if kind == "zone" else "going by its name")
        is_placed = any(sheet.stated(f"{prefix}.{place}") for place in _PLACES)
        if kind == "zone" and not is_placed:
            raise UnclearError(f"`{prefix}` has no place. Give its layers, its i, j or k, or its x and y.")
        _derive_indices(sheet, prefix, grid, geometry)
        _fill_indices(sheet, prefix, kind, grid, geometry, caprocks)
        _plan_trace(sheet, prefix, grid, geometry, is_open=kind == "fault" and not is_placed)
        if kind == "caprock":
            plan_caprock(sheet, prefix, grid, rock)
        elif kind == "fault":
            reason = "a fault is younger than the rock that it crosses"
            sheet.derive(f"{prefix}.cuts_through", True, reason, using=[f"{prefix}.kind"], unless_stated=True)
            plan_fault(sheet, prefix, caprocks, rock)
        sheet.accept(*(f"{prefix}.{key}" for key in _PROPERTIES))
        sheet.assume_defaults(prefix)
    sheet.accept(*(f"regions.{name}.cuts_through" for name in names))
    model.regions = _in_overriding_order(sheet, names, geometry)
    sheet.put_in_order("regions", model.regions)


def geology(sheet: Worksheet, model: Model) -> None:
    """Lay the rock and the regions on the cells, and refuse what no reservoir can be."""
    regions = {name: sheet.part(Region, f"regions.{name}") for name in model.regions}
    model.geology = built = build_geology(model.geometry, model.grid, model.rock, regions, model.rock_arrays)
    model.tables = sample_all(model.curves, regions)
    if not built.active.any():
        raise ImpossibleError("No cell is active: `rock.porosity` is zero throughout.")
    porosity, permeability = built.porosity[built.active], built.permeability[built.active]
    if porosity.min() < 0 or porosity.max() > 1:
        key = "rock.porosity_file" if "rock.porosity_file" in sheet.ledger else "rock.heterogeneity.porosity"
        message = f"{sheet.cite(key)} gives porosities from {porosity.min():.3g} to {porosity.max():.3g}."
        raise ImpossibleError(message, "Porosity is a fraction from 0 to 1.")
    if permeability.min() < 0:
        raise ImpossibleError(f"{sheet.cite('rock.permeability_file')} has negative values.")
    if not permeability.any():
        raise ImpossibleError("`rock.permeability` is zero in every cell, so nothing can flow.")
    for name, mask in built.regions.items():
        if not np.any(mask & built.active):
            raise OutsideGridError(f"`regions.{name}` holds no active cell: it is outside the grid.")
    if len({name.lower() for name in regions}) < len(regions):
        raise UnclearError(f"Two of the regions {', '.join(regions)} have the same name, apart from case.")


def _in_overriding_order(sheet: Values, names: list[str], geometry: Geometry) -> list[str]:
    """Return the names with the faults last, but for a later region wholly inside one: that is a window in it."""
    if not (faults := [name for name in names if sheet.value(f"regions.{name}.cuts_through")]):
        return names
    masks = {name: region_mask(geometry, sheet.part(Region, f"regions.{name}")) for name in names}
    last = set(faults)
    for fault in faults:
        last |= {name for name in names[names.index(fault) :] if not (masks[name] & ~masks[fault]).any()}
    return sorted(names, key=lambda name: name in last)


def _plan_trace(sheet: Worksheet, prefix: str, grid: Grid, geometry: Geometry, is_open: bool) -> None:
    if is_open:
        across = 0.6 * grid.size[0]
        reach, reason = (0.7, ", with a gap to flow around") if grid.unrefined[1] > 3 else (1.0, "")
        trace = [across, 0.0, across, reach * grid.size[1]]
        sheet.assume(f"{prefix}.trace", trace, f"across the model just east of its middle{reason}")
    if trace := sheet.value(f"{prefix}.trace"):
        sheet.accept(f"{prefix}.trace")
        if trace[:2] == trace[2:]:
            raise ImpossibleError(f"{sheet.cite(f'{prefix}.trace')} has no length.")
        line = sheet.part(Region, prefix).model_copy(update={"width": 1e-9})
        crossed = geometry.extents[region_mask(geometry, line) & geometry.flagged][:, :2].min(axis=1)
        cell = float(np.median(crossed)) if crossed.size else grid.size[0] / grid.unrefined[0]
        width = sheet.assume(
            f"{prefix}.width", rounded(0.5 * cell), "so narrow that it takes only the cells it crosses"
        )
        is_fault = sheet.value(f"{prefix}.kind") == "fault" and sheet.get(f"{prefix}.cuts_through") is not False
        if is_fault and sheet.stated(f"{prefix}.width") and has_own_permeability(sheet, prefix) and width < 0.4 * cell:
            raise UnclearError(
                f"{sheet.cite(f'{prefix}.width')} is narrower than the cells of {cell:.3g} m that the fault crosses. "
                f"It would fill them, and seal or leak {cell / width:.2g} times as much as it should. Use narrower "
                f"cells, or leave the width out and give the permeability of the whole cell: {cell / width:.2g} times "
                "the fault's for one that seals, and the fault's over that factor for one that leaks."
            )


def region_kind(sheet: Values, name: str) -> str:
    """Return the region's stated kind, or the one that its name suggests."""
    by_name = next((kind for kind in ("caprock", "fault") if name.lower().startswith(kind)), "zone")
    return sheet.get(f"regions.{name}.kind") or by_name


def cells_of_layers(sheet: Values, key: str, grid: Grid) -> list[int]:
    """Return the first and last k of the geological layers that a key names."""
    first, last = sheet.get(key)
    if not first <= last <= len(grid.layer_cells):
        raise OutsideGridError(f"{sheet.cite(key)} is outside the grid's {len(grid.layer_cells)} layers.")
    return [sum(grid.layer_cells[: first - 1]) + 1, sum(grid.layer_cells[:last])]


def _derive_indices(sheet: Worksheet, prefix: str, grid: Grid, geometry: Geometry) -> None:
    """Turn the region's stated coordinates, layers or thickness into cells."""
    centres = geometry.centroids[..., :2] - geometry.origin
    for index, axis, along in (("i", "x", centres[..., 0].mean((0, 1))), ("j", "y", centres[..., 1].mean((0, 2)))):
        if sheet.stated(key := f"{prefix}.{axis}"):
            first, last = _span(sheet, key, along, sheet.get(key))
            sheet.derive(f"{prefix}.{index}", [first, last], f"the cells centred in {key}", key, using=CELLS)
            _warn_of_width(sheet, key, geometry, "xy".index(axis), slice(first - 1, last))
    if sheet.stated(key := f"{prefix}.layers"):
        cells = cells_of_layers(sheet, key, grid)
        sheet.derive(f"{prefix}.k", cells, f"the cells of {key}", key, using=["grid.layer_cells"])
    if sheet.stated(key := f"{prefix}.thickness"):
        bottoms = np.cumsum(geometry.extents[..., 2].mean((1, 2)))
        last = int(np.abs(bottoms - sheet.get(key)).argmin())
        sheet.derive(f"{prefix}.k", [1, last + 1], f"the cells within {key} of the top", key, using=CELLS)
        if abs(bottoms[last] / sheet.get(key) - 1) > 0.02:
            message = f"{sheet.cite(key)} does not end between two cells; the region is {bottoms[last]:.4g} m thick."
            sheet.report(warning("region_thickness", message, "Set grid.dz or grid.layer_thickness."))


def _fill_indices(
    sheet: Worksheet, prefix: str, kind: str, grid: Grid, geometry: Geometry, caprocks: list[str]
) -> None:
    """Give the region its cells along the axes that nothing was said of, and refuse cells outside the grid."""
    nz = grid.unrefined[2]
    if kind == "caprock":
        top = geometry.extents[0, ..., 2].mean()
        sheet.assume(f"{prefix}.k", [1, 1], f"the top layer of cells, {top:.3g} m of the model's thickness")
    is_described = has_own_permeability(sheet, prefix) or sheet.stated(f"{prefix}.entry_pressure")
    if kind == "fault" and caprocks and not (is_described or sheet.mentions(f"{prefix}.curves")):
        seals, formula = [f"{caprock}.k" for caprock in caprocks], "the cells under the caprock, which stays whole"
        if (under := min(sheet.value(key)[1] for key in seals) + 1) <= nz:
            sheet.derive(f"{prefix}.k", [under, nz], formula, using=[*seals, "grid.cells"], unless_stated=True)
    for index, count in zip("ijk", grid.unrefined, strict=True):
        sheet.accept(key := f"{prefix}.{index}")
        first, last = sheet.value(key) or sheet.derive(
            key, [1, count], "all cells along that axis", using=["grid.cells"]
        )
        if not first <= last <= count:
            raise OutsideGridError(f"{sheet.cite(key)} is outside the grid's cells 1 to {count}.")
    if kind == "caprock" and sheet.value(f"{prefix}.k") == [1, nz]:
        raise UnclearError(f"{sheet.cite(f'{prefix}.k')} leaves no reservoir under the caprock. Add cells along z.")


def _warn_of_width(sheet: Worksheet, key: str, geometry: Geometry, axis: int, cells: slice) -> None:
    built = float(geometry.extents[..., axis].mean((0, 1 + axis))[cells].sum())
    if built > 1.5 * np.ptp(sheet.get(key)):
        message = f"{sheet.cite(key)} is narrower than its cells, so the region is {built:.4g} m wide."
        sheet.report(warning("region_width", message, "Set grid.dx or grid.dy so that cells end there."))


def _span(sheet: Values, key: str, centres: Floats, interval: list[float]) -> list[int]:
    inside = np.flatnonzero((centres >= min(interval)) & (centres <= max(interval)))
    if not inside.size:
        raise OutsideGridError(f"{sheet.cite(key)} holds the centre of no cell.", "Widen or move it.")
    return [int(inside[0]) + 1, int(inside[-1]) + 1]
