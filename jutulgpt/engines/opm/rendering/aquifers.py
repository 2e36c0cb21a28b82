"""Analytical aquifers. Flow takes their volumes as those of water at the surface."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from jutulgpt.engines.opm.rendering.grid import DIRECTIONS
from jutulgpt.engines.opm.rendering.text import Record, keyword, listing, tables
from jutulgpt.spec.aquifer_cells import AquiferPart, aquifer_parts, aquifer_viscosity
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.model import Spec
from jutulgpt.units.constants import BAR, DAY, MILLIDARCY

# Only an aquifer's two constants count, so these stand in for what a spec does not state.
_COMPRESSIBILITY, _POROSITY, _RADIUS = 1e-9, 0.2, 1000.0


@dataclass
class AquiferKeywords:
    """The keywords of a spec's aquifers, by the section that they belong in."""

    runspec: list[str] = field(default_factory=list)
    props: list[str] = field(default_factory=list)
    solution: list[str] = field(default_factory=list)


def aquifer_keywords(spec: Spec, arrays: Arrays) -> AquiferKeywords:
    """Return the keywords of the aquifers, each of whose parts is one aquifer to Flow."""
    if not (parts := dict(enumerate(aquifer_parts(spec, arrays), start=1))):
        return AquiferKeywords()
    influence = {part.name: part.influence for part in parts.values() if part.influence}
    rows, cells = (
        max((len(times) for times, _ in influence.values()), default=0),
        sum(p.cells.size for p in parts.values()),
    )
    sizes = [None, None, len(influence) + 1, max(rows, 36), len(parts), cells]
    names = "".join(f"\n-- aquifer {number} is {part.name}" for number, part in parts.items())
    connections = [record for number, part in parts.items() for record in _connections(arrays, number, part)]
    return AquiferKeywords(
        [keyword("AQUDIMS", f"Influence tables, rows of each, aquifers, their cells{names}", sizes)],
        [tables("AQUTAB", "Dimensionless time and pressure", influence.values())] if influence else [],
        [
            *_models(spec, arrays, parts, list(influence)),
            listing("AQUANCON", "Aquifer, i1 i2 j1 j2 k1 k2, side, the cell's share in parts per million", connections),
        ],
    )


def _models(spec: Spec, arrays: Arrays, parts: dict[int, AquiferPart], tabulated: list[str]) -> Iterator[str]:
    fetkovich: list[Record] = []
    carter_tracy: list[Record] = []
    for number, part in parts.items():
        compressibility = spec.aquifers[part.name].compressibility or _COMPRESSIBILITY
        depth, volume = float(part.shares @ arrays.centroids[part.cells, 2]), part.storage / compressibility
        if part.influence is None:
            index = part.storage / part.time_constant
            fetkovich.append([number, depth, None, volume, compressibility * BAR, index * DAY * BAR])
            continue
        viscosity = aquifer_viscosity(spec.fluid, spec.initial.temperature)
        permeability = viscosity * _POROSITY * compressibility * _RADIUS**2 / part.time_constant
        rock = [permeability / MILLIDARCY, _POROSITY, compressibility * BAR]
        shape = [_RADIUS, volume / (2 * math.pi * _POROSITY * _RADIUS**2), 360]
        carter_tracy.append([number, depth, None, *rock, *shape, 1, tabulated.index(part.name) + 2])
    start = "Aquifer, depth, pressure (1* is equilibrium)"
    if fetkovich:
        yield listing("AQUFETP", f"{start}, water in sm3, compressibility in 1/bar, index in sm3/day/bar", fetkovich)
    if carter_tracy:
        about = f"{start}, then a rock and a ring that have the spec's influx and time constants, and the tables"
        yield listing("AQUCT", about, carter_tracy)


def _connections(arrays: Arrays, number: int, part: AquiferPart) -> Iterator[Record]:
    for (i, j, k), side, share in zip((arrays.ijk[part.cells] + 1).tolist(), part.sides, part.shares, strict=True):
        yield [number, i, i, j, j, k, k, DIRECTIONS[side].translate(str.maketrans("XYZ", "IJK")), 1e6 * share]
