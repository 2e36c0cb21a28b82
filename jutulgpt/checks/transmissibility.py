"""Holds the transmissibilities that an engine built to the spec's permeabilities, net-to-gross, faults and barriers."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from jutulgpt.engines.case import Case
from jutulgpt.grids.corner_points import Floats, Geometry
from jutulgpt.grids.hexahedra import FACES, face_shapes
from jutulgpt.grids.hexahedra import SIDES as FACE_NAMES
from jutulgpt.spec.arrays import Arrays, Integers
from jutulgpt.spec.model import Spec

_ON_A_BOX, _ON_OTHER_GRIDS = 1e-3, 0.15
"""The engines measure sloping and partly touching faces in their own ways, so there the median is held."""
_MOST_MEASURED = 2000
_LEAST_OVERLAP = 0.2


def transmissibility_faults(spec: Spec, arrays: Arrays, case: Case) -> Iterator[str]:
    """Yield a sentence for each fault, and each axis, across which the built connections are not the planned ones."""
    if case.connections is None:
        if arrays.multipliers is not None:
            yield "The engine does not give its transmissibilities, so the faults and barriers cannot be confirmed"
        return
    pairs, built = _in_grid_order(arrays, case.connections.cells), case.connections.transmissibility
    axes = (arrays.ijk[pairs[:, 0]] != arrays.ijk[pairs[:, 1]]).argmax(axis=1)
    faces = np.column_stack([6 * pairs[:, 0] + 2 * axes + 1, 6 * pairs[:, 1] + 2 * axes])
    factors = np.ones(len(pairs)) if arrays.multipliers is None else arrays.multipliers.ravel()[faces].prod(axis=1)
    groups = {f"across the fault {name}": np.isin(faces, own).any(axis=1) for name, own in arrays.faults.items()}
    for axis, letter in enumerate("xyz"):
        groups[f"through a barrier along {letter}"] = (axes == axis) & (factors != 1)
        groups[f"along {letter}"] = (axes == axis) & (factors == 1)
    for place, members in groups.items():
        if (is_open := members & (factors == 0)).any():
            yield f"Fluid can flow {place}, which should seal, {_between(arrays, pairs[is_open][0])}"
            return
        chosen = np.flatnonzero(members)[:: members.sum() // _MOST_MEASURED + 1]
        if not chosen.size:
            continue
        planned = factors[chosen] * _two_point(arrays, pairs[chosen], axes[chosen])
        chosen, ratios = chosen[planned > 0], built[chosen][planned > 0] / planned[planned > 0]
        if not chosen.size:
            continue
        shown = np.abs(ratios - 1).argmax() if spec.grid.is_box else ratios.argsort()[ratios.size // 2]
        if abs(ratios[shown] - 1) > (_ON_A_BOX if spec.grid.is_box else _ON_OTHER_GRIDS):
            where = _between(arrays, pairs[chosen[shown]])
            yield f"The transmissibility {place} was built {ratios[shown]:.4g} times as high as it should be, {where}"
            return
    if spec.grid.file is None and (missing := _open_faces(arrays) - len(pairs)) > 0:
        yield f"{missing} faces between cells that should let fluid through were built closed"


def _in_grid_order(arrays: Arrays, pairs: NDArray[np.integer]) -> Integers:
    """Return each pair with the cell of the lower i first or, failing that, of the lower j or k."""
    step = arrays.ijk[pairs[:, 1]] - arrays.ijk[pairs[:, 0]]
    is_backward = step[np.arange(len(step)), (step != 0).argmax(axis=1)] < 0
    return np.where(is_backward[:, None], pairs[:, ::-1], pairs).astype(np.int64)


def _between(arrays: Arrays, pair: Integers) -> str:
    first, second = (tuple(cell) for cell in (arrays.ijk[pair] + 1).tolist())
    return f"between the cells {first} and {second}"


def _two_point(arrays: Arrays, pairs: Integers, axes: Integers) -> Floats:
    """Return each pair's transmissibility before multipliers, in m³, or zero where its faces hardly overlap."""
    geometry = Geometry.from_keywords(arrays.dims, arrays.coord, arrays.zcorn)
    resistance, depths = np.zeros(len(pairs)), []
    for cells, suffix in zip(pairs.T, ("", "-"), strict=True):
        corners, sides = geometry.corners(arrays.ijk[cells]), ["IJK"[axis] + suffix for axis in axes]
        reach, normal = face_shapes(corners, sides)
        permeability = arrays.permeability[cells, axes] * np.where(axes < 2, arrays.net_to_gross[cells], 1.0)
        on_face = FACES[[FACE_NAMES.index(side) for side in sides]]
        depths.append(np.take_along_axis(corners[..., 2], on_face, axis=1))
        thickness = np.where(axes < 2, (depths[-1][:, 2:] - depths[-1][:, :2]).mean(axis=1), 1.0)
        half = permeability * np.abs((normal * reach).sum(axis=1)) / (reach**2).sum(axis=1)
        resistance += thickness / np.maximum(half, 1e-300)
    # An upright face has the tops of its two pillars, and then their bottoms in the other order.
    tops, bottoms = np.maximum(*depths)[:, :2], np.minimum(*depths)[:, :1:-1]
    shared = np.where(axes < 2, (bottoms - tops).clip(min=0).mean(axis=1), 1.0)
    is_measured = (axes == 2) | ((bottoms - tops).min(axis=1) > _LEAST_OVERLAP * thickness)
    return np.asarray(np.where(is_measured, shared / np.maximum(resistance, 1e-300), 0.0))


def _open_faces(arrays: Arrays) -> int:
    """Return the number of faces between neighbours through which fluid should flow, on a grid without throw."""
    is_open = np.repeat(arrays.permeability > 1e-25, 2, axis=1)
    is_open &= True if arrays.multipliers is None else arrays.multipliers > 1e-10
    every = np.zeros((*arrays.dims, 6), dtype=bool)
    every[tuple(arrays.ijk.T)] = is_open
    along = (np.moveaxis(every[..., 2 * axis : 2 * axis + 2], axis, 0) for axis in range(3))
    return sum(int((faces[:-1, ..., 1] & faces[1:, ..., 0]).sum()) for faces in along)
