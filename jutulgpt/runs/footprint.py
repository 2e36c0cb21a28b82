"""The pressure footprint: the part of the map under which the pressure rises by more than a threshold."""

import math
from typing import NamedTuple

import numpy as np

from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Floats
from jutulgpt.runs.flows import Flows, reservoir_injection
from jutulgpt.runs.solved import Metric, Solved
from jutulgpt.runs.states import columns
from jutulgpt.spec.permits import asks_for_footprint
from jutulgpt.units.constants import BAR

METRICS = {
    "footprint_area": Metric("Area of the pressure footprint", "m^2", is_headline=False),
    "footprint_radius": Metric("Radius of the pressure footprint", "m", is_headline=False),
}
USUAL_THRESHOLD = BAR
_DRAINED = 0.1
"""The share of the injected volume whose loss through the boundaries lowers the pressure far from the wells."""
_MOST_PARTS, _MOST_POINTS = 8, 250_000
"""Each column of cells is sampled at up to this many points each way, and the map at about this many."""


class Footprint(NamedTuple):
    area: float
    radius: float | None
    """The greatest distance from the nearest injector, or None where no well injects."""
    reaches_edge: bool
    is_drained: bool
    """Whether so much leaves through open boundaries that a larger model would have a larger footprint."""


def highest_rise(solved: Solved) -> Floats | None:
    """Return each cell's highest rise above its initial pressure over the report times, in Pa."""
    pressures = solved.result.fields.get("pressure")
    return None if pressures is None or not pressures.size else pressures.max(axis=0) - solved.case.pressure


def footprint(solved: Solved) -> Footprint | None:
    """Return all that lies above the run's threshold at any report time, interpolated between the cells' centres."""
    case, threshold, rise = solved.case, solved.value("footprint.threshold"), highest_rise(solved)
    if not threshold or rise is None or (column := columns(case.grid)) is None:
        return None
    assert case.grid.dims is not None and case.grid.ijk is not None
    (nx, ny, _), ijk = case.grid.dims, case.grid.ijk
    on_map = np.full(nx * ny, np.nan)
    np.fmax.at(on_map, column, rise)
    cells = np.unique(column, return_index=True)[1]
    parts = int(np.clip(math.sqrt(_MOST_POINTS / cells.size), 1, _MOST_PARTS))
    offsets = (np.arange(parts) + 0.5) / parts - 0.5
    sampled = _between_centres(case, on_map.reshape(ny, nx), offsets)[ijk[cells, 1], :, ijk[cells, 0], :]
    own, along_y, along_x = np.nonzero(sampled > threshold)
    if not own.size:
        return Footprint(0.0, 0.0, False, _is_drained(solved))
    widths = case.grid.extents[cells[own], :2]
    points = case.grid.centroids[cells[own], :2] + widths * np.column_stack([offsets[along_x], offsets[along_y]])
    radius = None
    if injectors := _injector_places(solved):
        distance = np.full(own.size, np.inf)
        for place in injectors:
            distance = np.minimum(distance, np.hypot(*(points - place).T))
        radius = float(distance.max())
    is_outside = np.pad(np.isnan(on_map).reshape(ny, nx), 1, constant_values=True)
    is_edge = (is_outside[1:-1, :-2] | is_outside[1:-1, 2:]) & (nx > 1)
    is_edge |= (is_outside[:-2, 1:-1] | is_outside[2:, 1:-1]) & (ny > 1)
    reaches_edge = bool((is_edge.ravel() & (on_map > threshold)).any())
    return Footprint(float(widths.prod(axis=1).sum()) / parts**2, radius, reaches_edge, _is_drained(solved))


def _is_stated(solved: Solved, key: str) -> bool:
    return key in solved.ledger and solved.ledger[key].source == "user"


def _has_assumed_box(solved: Solved) -> bool:
    """Return whether the planner sized the box. It makes room for the footprint only where that is asked for."""
    return bool(solved.value("grid.margin")) and not _is_stated(solved, "grid.margin")


def _is_drained(solved: Solved) -> bool:
    case, result = solved.case, solved.result
    if not case.has_open_boundary or (water := case.phase("water")) is None:
        return False
    if _has_assumed_box(solved):
        return not asks_for_footprint(lambda key: solved.value(key) if _is_stated(solved, key) else None)
    injection, balances = reservoir_injection(case, result), {name.lower(): b for name, b in result.balances.items()}
    if injection is None or (balance := balances.get("water", balances.get("h2o"))) is None:
        return True
    return bool((balance.outflow - balance.inflow) / water.surface_density > _DRAINED * (injection @ result.steps))


def _injector_places(solved: Solved) -> list[Floats]:
    case, result = solved.case, solved.result
    wells = [well for well in case.wells if well.cells.size and well.name in result.wells]
    injecting = [well for well in wells if any(map(np.any, Flows.of(result, [well.name]).injected.values()))]
    return [case.grid.centroids[well.cells, :2].mean(axis=0) for well in injecting]


def _between_centres(case: Case, rise: Floats, offsets: Floats) -> Floats:
    """Return the rise at points within each column, shaped (ny, points, nx, points).

    It dies away about exponentially with distance, so its logarithm is what is interpolated.
    """
    assert case.grid.ijk is not None
    values = np.log(np.maximum(rise, 1.0))
    for axis, count in enumerate(rise.shape[::-1]):
        index = case.grid.ijk[:, axis]
        widths = np.bincount(index, case.grid.extents[:, axis], count) / np.maximum(np.bincount(index, None, count), 1)
        own = np.arange(count)[:, None]
        beside = np.clip(own + np.sign(offsets).astype(int), 0, count - 1)
        weight = 2 * np.abs(offsets) * widths[own] / np.maximum(widths[own] + widths[beside], 1e-300)
        near, far = values[..., own], values[..., beside]
        mixed = near + weight * np.nan_to_num(far - near)
        values = np.moveaxis(mixed, 0, -1) if axis == 0 else mixed
    return np.asarray(np.exp(values).transpose(2, 3, 0, 1))


def measure(solved: Solved) -> dict[str, float]:
    """Return the footprint's size, unless the sides of a box that was only assumed have held it down."""
    if (found := footprint(solved)) is None or (found.is_drained and _has_assumed_box(solved)):
        return {}
    return {"footprint_area": found.area} | ({} if found.radius is None else {"footprint_radius": found.radius})
