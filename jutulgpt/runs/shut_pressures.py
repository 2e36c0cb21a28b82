"""A well's pressures as they are reported: at the bottom hole, also while it is shut, and at the tubing head."""

import numpy as np

from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result


def bottom_hole_pressure(case: Case, result: Result, name: str) -> Floats:
    """Return the pressure at each solver step in Pa, with NaN where it is not known.

    A well that is shut at its perforations is cut off from the simulator's own bore. Once it has been open, a gauge
    there reads the pressure of its first cell, which is known at report times, if the well's depth is that cell's.
    """
    history = result.wells[name]
    pressure = history.while_open(history.bhp)
    well = next((well for well in case.wells if well.name == name and well.cells.size), None)
    if well is None or well.reference_depth is None or not len(result.fields.get("pressure", ())):
        return pressure
    cell = well.cells[0]
    if abs(well.reference_depth - case.grid.centroids[cell, 2]) > 0.01 * case.grid.extents[cell, 2]:
        return pressure
    in_cell = np.full_like(pressure, np.nan)
    in_cell[np.searchsorted(result.times - result.steps / 2, result.field_times) - 1] = result.fields["pressure"][
        :, cell
    ]
    return np.where(np.isnan(pressure) & np.maximum.accumulate(np.isfinite(pressure)), in_cell, pressure)


def tubing_head_pressure(result: Result, name: str) -> Floats:
    """Return the pressure at each solver step in Pa, with NaN where the well does not flow or has no lift table."""
    history = result.wells[name]
    if history.thp is None:
        return np.full_like(history.bhp, np.nan)
    return np.where((history.thp > 0) & (history.total_rate != 0), history.thp, np.nan)
