"""The rock and the entry pressures of caprocks, and of the regions that cut through them."""

import math

import numpy as np

from jutulgpt.ledger.findings import note, warning
from jutulgpt.planning.model import Model
from jutulgpt.planning.rules import Assumes
from jutulgpt.planning.worksheet import Values, Worksheet, rounded, show
from jutulgpt.spec.geology import Geology, Mask, build_geology
from jutulgpt.spec.grid import Grid
from jutulgpt.spec.rock import Region, Rock
from jutulgpt.units.constants import BAR, MILLIDARCY

SHALE_PERMEABILITY = 1e-4 * MILLIDARCY
SHALE_ENTRY_PRESSURE = 20 * BAR
_SEALING_FAULT = 0.1 * MILLIDARCY


def has_own_permeability(sheet: Values, region: str) -> bool:
    """Return whether the region's permeability is stated, as a value or as a multiplier."""
    return sheet.stated(f"{region}.permeability") or sheet.stated(f"{region}.permeability_multiplier")


def plan_caprock(sheet: Worksheet, region: str, grid: Grid, rock: Rock) -> None:
    """Make the caprock a shale, as far as nothing else is said of its rock."""
    first, last = sheet.value(f"{region}.k")
    layered = np.repeat(rock.permeability, grid.layer_cells) if isinstance(rock.permeability, list) else None
    if layered is not None and layered[first - 1 : last].max() < 0.01 * layered.max():
        return
    entry = sheet.get(f"{region}.entry_pressure") or sheet.get(f"{region}.curves.entry_pressure")
    if entry and entry < SHALE_ENTRY_PRESSURE / 2:
        scaled = rounded(SHALE_PERMEABILITY * min((SHALE_ENTRY_PRESSURE / entry) ** 2, 1e3), MILLIDARCY)
        _assume(sheet, f"{region}.permeability", scaled, "a shale or a siltstone with that low an entry pressure")
    else:
        _assume(sheet, f"{region}.permeability", SHALE_PERMEABILITY, "a shale")
    _assume(sheet, f"{region}.porosity", 0.05, "a shale")
    is_replaced = sheet.value(f"{region}.permeability") is not None
    if is_replaced and layered is not None and first == 1 and last >= grid.layer_cells[0]:
        message = f"`{region}` takes the place of the top layer of {sheet.cite('rock.permeability')}."
        sheet.report(warning("hidden_layer", message, "Add a layer for the caprock."))


def plan_fault(sheet: Worksheet, region: str, caprocks: list[str], rock: Rock) -> None:
    """Make the fault a seal, unless its permeability is stated. It never opens a caprock on an assumption."""
    first, last = sheet.value(f"{region}.k")
    crossed = [cap for cap in caprocks if first <= sheet.value(f"{cap}.k")[1] and sheet.value(f"{cap}.k")[0] <= last]
    if crossed and not sheet.mentions(f"{region}.curves") and not sheet.stated(f"{region}.entry_pressure"):
        tightest = min(sheet.value(f"{cap}.permeability") or SHALE_PERMEABILITY for cap in crossed)
        _assume(sheet, f"{region}.permeability", tightest, "a fault that seals as the caprock does")
        return
    host = float(np.max(rock.permeability or 1e3 * _SEALING_FAULT))
    sealing = rounded(min(_SEALING_FAULT, 1e-3 * host), MILLIDARCY)
    _assume(sheet, f"{region}.permeability", sealing, "a fault zone that mostly seals")


def _assume(sheet: Worksheet, key: str, value: float, reason: str) -> None:
    """Assume the value, unless a stated multiplier makes it a factor on the rock around the region."""
    if not sheet.stated(f"{key}_multiplier"):
        sheet.assume(key, value, reason)
    elif not sheet.stated(key):
        sheet.withdraw(key)


@Assumes("regions.*.curves.entry_pressure", needs=["regions.*.permeability", "rock.permeability"])
def entry_pressures(sheet: Worksheet, model: Model) -> None:
    """Give the regions of a two-phase model their entry pressures, laying them on the rock one after another."""
    if not model.regions or len(model.phases) == 1:
        return
    even, laid = model.rock.model_copy(update={"heterogeneity": None}), {}
    before = build_geology(model.geometry, model.grid, even, {}, model.rock_arrays)
    for name in model.regions:
        laid[name] = sheet.part(Region, f"regions.{name}", without=(f"regions.{name}.curves",))
        after = build_geology(model.geometry, model.grid, even, laid, model.rock_arrays)
        _plan_entry_pressure(sheet, name, before, after)
        before = after


def _plan_entry_pressure(sheet: Worksheet, name: str, before: Geology, after: Geology) -> None:
    """Give a caprock, or a region that opens one, the entry pressure that suits its rock.

    `before` is the rock without this region and those after it, and `after` is the rock with it.
    """
    region, cells = f"regions.{name}", after.regions[name] & after.active
    key = f"{region}.curves.entry_pressure"
    if sheet.stated(key):
        sheet.accept(key)
    is_given = sheet.stated(key) or sheet.mentions(f"{region}.curves.table")
    if is_given or not cells.any() or sheet.absent.keys() & {key, f"{region}.curves", f"{region}.entry_pressure"}:
        return
    if sheet.value(f"{region}.kind") == "caprock":
        opening = math.sqrt(float(np.median(after.permeability[cells, 0])) / SHALE_PERMEABILITY)
        if opening < 1.01:
            sheet.assume(key, SHALE_ENTRY_PRESSURE, "a shale that holds a column of some hundred metres")
        else:
            reason = (
                "a shale's 20 bar at 0.0001 mD, over the root of how much more permeable this caprock is (Leverett)"
            )
            sheet.assume(key, rounded(SHALE_ENTRY_PRESSURE / opening, BAR), reason)
        return
    scaled = {}
    for other, mask in before.regions.items():
        if (entry := _entry_pressure(sheet, f"regions.{other}")) and (shared := cells & mask).any():
            ratio = _pore_radius(before, shared) / max(_pore_radius(after, shared), 1e-30)
            if 0 < ratio < 0.99 and has_own_permeability(sheet, region):
                scaled[other] = rounded(entry * ratio, BAR)
    if scaled:
        seal = max(scaled, key=lambda other: scaled[other])
        formula = f"that of regions.{seal}, scaled by sqrt(porosity / permeability) (Leverett)"
        inputs = [f"regions.{seal}.curves.entry_pressure", *sheet.under(region), "rock.permeability", "rock.porosity"]
        sheet.derive(key, scaled[seal], formula, using=inputs)
        message = (
            f"`{region}` cuts through `regions.{seal}` with more permeable rock, so its entry pressure is scaled down "
            f"to {show(key, scaled[seal])}. What leaks through it depends on that value."
        )
        sheet.report(note("scaled_entry_pressure", message, f"State `{region}.entry_pressure`, or its `k`."))


def _entry_pressure(sheet: Values, region: str) -> float:
    column = sheet.get(f"{region}.curves.table.capillary_pressure") or [0.0]
    return float(sheet.value(f"{region}.curves.entry_pressure") or column[-1])


def _pore_radius(geology: Geology, cells: Mask) -> float:
    """Return Leverett's length, sqrt(permeability / porosity), of the typical one of these cells, in m."""
    return float(np.median(np.sqrt(geology.permeability[cells, 0] / np.maximum(geology.porosity[cells], 1e-12))))
