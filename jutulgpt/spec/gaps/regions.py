"""Where each named region lies, and the rock of caprocks and faults."""

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.findings import warning
from jutulgpt.spec.gaps.draft import Draft, ImpossibleError, rounded
from jutulgpt.spec.gaps.scenarios import MILLIDARCY
from jutulgpt.spec.geometry import Floats, Geometry
from jutulgpt.spec.model import Grid, Rock

_PLACES = ("i", "j", "k", "x", "y", "layers", "thickness", "trace")


def settle_regions(draft: Draft, grid: Grid, geometry: Geometry, rock: Rock) -> list[str]:
    """Everything but their curves. Returns their names."""
    names = draft.names("regions")
    for name in names:
        prefix = f"regions.{name}"
        kind = draft.assume(f"{prefix}.kind", region_kind(draft, name), "going by its name")
        is_placed = any(draft.stated(f"{prefix}.{place}") for place in _PLACES)
        if kind == "zone" and not is_placed:
            raise UnclearError(f"`{prefix}` has no place. Give its layers, its i, j or k, or its x and y.")
        _settle_box(draft, prefix, kind, grid, geometry)
        if kind == "fault" and not is_placed:
            trace = [grid.size[0] / 2, 0.0, grid.size[0] / 2, 0.7 * grid.size[1]]
            draft.assume(f"{prefix}.trace", trace, "across the middle of the model, with a gap to flow around")
        if trace := draft.keep(f"{prefix}.trace"):
            if trace[:2] == trace[2:]:
                raise ImpossibleError("impossible_value", f"{draft.cite(f'{prefix}.trace')} has no length.")
            draft.assume(f"{prefix}.width", rounded(0.5 * grid.size[0] / grid.unrefined[0]), "one cell wide")
        _settle_rock(draft, prefix, kind, grid, rock)
    return names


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


def _settle_box(draft: Draft, prefix: str, kind: str, grid: Grid, geometry: Geometry) -> None:
    centres = geometry.centroids[..., :2] - geometry.origin
    for index, axis, along in (("i", "x", centres[..., 0].mean((0, 1))), ("j", "y", centres[..., 1].mean((0, 2)))):
        if interval := draft.take(key := f"{prefix}.{axis}"):
            draft.derive(f"{prefix}.{index}", _span(draft, key, along, interval), f"the cells centred in {key}", key)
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
        draft.assume(f"{prefix}.k", [1, 1], "the top layer of cells")
    for index, count in zip("ijk", grid.unrefined, strict=True):
        key = f"{prefix}.{index}"
        first, last = draft.keep(key) or draft.derive(key, [1, count], "all cells along that axis")
        if not first <= last <= count:
            raise ImpossibleError("outside_grid", f"{draft.cite(key)} is outside the grid's cells 1 to {count}.")
    if kind == "caprock" and draft.keep(f"{prefix}.k") == [1, grid.unrefined[2]]:
        raise UnclearError(f"{draft.cite(f'{prefix}.k')} leaves no reservoir under the caprock. Add cells along z.")


def _span(draft: Draft, key: str, centres: Floats, interval: list[float]) -> list[int]:
    inside = np.flatnonzero((centres >= min(interval)) & (centres <= max(interval)))
    if not inside.size:
        raise ImpossibleError("outside_grid", f"{draft.cite(key)} holds the centre of no cell.", "Widen or move it.")
    return [int(inside[0]) + 1, int(inside[-1]) + 1]


def _settle_rock(draft: Draft, prefix: str, kind: str, grid: Grid, rock: Rock) -> None:
    for name in ("porosity", "permeability", "kv_kh", "porosity_multiplier", "permeability_multiplier"):
        draft.keep(f"{prefix}.{name}")
    if kind == "fault":
        draft.assume(f"{prefix}.permeability", 0.1 * MILLIDARCY, "a fault zone that mostly seals")
    if kind != "caprock":
        return
    first, last = draft.keep(f"{prefix}.k")
    layered = np.repeat(rock.permeability, grid.layer_cells) if isinstance(rock.permeability, list) else None
    if layered is not None and layered[first - 1 : last].max() < 0.01 * layered.max():
        return
    draft.assume(f"{prefix}.permeability", 1e-4 * MILLIDARCY, "a shale")
    draft.assume(f"{prefix}.porosity", 0.05, "a shale")
    if layered is not None and first == 1 and last >= grid.layer_cells[0]:
        message = f"`{prefix}` takes the place of the top layer of {draft.cite('rock.permeability')}."
        draft.findings.append(warning("hidden_layer", message, "Add a layer for the caprock."))
