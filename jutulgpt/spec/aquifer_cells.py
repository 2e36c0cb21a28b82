"""The cells that each aquifer feeds, and the constants of each of its parts, which every engine must arrive at."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from jutulgpt.grids.compass import side_by_index
from jutulgpt.grids.corner_points import Floats, Geometry
from jutulgpt.spec import brine
from jutulgpt.spec.aquifers import Aquifer
from jutulgpt.spec.fluid_systems import Brine, Fluid
from jutulgpt.spec.fluids import density_at, viscosity_at
from jutulgpt.spec.grid import SIDES, Side
from jutulgpt.spec.influence import influence_table
from jutulgpt.spec.model import Spec
from jutulgpt.units.constants import GRAVITY

if TYPE_CHECKING:
    from jutulgpt.spec.arrays import Arrays

Integers = NDArray[np.int64]

MOST_PARTS = 1000
"""Of one aquifer. OPM Flow passes over the whole grid for each part in each step."""
_SAME_HEAD_IN_WATER, _SAME_HEAD = 2000.0, 1.0
"""Cells share a part if their water is within this many pascals of one column. Beside oil or gas, any more drives water
round through them."""
_WITHOUT_END = 1e5
"""An aquifer at constant pressure is one that takes this many times the run's duration to deplete."""


@dataclass(frozen=True)
class AquiferPart:
    """The part of an aquifer that feeds cells of one water potential. Its volumes are of water at the surface."""

    name: str
    cells: Integers
    sides: list[Side]
    """Each cell is fed through this side."""
    shares: Floats
    """They add up to one."""
    storage: float
    """In m³/Pa: what it yields for each pascal of depletion or, with an influence table, the influx constant."""
    time_constant: float
    influence: tuple[Floats, Floats] | None
    """Dimensionless time and pressure, for a Carter-Tracy aquifer."""


def aquifer_viscosity(fluid: Fluid, temperature: float) -> float:
    """Return the viscosity of an aquifer's water in Pa·s, with that of its salt."""
    salt = float(brine.viscosity_factor(temperature, fluid.salinity)) if isinstance(fluid, Brine) else 1.0
    return salt * viscosity_at(fluid, "water", temperature)


def sides_of_cells(geometry: Geometry, sides: Iterable[Side]) -> list[Side]:
    """Return sides of the map as those of the cells, where xmin is towards a lower i and ymin a lower j."""
    return [SIDES[side_by_index(geometry, SIDES.index(side))] for side in sides]


def outermost(number: Integers, side: Side) -> Integers:
    """Return the outermost active cell of each row, so that a side follows a ragged outline."""
    axis, is_far = divmod(SIDES.index(side), 2)
    rows = np.moveaxis(number, 2 - axis, 0)[:: -1 if is_far else 1]
    cells = np.take_along_axis(rows, (rows >= 0).argmax(axis=0)[None], axis=0)
    return np.sort(cells[cells >= 0])


def _exposed(geometry: Geometry, number: Integers, side: Side) -> Integers:
    """Return the outermost cells whose face on that side is not pinched out, nor thrown against other active cells."""
    cells, (axis, is_far) = outermost(number, side), divmod(SIDES.index(side), 2)
    if axis == 2:
        return cells
    k, j, i = np.argwhere(number >= 0)[cells].T
    # By (across, along, k, end across, end along, top or bottom), where "across" is the side's own axis.
    depths = geometry.depths.transpose((4, 2, 0, 5, 3, 1) if axis == 0 else (2, 4, 0, 3, 5, 1))
    is_active = (number >= 0).transpose((2, 1, 0) if axis == 0 else (1, 2, 0))
    across, along = (i, j) if axis == 0 else (j, i)
    beyond = (across + (1 if is_far else -1)).clip(0, len(depths) - 1)
    own, others = depths[across, along, k, is_far][:, None], depths[beyond, along, :, 1 - is_far]
    overlap = np.minimum(own[..., 1], others[..., 1]) - np.maximum(own[..., 0], others[..., 0])
    covers = is_active[beyond, along] & (beyond != across)[:, None]
    bare = own[:, 0, :, 1] - own[:, 0, :, 0] - (overlap.clip(min=0) * covers[..., None]).sum(axis=1)
    return np.asarray(cells[bare.max(axis=1) > 1e-6])


def aquifer_faces(spec: Spec, geometry: Geometry, number: Integers, permeability: Floats) -> dict[str, Integers]:
    """Return each aquifer's faces, as `fault_faces` numbers them. `number` is -1 in an inactive cell.

    An aquifer adjoins the water leg where its side has one. A cell has one aquifer, and an edge goes before the bottom.
    """
    faces: dict[str, Integers] = {}
    depths = geometry.centroids[number >= 0, 2]
    is_free, contact = np.ones(depths.size, dtype=bool), spec.initial.contact_depth
    for name in sorted(spec.aquifers, key=lambda name: spec.aquifers[name].side == "bottom"):
        sides = sides_of_cells(geometry, spec.aquifers[name].sides)
        own = np.concatenate([6 * _exposed(geometry, number, side) + SIDES.index(side) for side in sides])
        own = own[permeability[own // 6, own % 6 // 2] > 0]
        if contact is not None and (is_under := depths[own // 6] >= contact).any():
            own = own[is_under]
        faces[name] = own[is_free[own // 6]]
        is_free[own // 6] = False
    return {name: faces[name] for name in spec.aquifers}


def aquifer_parts(spec: Spec, arrays: Arrays) -> list[AquiferPart]:
    """Return the parts of all aquifers.

    An aquifer has one part where the water of its cells is in equilibrium. Beside a column of oil or gas that water
    follows a lighter gradient, and one body would circulate through it, so each level gets a share of its own.
    """
    parts = []
    for name, aquifer in spec.aquifers.items():
        faces = arrays.aquifers[name]
        cells, first, of_face = np.unique(faces // 6, return_index=True, return_inverse=True)
        weights = np.bincount(of_face, _face_weights(aquifer, arrays, faces))
        pressure, temperature = arrays.water_pressure[cells], arrays.temperature[cells]
        density = density_at(spec.fluid, "water", pressure, temperature).mean()
        swelling = spec.fluid.phases["water"].surface_density / density
        storage, time_constant = _constants(spec, aquifer, float(weights.sum()))
        influence = influence_table(aquifer, spec.schedule.duration) if aquifer.kind == "carter_tracy" else None
        width = _SAME_HEAD_IN_WATER if arrays.water_saturation[cells].min() > 0.999 else _SAME_HEAD
        levels = _levels(pressure - density * GRAVITY * arrays.centroids[cells, 2], width)
        for level in np.unique(levels):
            own = levels == level
            sides, shares = [SIDES[side] for side in faces[first[own]] % 6], weights[own] / weights[own].sum()
            part = float(storage / swelling * weights[own].sum() / weights.sum())
            parts.append(AquiferPart(name, cells[own], sides, shares, part, time_constant, influence))
    return parts


def _face_weights(aquifer: Aquifer, arrays: Arrays, faces: Integers) -> Floats:
    """Return each face's permeability times net area or, at constant pressure, its half-cell transmissibility."""
    cells, axes = faces // 6, faces % 6 // 2
    width = arrays.extents[cells, axes]
    area = arrays.volumes[cells] / width * np.where(axes < 2, arrays.net_to_gross[cells], 1.0)
    capacity = arrays.permeability[cells, axes] * area
    return np.asarray(2 * capacity / width if aquifer.kind == "constant_pressure" else capacity)


def _constants(spec: Spec, aquifer: Aquifer, transmissibility: float) -> tuple[float, float]:
    """Return the whole aquifer's storage, in reservoir m³/Pa, and its time constant in seconds."""
    if aquifer.influx_constant and aquifer.time_constant:
        return aquifer.influx_constant, aquifer.time_constant
    index = aquifer.productivity_index or transmissibility / aquifer_viscosity(spec.fluid, spec.initial.temperature)
    storage = aquifer.capacity or index * _WITHOUT_END * spec.schedule.duration
    return storage, storage / index


def _levels(potential: Floats, width: float) -> Integers:
    """Return the number of each cell's level, with wider levels only where there would be too many."""
    ordered, most = np.sort(potential), MOST_PARTS
    while True:
        starts = [0]
        while len(starts) <= most and (end := np.searchsorted(ordered, ordered[starts[-1]] + width)) < ordered.size:
            starts.append(int(end))
        if len(starts) <= most:
            return np.searchsorted(ordered[starts], potential, side="right").astype(np.int64)
        width *= 1.2
