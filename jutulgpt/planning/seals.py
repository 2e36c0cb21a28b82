"""The rock and the entry pressures of caprocks, and of the regions that cut through them."""

import math

import numpy as np

from jutulgpt.grids.corner_points import Floats, Geometry
from jutulgpt.ledger.findings import note, warning
from jutulgpt.planning.draft import Draft, rounded, show
from jutulgpt.spec.geology import Geology, Mask, build_geology
from jutulgpt.spec.model import Grid, Region, Rock
from jutulgpt.units.constants import BAR, MILLIDARCY

SHALE_PERMEABILITY = 1e-4 * MILLIDARCY
SHALE_ENTRY_PRESSURE = 20 * BAR
_SEALING_FAULT = 0.1 * MILLIDARCY


def has_own_permeability(draft: Draft, region: str) -> bool:
    """Return whether the region's permeability is stated, as a value or as a multiplier."""
    return draft.stated(f"{region}.permeability") or draft.stated(f"{region}.permeability_multiplier")


def settle_caprock(draft: Draft, region: str, grid: Grid, rock: Rock) -> None:
    """Make the caprock a shale, as far as nothing else is said of its rock."""
    first, last = draft.keep(f"{region}.k")
    layered = np.repeat(rock.permeability, grid.layer_cells) if isinstance(rock.permeability, list) else None
    if layered is not None and layered[first - 1 : last].max() < 0.01 * layered.max():
        return
    entry = draft.peek(f"{region}.entry_pressure") or draft.peek(f"{region}.curves.entry_pressure")
    if entry and entry < SHALE_ENTRY_PRESSURE / 2:
        scaled = rounded(SHALE_PERMEABILITY * min((SHALE_ENTRY_PRESSURE / entry) ** 2, 1e3), MILLIDARCY)
        _assume(draft, f"{region}.permeability", scaled, "a shale or a siltstone with that low an entry pressure")
    else:
        _assume(draft, f"{region}.permeability", SHALE_PERMEABILITY, "a shale")
    _assume(draft, f"{region}.porosity", 0.05, "a shale")
    is_replaced = draft.keep(f"{region}.permeability") is not None
    if is_replaced and layered is not None and first == 1 and last >= grid.layer_cells[0]:
        message = f"`{region}` takes the place of the top layer of {draft.cite('rock.permeability')}."
        draft.findings.append(warning("hidden_layer", message, "Add a layer for the caprock."))


def settle_fault(draft: Draft, region: str, caprocks: list[str], rock: Rock) -> None:
    """Make the fault a seal, unless its permeability is stated. It never opens a caprock on an assumption."""
    first, last = draft.keep(f"{region}.k")
    crossed = [cap for cap in caprocks if first <= draft.keep(f"{cap}.k")[1] and draft.keep(f"{cap}.k")[0] <= last]
    if crossed and not draft.mentions(f"{region}.curves") and not draft.stated(f"{region}.entry_pressure"):
        tightest = min(draft.keep(f"{cap}.permeability") or SHALE_PERMEABILITY for cap in crossed)
        _assume(draft, f"{region}.permeability", tightest, "a fault that seals as the caprock does")
        return
    host = float(np.max(rock.permeability or 1e3 * _SEALING_FAULT))
    sealing = rounded(min(_SEALING_FAULT, 1e-3 * host), MILLIDARCY)
    _assume(draft, f"{region}.permeability", sealing, "a fault zone that mostly seals")


def _assume(draft: Draft, key: str, value: float, reason: str) -> None:
    """A stated multiplier is a factor on the rock around the region, so there is nothing to assume under it."""
    if not draft.stated(f"{key}_multiplier"):
        draft.assume(key, value, reason)
    elif not draft.stated(key):
        draft.given.pop(key, None)


def settle_entry_pressures(
    draft: Draft, names: list[str], geometry: Geometry, grid: Grid, rock: Rock, files: dict[str, Floats]
) -> None:
    """Settle each region's entry pressure, laying the regions on the rock one after another."""
    if not names:
        return
    even, laid = rock.model_copy(update={"heterogeneity": None}), {}
    before = build_geology(geometry, grid, even, {}, files)
    for name in names:
        laid[name] = draft.part(Region, f"regions.{name}", without=(f"regions.{name}.curves",))
        after = build_geology(geometry, grid, even, laid, files)
        _settle_entry_pressure(draft, name, before, after)
        before = after


def _settle_entry_pressure(draft: Draft, name: str, before: Geology, after: Geology) -> None:
    """Give a caprock, or a region that opens one, the entry pressure that suits its rock.

    `before` is the rock without this region and those after it, and `after` is the rock with it.
    """
    region, cells = f"regions.{name}", after.regions[name] & after.active
    key = f"{region}.curves.entry_pressure"
    is_settled = draft.copy(key, f"{region}.entry_pressure") is not None or draft.mentions(f"{region}.curves.table")
    if is_settled or not cells.any() or draft.absent.keys() & {key, f"{region}.curves", f"{region}.entry_pressure"}:
        return
    if draft.keep(f"{region}.kind") == "caprock":
        opening = math.sqrt(float(np.median(after.permeability[cells, 0])) / SHALE_PERMEABILITY)
        if opening < 1.01:
            draft.assume(key, SHALE_ENTRY_PRESSURE, "a shale that holds a column of some hundred metres")
        else:
            reason = (
                "a shale's 20 bar at 0.0001 mD, over the root of how much more permeable this caprock is (Leverett)"
            )
            draft.assume(key, rounded(SHALE_ENTRY_PRESSURE / opening, BAR), reason)
        return
    scaled = {}
    for other, mask in before.regions.items():
        if (entry := _entry_pressure(draft, f"regions.{other}")) and (shared := cells & mask).any():
            ratio = _pore_radius(before, shared) / max(_pore_radius(after, shared), 1e-30)
            if 0 < ratio < 0.99 and has_own_permeability(draft, region):
                scaled[other] = rounded(entry * ratio, BAR)
    if scaled:
        seal = max(scaled, key=lambda other: scaled[other])
        draft.derive(key, scaled[seal], f"that of regions.{seal}, scaled by sqrt(porosity / permeability) (Leverett)")
        message = (
            f"`{region}` cuts through `regions.{seal}` with more permeable rock, so its entry pressure is scaled down "
            f"to {show(key, scaled[seal])}. What leaks through it depends on that value."
        )
        draft.findings.append(note("scaled_entry_pressure", message, f"State `{region}.entry_pressure`, or its `k`."))


def _entry_pressure(draft: Draft, region: str) -> float:
    column = draft.peek(f"{region}.curves.table.capillary_pressure") or [0.0]
    return float(draft.keep(f"{region}.curves.entry_pressure") or column[-1])


def _pore_radius(geology: Geology, cells: Mask) -> float:
    """Return Leverett's length, sqrt(permeability / porosity), of the typical one of these cells, in m."""
    return float(np.median(np.sqrt(geology.permeability[cells, 0] / np.maximum(geology.porosity[cells], 1e-12))))
