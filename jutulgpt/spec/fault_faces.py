"""The faces that a fault lies on, and the multipliers of all faces.

A face is one number: six times its cell, plus its side's position in `SIDES`. Multipliers have a last axis of those
six sides, and the transmissibility between two cells takes those of both faces that meet.
"""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from jutulgpt.grids.corner_points import Floats, Geometry, Index, split_cells
from jutulgpt.spec.faults import Fault
from jutulgpt.spec.geology import Geology

Faces = NDArray[np.int64]


def fault_faces(geology: Geology, name: str, fault: Fault) -> Faces:
    """Return the fault's faces on the grid before refinement, whose inactive cells count too."""
    if not (fault.trace or fault.i or fault.j):
        return geology.file_faults.get(name.upper(), np.zeros(0, dtype=np.int64))
    nx, ny, _ = geology.geometry.dims
    on_map = np.zeros((ny, nx, 6), dtype=bool)
    if fault.trace:
        _mark_trace(on_map, geology.geometry, fault.trace)
    else:
        i, j = fault.i or (1, nx), fault.j or (1, ny)
        if crossed_axis(fault.i, fault.j) == 0:
            on_map[j[0] - 1 : j[1], i[0] - 1, 1] = i[0] < nx
        else:
            on_map[j[0] - 1, i[0] - 1 : i[1], 3] = j[0] < ny
    first, last = fault.k or (1, geology.geometry.dims[2])
    return (np.arange(first - 1, last)[:, None] * on_map.size + np.flatnonzero(on_map)).ravel()


def crossed_axis(i: tuple[int, int] | None, j: tuple[int, int] | None) -> int | None:
    """Return the axis that a fault given by indices lies across: that with one cell, or else with two neighbours."""
    widths = [span[1] - span[0] if span else None for span in (i, j)]
    return next((widths.index(width) for width in (0, 1) if width in widths), None)


def _mark_trace(on_map: NDArray[np.bool_], geometry: Geometry, trace: list[float]) -> None:
    """Mark each face where the line between two columns' centres crosses the trace, which leaves no gaps."""
    centres = geometry.centroids[..., :2].mean(axis=0) - geometry.origin
    # A trace through a row of centres passes on their far side.
    centres = centres - 1e-6 * geometry.extents[..., :2].min(axis=(0, 1, 2)) * [1.0, 0.618]
    neighbours = {1: (centres[:, :-1], centres[:, 1:]), 3: (centres[:-1], centres[1:])}
    for start, end in pairwise(np.reshape(trace, (-1, 2))):
        for side, (near, far) in neighbours.items():
            parts_cells = _is_left(start, end, near) != _is_left(start, end, far)
            is_reached = _is_left(near, far, start) != _is_left(near, far, end)
            on_map[: near.shape[0], : near.shape[1], side] |= parts_cells & is_reached


def _is_left(start: Floats, end: Floats, point: Floats) -> NDArray[np.bool_]:
    along, offset = end - start, point - start
    return np.asarray(along[..., 0] * offset[..., 1] > along[..., 1] * offset[..., 0])


def face_multipliers(geology: Geology, faults: Mapping[str, Fault]) -> Floats | None:
    """Return the multipliers of the grid file and the faults together, before refinement, or None if there are none."""
    if geology.multipliers is None and not faults:
        return None
    shape = (*geology.active.shape, 6)
    multipliers = np.ones(shape) if geology.multipliers is None else geology.multipliers.copy()
    for name, fault in faults.items():
        faces = fault_faces(geology, name, fault)
        factor = _of_fault_rock(geology, faces, fault) if fault.multiplier is None else fault.multiplier
        multipliers.reshape(-1)[faces] *= factor
    return multipliers


def _of_fault_rock(geology: Geology, faces: Faces, fault: Fault) -> Floats:
    """Return each face's multiplier where fault rock replaces that thickness of its cells (Manzocchi et al., 1999)."""
    assert fault.permeability is not None and fault.thickness
    nx, ny, _ = geology.geometry.dims
    cells, sides = np.divmod(faces, 6)
    axes = sides // 2
    beyond = (cells + np.array([1, nx, nx * ny])[axes] * np.where(sides % 2, 1, -1)).clip(0, geology.active.size - 1)
    widths = geology.geometry.extents.reshape(-1, 3)[[cells, beyond], axes]
    permeabilities = np.maximum(geology.permeability.reshape(-1, 3)[[cells, beyond], axes], 1e-40)
    resistance = (widths / 2 / permeabilities).sum(axis=0)
    kept = resistance * np.maximum(1 - fault.thickness / widths.mean(axis=0), 0)
    return np.asarray(resistance * fault.permeability / (kept * fault.permeability + fault.thickness))


def _on_old_faces(shape: tuple[int, ...], factors: Index) -> NDArray[np.bool_]:
    """Return which faces of a refined grid lie on those of the grid before refinement."""
    k, j, i = np.indices(shape[:3], sparse=True)
    on_old = np.zeros((*shape[:3], 6), dtype=bool)
    for axis, (index, factor) in enumerate(zip((i, j, k), factors, strict=True)):
        on_old[..., 2 * axis], on_old[..., 2 * axis + 1] = index % factor == 0, index % factor == factor - 1
    return on_old


def refined_multipliers(multipliers: Floats, factors: Index) -> Floats:
    """Return the multipliers of a refined grid. A barrier keeps its resistance, so its multiplier falls."""
    if factors == (1, 1, 1):
        return multipliers
    barriers = np.minimum(multipliers, 1)
    kept = np.where(multipliers < 1, barriers / (barriers + (1 - barriers) * np.repeat(factors, 2)), multipliers)
    split = split_cells(kept, factors)
    return np.asarray(np.where(_on_old_faces(split.shape, factors), split, 1.0), dtype=float)


def built_faces(faces: Faces, active: NDArray[np.bool_], factors: Index) -> Faces:
    """Return the faces as those of the built grid, whose `active` cells alone are counted."""
    marked = np.zeros((*(count // factor for count, factor in zip(active.shape, factors[::-1], strict=True)), 6), bool)
    marked.reshape(-1)[faces] = True
    split = split_cells(marked, factors).astype(bool)
    return np.flatnonzero((split & _on_old_faces(split.shape, factors))[active])
