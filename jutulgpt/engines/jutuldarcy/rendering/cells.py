"""Values of cells as Julia source: spelt out where they are simple, and otherwise read from the run's arrays."""

import numpy as np
from numpy.typing import NDArray

from jutulgpt.engines.jutuldarcy.rendering.literals import number, vector
from jutulgpt.spec.arrays import Arrays

MOST_LAYERS = 50
"""More values than this read better from a file."""


def spelt_out(values: NDArray[np.float64], arrays: Arrays, unit: str = "") -> str | None:
    """Return the source of the cells' values, or None if they differ within a layer or have too many layers."""
    if (values == values[0]).all():
        return f"fill({number(values[0], unit)}, cell_count)"
    layer = arrays.ijk[:, 2]
    of_layer = np.zeros(arrays.dims[2])
    of_layer[layer] = values
    if of_layer.size <= MOST_LAYERS and (of_layer[layer] == values).all():
        return f"by_layer({vector(of_layer, unit)})"
    return None


def perforations(name: str, arrays: Arrays) -> str:
    """Return the source of a well's cells from heel to toe, as (i, j, k)."""
    cells = arrays.ijk[arrays.wells[name]] + 1
    steps = np.diff(cells, axis=0)
    if len(steps) and (steps == steps[0]).all() and np.abs(steps[0]).sum() == 1:
        axis = int(np.flatnonzero(steps[0])[0])
        index = "ijk"[axis]
        place = ", ".join(index if each == axis else str(cells[0, each]) for each in range(3))
        backwards = "" if steps[0, axis] > 0 else "-1:"
        return f"[({place}) for {index} in {cells[0, axis]}:{backwards}{cells[-1, axis]}]"
    return str([tuple(cell) for cell in cells.tolist()])
