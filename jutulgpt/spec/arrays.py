"""The arrays that every engine reads, and their files.

A file is `arrays/NAME.f64` or `arrays/NAME.i64`: raw little-endian numbers without a header, which Julia reads with
`collect(reinterpret(Float64, read(path)))`. Cells are the active ones, counted from zero with x fastest.
"""

import dataclasses
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jutulgpt.errors import UsageError
from jutulgpt.grids.corner_points import Floats, refined, split_cells
from jutulgpt.spec.aquifer_cells import aquifer_faces, outermost, sides_of_cells
from jutulgpt.spec.equilibrium import initial_state
from jutulgpt.spec.fault_faces import built_faces, face_multipliers, fault_faces, refined_multipliers
from jutulgpt.spec.files import ARRAYS, stored_content
from jutulgpt.spec.geology import Geology
from jutulgpt.spec.grid import SIDES, Side
from jutulgpt.spec.layers import widths
from jutulgpt.spec.model import Spec
from jutulgpt.spec.tables import curve_tables
from jutulgpt.spec.well_cells import perforated_cells

Integers = NDArray[np.int64]

_TRIPLES = ("ijk", "centroids", "extents", "permeability")
_PREFIXES = {"regions": "region_", "wells": "well_", "boundaries": "boundary_"}
_PREFIXES |= {"faults": "fault_", "aquifers": "aquifer_"}


@dataclass(frozen=True, eq=False)
class Arrays:
    dims: tuple[int, int, int]
    coord: Floats
    """Flat and in metres, in GRDECL's order, as is `zcorn`."""
    zcorn: Floats
    actnum: Integers
    """1 or 0 for each of the nx × ny × nz cells."""
    dx: Floats
    """The widths along one axis, as are `dy` and `dz`. They describe the grid only where it is a box."""
    dy: Floats
    dz: Floats
    ijk: Integers
    """(n, 3), as are the centroids, the extents and the permeability."""
    centroids: Floats
    extents: Floats
    volumes: Floats
    porosity: Floats
    permeability: Floats
    net_to_gross: Floats
    """Its file is left out where it is one in every cell."""
    region: Integers
    """0 outside every region, else one more than the region's position in the spec."""
    curve_index: Integers
    """The position in `tables.curve_tables`."""
    pressure: Floats
    """That of the oil or gas, but the brine's in a CO2 model."""
    water_pressure: Floats
    nonwetting_pressure: Floats
    water_saturation: Floats
    temperature: Floats
    regions: dict[str, Integers]
    wells: dict[str, Integers]
    """From heel to toe."""
    boundaries: dict[Side, Integers]
    """The cells that have a face on each open side, which is named as the cells are counted: ymax is a higher j."""
    inputs: dict[str, Path] = dataclasses.field(default_factory=dict)
    """The user's data files, by the names of their copies."""
    faults: dict[str, Integers] = dataclasses.field(default_factory=dict)
    """The faces of each, as for `aquifers`: six times the cell, plus the side's position in `SIDES`."""
    aquifers: dict[str, Integers] = dataclasses.field(default_factory=dict)
    multipliers: Floats | None = None
    """(n, 6): the factor on the transmissibility through each face. An array that is None has no file."""
    pore_volume_multiplier: Floats | None = None
    gas_saturation: Floats | None = None
    """Black oil has this and the gas-oil ratio."""
    gas_oil_ratio: Floats | None = None

    @property
    def pore_volume(self) -> Floats:
        swelling = 1.0 if self.pore_volume_multiplier is None else self.pore_volume_multiplier
        return self.porosity * self.net_to_gross * self.volumes * swelling

    @property
    def open_sides(self) -> list[Side]:
        return [side for side in SIDES if side in self.boundaries]

    @property
    def is_all_net(self) -> bool:
        return bool((self.net_to_gross == 1).all())


def make_arrays(spec: Spec, geology: Geology, inputs: Mapping[str, Path]) -> Arrays:
    factors = spec.grid.refinement
    geometry = refined(geology.geometry, factors)
    active = split_cells(geology.active, factors).astype(bool)

    def cells(values: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(split_cells(values, factors)[active])

    number = np.where(active, np.cumsum(active).reshape(active.shape) - 1, -1)
    centroids, curve_index = geometry.centroids[active], cells(geology.curve_index)
    state = initial_state(spec.fluid, spec.initial, curve_tables(spec), centroids[:, 2].copy(), curve_index)
    dx, dy, dz = (np.repeat(along / n, n) for along, n in zip(widths(spec.grid), factors, strict=True))
    permeability, multipliers = cells(geology.permeability), face_multipliers(geology, spec.faults)
    swelling = cells(geology.pore_volume_multiplier)
    return Arrays(
        dims=geometry.dims,
        coord=geometry.pillars.ravel(),
        zcorn=geometry.depths.ravel(),
        actnum=active.ravel().astype(np.int64),
        dx=dx,
        dy=dy,
        dz=dz,
        ijk=np.argwhere(active)[:, ::-1].astype(np.int64),
        centroids=centroids,
        extents=geometry.extents[active],
        volumes=geometry.volumes[active],
        porosity=cells(geology.porosity),
        permeability=permeability,
        net_to_gross=cells(geology.net_to_gross),
        region=cells(geology.region),
        curve_index=curve_index,
        pressure=state.water_pressure if spec.fluid.system == "co2_brine" else state.nonwetting_pressure,
        **vars(state),
        regions={name: np.flatnonzero(cells(mask)) for name, mask in geology.regions.items()},
        wells={name: perforated_cells(number, geometry, spec.grid, well) for name, well in spec.wells.items()},
        boundaries={side: outermost(number, side) for side in sides_of_cells(geometry, spec.boundaries.open_sides)},
        inputs=dict(inputs),
        faults={
            name: built_faces(fault_faces(geology, name, fault), active, factors) for name, fault in spec.faults.items()
        },
        aquifers=aquifer_faces(spec, geometry, number, permeability),
        multipliers=None if multipliers is None else refined_multipliers(multipliers, factors)[active],
        pore_volume_multiplier=None if (swelling == 1).all() else swelling,
    )


def write_arrays(arrays: Arrays, folder: Path) -> dict[str, str]:
    """Write FOLDER/arrays/, and return each file's SHA-256 by its path from the folder."""
    (folder / ARRAYS).mkdir(parents=True, exist_ok=True)
    named = {name: values for name, values in vars(arrays).items() if not isinstance(values, dict | None)}
    named |= {prefix + name: cells for kind, prefix in _PREFIXES.items() for name, cells in vars(arrays)[kind].items()}
    if arrays.is_all_net:
        del named["net_to_gross"]
    hashes = {}

    def write(name: str, content: bytes) -> None:
        (folder / ARRAYS / name).write_bytes(content)
        hashes[f"{ARRAYS}/{name}"] = hashlib.sha256(content).hexdigest()

    for name, values in named.items():
        kind = np.asarray(values).dtype.kind
        write(f"{name}.{kind}64", np.asarray(values, dtype=f"<{kind}8").tobytes())
    for name, path in arrays.inputs.items():
        write(name, stored_content(path))
    return hashes


def load_arrays(folder: Path) -> Arrays:
    files = sorted((folder / ARRAYS).glob("*.[fi]64"))
    found: dict[str, Any] = {path.stem: np.fromfile(path, dtype=f"<{path.suffix[1]}8") for path in files}
    for kind, prefix in _PREFIXES.items():
        found[kind] = {name.removeprefix(prefix): found.pop(name) for name in list(found) if name.startswith(prefix)}
    found["inputs"] = {path.name: path for path in sorted((folder / ARRAYS).glob("input-*"))}
    found.setdefault("net_to_gross", np.ones_like(found.get("porosity")))
    if "multipliers" in found:
        found["multipliers"] = found["multipliers"].reshape(-1, 6)
    names = [field.name for field in dataclasses.fields(Arrays) if field.default is not None or field.name in found]
    if missing := [name for name in names if name not in found]:
        raise UsageError(f"{folder / ARRAYS} lacks the array {missing[0]}. Run the folder's spec.yaml again.")
    found |= {name: found[name].reshape(-1, 3) for name in _TRIPLES} | {"dims": tuple(found["dims"].tolist())}
    return Arrays(**{name: found[name] for name in names})
