"""Where each named region lies, and which one holds where they overlap."""

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.grids.corner_points import Floats, Geometry
from jutulgpt.ledger.findings import warning
from jutulgpt.planning.draft import Draft, ImpossibleError, rounded
from jutulgpt.planning.seals import has_own_permeability, settle_caprock, settle_fault
from jutulgpt.spec.geology import region_mask
from jutulgpt.spec.model import Grid, Region, Rock

_PLACES = ("i", "j", "k", "x", "y", "layers", "thickness", "trace")


def settle_regions(draft: Draft, grid: Grid, geometry: Geometry, rock: Rock) -> list[str]:
    """Settle everything but the regions' curves. Return their names, each overriding those before it."""
    names = draft.names("regions")
    caprocks = [f"regions.{name}" for name in names if region_kind(draft, name) == "caprock"]
    for name in sorted(names, key=lambda name: f"regions.{name}" not in caprocks):
        prefix, kind = f"regions.{name}", region_kind(draft, name)
        draft.assume(f"{prefix}.kind", kind, "its name says no other" if kind == "zone" else "going by its name")
        is_placed = any(draft.stated(f"{prefix}.{place}") for place in _PLACES)
        if kind == "zone" and not is_placed:
            raise UnclearError(f"`{prefix}` has no place. Give its layers, its i, j or k, or its x and y.")
        _settle_box(draft, prefix, kind, grid, geometry, caprocks)
        _settle_trace(draft, prefix, grid, geometry, is_open=kind == "fault" and not is_placed)
        if kind == "caprock":
            settle_caprock(draft, prefix, grid, rock)
        elif kind == "fault":
            draft.follow(f"{prefix}.cuts_through", True, "a fault is younger than the rock that it crosses")
            settle_fault(draft, prefix, caprocks, rock)
        for key in ("porosity", "permeability", "kv_kh", "porosity_multiplier", "permeability_multiplier"):
            draft.keep(f"{prefix}.{key}")
    names = _in_overriding_order(draft, names, geometry)
    # The spec lists its regions in the order in which the ledger first names them.
    for key in [key for name in names for key in draft.ledger if key.startswith(f"regions.{name}.")]:
        draft.ledger[key] = draft.ledger.pop(key)
    return names


def _in_overriding_order(draft: Draft, names: list[str], geometry: Geometry) -> list[str]:
    """Faults go last, but for a later region that lies wholly inside one: that is a window in it."""
    if not (faults := [name for name in names if draft.keep(f"regions.{name}.cuts_through")]):
        return names
    masks = {name: region_mask(geometry, draft.part(Region, f"regions.{name}")) for name in names}
    last = set(faults)
    for fault in faults:
        last |= {name for name in names[names.index(fault) :] if not (masks[name] & ~masks[fault]).any()}
    return sorted(names, key=lambda name: name in last)


def _settle_trace(draft: Draft, prefix: str, grid: Grid, geometry: Geometry, is_open: bool) -> None:
    if is_open:
        across = 0.6 * grid.size[0]
        reach, reason = (0.7, ", with a gap to flow around") if grid.unrefined[1] > 3 else (1.0, "")
        trace = [across, 0.0, across, reach * grid.size[1]]
        draft.assume(f"{prefix}.trace", trace, f"across the model just east of its middle{reason}")
    if trace := draft.keep(f"{prefix}.trace"):
        if trace[:2] == trace[2:]:
            raise ImpossibleError("impossible_value", f"{draft.cite(f'{prefix}.trace')} has no length.")
        line = draft.part(Region, prefix).model_copy(update={"width": 1e-9})
        crossed = geometry.extents[region_mask(geometry, line) & geometry.flagged][:, :2].min(axis=1)
        cell = float(np.median(crossed)) if crossed.size else grid.size[0] / grid.unrefined[0]
        width = draft.assume(
            f"{prefix}.width", rounded(0.5 * cell), "so narrow that it takes only the cells it crosses"
        )
        is_fault = draft.keep(f"{prefix}.kind") == "fault" and draft.peek(f"{prefix}.cuts_through") is not False
        if is_fault and draft.stated(f"{prefix}.width") and has_own_permeability(draft, prefix) and width < 0.4 * cell:
            raise UnclearError(
                f"{draft.cite(f'{prefix}.width')} is narrower than the cells of {cell:.3g} m that the fault crosses. "
                f"It would fill them, and seal or leak {cell / width:.2g} times as much as it should. Use narrower "
                f"cells, or leave the width out and give the permeability of the whole cell: {cell / width:.2g} times "
                "the fault's for one that seals, and the fault's over that factor for one that leaks."
            )


def region_kind(draft: Draft, name: str) -> str:
    by_name = next((kind for kind in ("caprock", "fault") if name.lower().startswith(kind)), "zone")
    return draft.peek(f"regions.{name}.kind") or by_name


def cells_of_layers(draft: Draft, key: str, grid: Grid) -> list[int]:
    """The first and last k of the geological layers that a key names."""
    first, last = draft.take(key)
    if not first <= last <= len(grid.layer_cells):
        raise ImpossibleError(
            "outside_grid", f"{draft.cite(key)} is outside the grid's {len(grid.layer_cells)} layers."
        )
    return [sum(grid.layer_cells[: first - 1]) + 1, sum(grid.layer_cells[:last])]


def _settle_box(draft: Draft, prefix: str, kind: str, grid: Grid, geometry: Geometry, caprocks: list[str]) -> None:
    centres = geometry.centroids[..., :2] - geometry.origin
    for index, axis, along in (("i", "x", centres[..., 0].mean((0, 1))), ("j", "y", centres[..., 1].mean((0, 2)))):
        if interval := draft.take(key := f"{prefix}.{axis}"):
            first, last = _span(draft, key, along, interval)
            draft.derive(f"{prefix}.{index}", [first, last], f"the cells centred in {key}", key)
            _warn_of_width(draft, key, geometry, "xy".index(axis), slice(first - 1, last))
    if draft.stated(key := f"{prefix}.layers"):
        draft.derive(f"{prefix}.k", cells_of_layers(draft, key, grid), f"the cells of {key}", key)
    if thickness := draft.take(key := f"{prefix}.thickness"):
        bottoms = np.cumsum(geometry.extents[..., 2].mean((1, 2)))
        last = int(np.abs(bottoms - thickness).argmin())
        draft.derive(f"{prefix}.k", [1, last + 1], f"the cells within {key} of the top", key)
        if abs(bottoms[last] / thickness - 1) > 0.02:
            message = f"{draft.cite(key)} does not end between two cells; the region is {bottoms[last]:.4g} m thick."
            draft.findings.append(warning("region_thickness", message, "Set grid.dz or grid.layer_thickness."))
    if kind == "caprock":
        top = geometry.extents[0, ..., 2].mean()
        draft.assume(f"{prefix}.k", [1, 1], f"the top layer of cells, {top:.3g} m of the model's thickness")
    is_described = has_own_permeability(draft, prefix) or draft.stated(f"{prefix}.entry_pressure")
    if kind == "fault" and caprocks and not (is_described or draft.mentions(f"{prefix}.curves")):
        under = min(draft.keep(f"{caprock}.k")[1] for caprock in caprocks) + 1
        if under <= grid.unrefined[2]:
            draft.follow(f"{prefix}.k", [under, grid.unrefined[2]], "the cells under the caprock, which stays whole")
    for index, count in zip("ijk", grid.unrefined, strict=True):
        key = f"{prefix}.{index}"
        first, last = draft.keep(key) or draft.derive(key, [1, count], "all cells along that axis")
        if not first <= last <= count:
            raise ImpossibleError("outside_grid", f"{draft.cite(key)} is outside the grid's cells 1 to {count}.")
    if kind == "caprock" and draft.keep(f"{prefix}.k") == [1, grid.unrefined[2]]:
        raise UnclearError(f"{draft.cite(f'{prefix}.k')} leaves no reservoir under the caprock. Add cells along z.")


def _warn_of_width(draft: Draft, key: str, geometry: Geometry, axis: int, cells: slice) -> None:
    built = float(geometry.extents[..., axis].mean((0, 1 + axis))[cells].sum())
    if built > 1.5 * np.ptp(draft.take(key)):
        message = f"{draft.cite(key)} is narrower than its cells, so the region is {built:.4g} m wide."
        draft.findings.append(warning("region_width", message, "Set grid.dx or grid.dy so that cells end there."))


def _span(draft: Draft, key: str, centres: Floats, interval: list[float]) -> list[int]:
    inside = np.flatnonzero((centres >= min(interval)) & (centres <= max(interval)))
    if not inside.size:
        raise ImpossibleError("outside_grid", f"{draft.cite(key)} holds the centre of no cell.", "Widen or move it.")
    return [int(inside[0]) + 1, int(inside[-1]) + 1]
