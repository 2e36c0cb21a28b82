"""The reservoir's state at the start and at each report time, and its named regions."""

import itertools
import re

import numpy as np

from jutulgpt.checks.rock import SEAL_CONTRAST
from jutulgpt.engines.case import Case, Grid
from jutulgpt.engines.packing import Floats, Indices
from jutulgpt.engines.result import Result

ABOVE_SEAL, BELOW_SEAL = "above_seal", "below_seal"
_SEAL = re.compile(r"cap_?rock|seal(?!ing)", re.IGNORECASE)
_BESIDE = re.compile(r"above|below|over|under", re.IGNORECASE)


def initial_state(case: Case) -> dict[str, Floats]:
    state = {"pressure": case.pressure} | {f"{phase.name}_saturation": phase.saturation for phase in case.phases}
    return state | ({"temperature": case.temperature} if case.thermal and case.temperature is not None else {})


def initial_mean_pressure(case: Case) -> float:
    return float(case.pressure @ case.pore_volume / case.pore_volume.sum())


def state_at(case: Case, result: Result | None, step: int | None) -> dict[str, Floats]:
    """Return the fields at a report step. None, or a run that reached no report time, gives the start."""
    if result is None or step is None or not result.field_times.size:
        return initial_state(case)
    return {name: values[step] for name, values in result.fields.items()}


def nearest_steps(result: Result, times: Floats) -> list[int]:
    """Return the report steps that lie nearest to some times, each once."""
    if not result.field_times.size:
        return []
    return sorted({int(np.abs(result.field_times - time).argmin()) for time in times})


def columns(grid: Grid) -> Indices | None:
    """Return the number of each cell's vertical column."""
    if grid.dims is None or grid.ijk is None:
        return None
    return np.asarray(grid.ijk[:, 0] + grid.dims[0] * grid.ijk[:, 1], dtype=np.int32)


def regions(case: Case) -> dict[str, Indices]:
    """Return the case's regions and, where it has a caprock or a seal, the cells above it and below it."""
    named = {name: cells for name, cells in case.regions.items() if cells.size}
    if not (seal := seal_cells(case)).size or (column := columns(case.grid)) is None:
        return named
    depth, margin = case.grid.centroids[:, 2], case.grid.extents[:, 2] / 4
    sides = {ABOVE_SEAL: _before(seal, column, depth, margin), BELOW_SEAL: _before(seal, column, -depth, margin)}
    return {name: cells for name, cells in sides.items() if cells.size} | named


def seal_cells(case: Case) -> Indices:
    """Return the cells of the regions that are named as a caprock or a seal or, with none, of the tight layers."""
    named = [cells for name, cells in case.regions.items() if _SEAL.search(name) and not _BESIDE.search(name)]
    seals = [cells for cells in named if cells.size] or _tight_layers(case)
    return np.unique(np.concatenate(seals)) if seals else np.empty(0, dtype=np.int32)


def _tight_layers(case: Case) -> list[Indices]:
    """Return the seal of a CO2 case that names none: the lowest run of tight layers above the perforations."""
    perforated = [well.cells for well in case.wells if well.cells.size]
    if case.physics != "co2_brine" or case.grid.ijk is None or not perforated:
        return []
    cells, layer, depth = np.concatenate(perforated), case.grid.ijk[:, 2], case.grid.centroids[:, 2]
    is_tight = case.permeability[:, 0] <= np.median(case.permeability[cells, 0]) / SEAL_CONTRAST
    counts = np.maximum(np.bincount(layer), 1)
    depths, is_sealing = np.bincount(layer, depth) / counts, np.bincount(layer, is_tight) / counts > 0.5
    upwards = [k for k in np.argsort(-depths) if depths[k] < depths[layer[cells]].min()]
    from_seal = itertools.dropwhile(lambda k: not is_sealing[k], upwards)
    sealing = list(itertools.takewhile(lambda k: is_sealing[k], from_seal))
    return [np.flatnonzero(is_tight & np.isin(layer, sealing)).astype(np.int32)] if sealing else []


def _before(seal: Indices, column: Indices, place: Floats, margin: Floats) -> Indices:
    """Return the cells whose place is less than that of every seal cell in their column."""
    first = np.full(column.max() + 1, np.inf)
    np.minimum.at(first, column[seal], place[seal])
    # A fault or a window through the seal has no seal in its own column.
    first[np.isinf(first)] = np.median(first[np.isfinite(first)])
    return np.flatnonzero(place < first[column] - margin).astype(np.int32)
