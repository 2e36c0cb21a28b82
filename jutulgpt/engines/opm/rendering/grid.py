"""Geometry, rock, regions and open sides."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.opm.rendering.text import Record, array, cell_array, keyword, listing
from jutulgpt.grids.corner_points import Geometry
from jutulgpt.grids.hexahedra import face_shapes
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.fluids import density_at
from jutulgpt.spec.grid import SIDES, Side
from jutulgpt.spec.model import Spec
from jutulgpt.spec.tables import curve_tables
from jutulgpt.units.constants import BAR, GRAVITY, MILLIDARCY

DIRECTIONS: dict[Side, str] = {"xmin": "X-", "xmax": "X", "ymin": "Y-", "ymax": "Y", "top": "Z-", "bottom": "Z"}


def geometry(spec: Spec, arrays: Arrays) -> Iterator[str]:
    nx, ny, _ = spec.grid.cells
    if spec.grid.is_box:
        yield array("DXV", "Width of each column along x, m", arrays.dx)
        yield array("DYV", "Width of each row along y, m", arrays.dy)
        yield array("DZ", "Thickness of each cell, m", np.repeat(arrays.dz, nx * ny))
        yield array("TOPS", "Depth of the top, m", np.full(nx * ny, spec.grid.top_depth))
    else:
        yield array("COORD", "Pillars of the corner-point grid, m", arrays.coord)
        yield array("ZCORN", "Depth of each cell's corners, m", arrays.zcorn)
    if not arrays.actnum.all():
        yield array("ACTNUM", "Active cells", arrays.actnum)
        yield keyword("PINCH", "Cells connect across an inactive layer that is thinner than this, m", [0.001])
    yield keyword("MINPV", "No cell is dropped for being small, m3", [1e-30])


def rock(arrays: Arrays) -> Iterator[str]:
    yield cell_array("PORO", "Porosity", arrays.porosity, arrays.actnum)
    for axis, values in zip("XYZ", arrays.permeability.T / MILLIDARCY, strict=True):
        yield cell_array(f"PERM{axis}", f"Permeability along {axis.lower()}, mD", values, arrays.actnum)
    if not arrays.is_all_net:
        yield cell_array("NTG", "Net-to-gross", arrays.net_to_gross, arrays.actnum)
    if arrays.pore_volume_multiplier is not None:
        yield cell_array("MULTPV", "Pore-volume multiplier", arrays.pore_volume_multiplier, arrays.actnum)
    yield from _face_multipliers(arrays)


def _face_multipliers(arrays: Arrays) -> Iterator[str]:
    """Yield the multipliers of faults and barriers. They also narrow an open side, which NTG does not."""
    for position, side in enumerate(SIDES):
        factors = (
            np.ones_like(arrays.porosity) if arrays.multipliers is None else arrays.multipliers[:, position].copy()
        )
        if (cells := arrays.boundaries.get(side)) is not None:
            factors[cells] = 1.0 if side in ("top", "bottom") else arrays.net_to_gross[cells]
        if (factors != 1).any():
            names = "".join(f", fault {name}" for name, faces in arrays.faults.items() if position in faces % 6)
            about = f"Transmissibility multiplier towards {side}{names}"
            yield cell_array(f"MULT{DIRECTIONS[side]}", about, factors, arrays.actnum)


def regions(spec: Spec, arrays: Arrays) -> Iterator[str]:
    curves = curve_tables(spec)
    if len(curves) > 1:
        yield cell_array("SATNUM", "The saturation table of each cell", arrays.curve_index + 1, arrays.actnum)
    if any(table.has_hysteresis for table in curves):
        numbers = arrays.curve_index + 1 + len(curves)
        yield cell_array("IMBNUM", "The imbibition table of each cell", numbers, arrays.actnum)
    if spec.regions:
        names = "".join(f"\n-- region {number} is {name}" for number, name in enumerate(spec.regions, start=2))
        yield cell_array("FIPNUM", f"Named regions; 1 is the rest{names}", arrays.region + 1, arrays.actnum)


def open_sides(spec: Spec, arrays: Arrays) -> tuple[str, str]:
    """Return BCCON, which names the faces, and BCPROP, which says what lies outside them."""
    faces: list[Record] = []
    numbers: dict[float | None, int] = {}
    for side in arrays.open_sides:
        cells = arrays.boundaries[side]
        outside = _outside_pressure(spec, arrays, side)
        ijk = (arrays.ijk[cells] + 1).tolist()
        if arrays.actnum.all() and np.allclose(outside, arrays.nonwetting_pressure[cells], rtol=1e-12, atol=0):
            box = [index for span in zip(np.min(ijk, axis=0), np.max(ijk, axis=0), strict=True) for index in span]
            faces.append([numbers.setdefault(None, len(numbers) + 1), *box, DIRECTIONS[side]])
            continue
        for (i, j, k), pressure in zip(ijk, np.round(outside / BAR, 9).tolist(), strict=True):
            faces.append([numbers.setdefault(pressure, len(numbers) + 1), i, i, j, j, k, k, DIRECTIONS[side]])
    phase = spec.fluid.wetting.upper()
    conditions = [[number, "DIRICHLET", phase, None, pressure] for pressure, number in numbers.items()]
    return (
        listing("BCCON", "Open faces: condition, i1 i2 j1 j2 k1 k2, side", faces),
        listing("BCPROP", "What lies outside, and its pressure in bar (1* is the cell's initial one)", conditions),
    )


def _outside_pressure(spec: Spec, arrays: Arrays, side: Side) -> np.ndarray:
    """Return the pressure of oil or gas, in Pa, on each face of a side at which nothing flows at the start."""
    cells = arrays.boundaries[side]
    pressure = arrays.nonwetting_pressure[cells]
    if spec.fluid.nonwetting == "gas":
        entry = np.array([table.capillary_pressure[-1] for table in curve_tables(spec)])
        pressure = arrays.water_pressure[cells] + entry[arrays.curve_index[cells]]
    corners = Geometry.from_keywords(arrays.dims, arrays.coord, arrays.zcorn).corners(arrays.ijk[cells])
    direction = DIRECTIONS[side].translate(str.maketrans("XYZ", "IJK"))
    drop = face_shapes(corners, [direction] * len(cells)).reach[:, 2]
    density = density_at(spec.fluid, spec.fluid.wetting, pressure, arrays.temperature[cells])
    return np.asarray(pressure + density * GRAVITY * np.round(drop, 9))
