"""The cell connections and the aquifers that Flow built, from its INIT and EGRID files."""

import numpy as np
from numpy.typing import NDArray

from jutulgpt.engines.case import Connections
from jutulgpt.engines.opm.outputs import Outputs


def built_connections(outputs: Outputs, active: NDArray[np.bool_]) -> Connections:
    """Return the connections at the start, given the active cells shaped (k, j, i).

    Flow stores a transmissibility with the first cell of a pair along i, j or k, and lists all other pairs apart.
    """
    init, grid, units = outputs.arrays("INIT"), outputs.arrays("EGRID"), outputs.deck.units
    nx, ny, _ = outputs.deck.dims
    cells = np.flatnonzero(active)
    first, second = [cells] * 3, [cells + 1, cells + nx, _next_active_below(cells, nx * ny)]
    values = [init.get(f"TRAN{axis}") for axis in "XYZ"]
    if "TRANNNC" in init:
        first.append(grid.get("NNC1").astype(int) - 1)
        second.append(grid.get("NNC2").astype(int) - 1)
        values.append(init.get("TRANNNC"))
    unit = units["viscosity"].factor * units["reservoir_rate"].factor / units["pressure"].factor
    transmissibility = np.concatenate(values) * unit
    pairs = np.column_stack([np.concatenate(first), np.concatenate(second)])
    flows = transmissibility != 0
    active_number = np.cumsum(active) - 1
    return Connections.merged(active_number[pairs[flows]], transmissibility[flows])


def _next_active_below(cells: NDArray[np.intp], layer_size: int) -> NDArray[np.intp]:
    """Return the cell that TRANZ joins each cell to, which lies beyond any that were pinched out.

    The lowest cell of a column has no such transmissibility, and its entry means nothing.
    """
    by_column = np.argsort(cells % layer_size, kind="stable")
    below = np.empty_like(cells)
    below[by_column] = np.roll(cells[by_column], -1)
    return below
