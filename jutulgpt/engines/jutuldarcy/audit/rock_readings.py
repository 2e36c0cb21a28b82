"""The grid, the rock, and what the simulator computes from them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from jutulgpt.engines.jutuldarcy.audit.built_case import diagonal_rows, directions, perforated_cells
from jutulgpt.engines.jutuldarcy.audit.capture import RESERVOIR, Capture
from jutulgpt.engines.jutuldarcy.audit.messages import Node, Path, condensed, described, floats
from jutulgpt.engines.jutuldarcy.audit.provenance import Provenance
from jutulgpt.engines.jutuldarcy.audit.readings import (
    EditError,
    JuliaEdit,
    Reading,
    new_values,
    number,
    setter,
    unit_of,
)
from jutulgpt.engines.jutuldarcy.audit.trace import derived, inherited, stated_in
from jutulgpt.engines.packing import Floats
from jutulgpt.grids.cells import bounds, greatest_thickness
from jutulgpt.ledger.edits import Edit
from jutulgpt.ledger.entries import Role, array_summary

THERMAL_DATA = {
    "rock_density": ("rock.thermal.density", "kg/m^3"),
    "rock_heat_capacity": ("rock.thermal.heat_capacity", "J/kg/K"),
    "rock_thermal_conductivity": ("rock.thermal.conductivity", "W/m/K"),
    "fluid_thermal_conductivity": ("fluid.thermal.conductivity", "W/m/K"),
    "component_heat_capacity": ("fluid.thermal.heat_capacity", "J/kg/K"),
}
GEOMETRY = ("cell_centroids", "volumes", "areas")
READ_BY_THE_SIMULATOR = frozenset(
    """
    permeability porosity net_to_gross temperature diffusion diffusivity diffusivities pore_volume fluid_volume
    pore_volume_multiplier pore_volume_override transmissibilities transmissibility_multiplier
    transmissibility_override gdz nnc numerical_aquifers capillary_pressure_scaling satnum pvtnum eqlnum rocknum
    imbnum fipnum min_coordinate max_coordinate rock_thermal_conductivities fluid_thermal_conductivities
    """.split()  # noqa: SIM905
).union(THERMAL_DATA, GEOMETRY)
"""A domain stores any name that it is given, so which of them are read cannot be seen in the object."""

_BUILDS_A_MESH = ("CartesianMesh", "UnstructuredMesh", "mesh_from_grid_section")


def data_path(key: str, part: str = RESERVOIR) -> Path:
    return ("parts", part, "data_domain", "data", key, 1)


def grid_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    grid, mesh, data = capture.grid, capture.message["mesh"], capture.reservoir["data"]
    call = capture.case_reader or capture.trace.maker(mesh, *_BUILDS_A_MESH) or provenance.domain_builder
    box = call if call and call.name == "CartesianMesh" else None
    stated = stated_in(call)
    low, high = bounds(grid)
    yield Reading("grid.cells", list(grid.dims or (len(grid.volumes), 1, 1)), "1", stated)
    size = np.append((high - low)[:2], greatest_thickness(grid))
    yield Reading("grid.size", size.round(9).tolist(), "m", box.credit(position=1) if box else stated)
    if capture.dimensions == 3:
        yield Reading("grid.top_depth", round(float(low[2]), 9), "m", box.credit("origin") if box else stated)
    else:
        evidence = f"{mesh.type}: a mesh of {capture.dimensions} dimensions is 1 m wide along the others"
        yield Reading("grid.thickness", float(grid.extents[0, 2]), "m", inherited(evidence))
    yield Reading("grid.mesh", mesh.type, "", stated, "numerical")
    geometry = np.concatenate([floats(data[key]).ravel() for key in GEOMETRY if key in data])
    yield Reading("grid.geometry", array_summary(geometry), "", derived("cell centres, volumes and face areas"))
    yield _gravity(capture, provenance)


def _gravity(capture: Capture, provenance: Provenance) -> Reading:
    if capture.dimensions < 3:
        return Reading("gravity", 0.0, "m/s^2", inherited("TwoPointGravityDifference: none on a 1D or 2D mesh"))
    credit = provenance.parameter("TwoPointGravityDifference")
    if credit.source == "user":
        return Reading("gravity", "as parameters.two_point_gravity_difference", "", credit)
    return Reading("gravity", capture.message["fluid"]["gravity"], "m/s^2", inherited("Jutul.gravity_constant"))


class _Layers:
    """The grid's layers, by which a rock property is one number, one for each layer, or an array."""

    def __init__(self, capture: Capture) -> None:
        ijk = capture.grid.ijk
        layers = np.zeros(len(capture.grid.volumes)) if ijk is None else ijk[:, 2]
        _, self._first, self._of_cells = np.unique(layers, return_index=True, return_inverse=True)

    def value(self, cells: Floats) -> Any:
        layers = cells[self._first]
        if not np.allclose(layers[self._of_cells], cells, rtol=1e-12, atol=0):
            return array_summary(cells)
        return float(layers[0]) if np.allclose(layers, layers[0], rtol=1e-12, atol=0) else layers.tolist()

    def changed(self, cells: Floats, edit: Edit) -> Floats:
        if isinstance(edit.amount, list):
            if len(edit.amount) != len(self._first):
                raise EditError(f"it takes one number, or one for each of {len(self._first)} layers")
            return new_values(edit, cells[self._first])[self._of_cells]
        return new_values(edit, cells)


def rock_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    data, layers = capture.reservoir["data"], _Layers(capture)
    porosity = floats(data["porosity"])
    yield Reading(
        "rock.porosity",
        layers.value(porosity),
        "1",
        provenance.data("porosity"),
        editor=lambda edit: [JuliaEdit(data_path("porosity"), layers.changed(porosity, edit))],
    )
    yield from _permeability(capture, provenance, layers)
    if "net_to_gross" not in data:
        yield Reading("rock.net_to_gross", 1.0, "1", inherited("pore_volume: the domain has no net_to_gross"))
    for key, values in data.items():
        if key in THERMAL_DATA:
            name, unit = THERMAL_DATA[key]
            replaced = key == "component_heat_capacity" and capture.group("ComponentHeatCapacity") != "parameters"
            role: Role = "physics" if capture.thermal and not replaced else "unused"
            yield number(name, values, unit, provenance.data(key), role, data_path(key) if role == "physics" else None)
        elif key not in ("porosity", "permeability", *GEOMETRY):
            is_read = key in READ_BY_THE_SIMULATOR or key.startswith("scaler_")
            role = "physics" if is_read and (key != "temperature" or capture.group("Temperature")) else "unused"
            name, value = "rock.net_to_gross" if key == "net_to_gross" else f"rock.data.{key}", described(values)
            # On a CartesianMesh the transmissibilities would not follow the net-to-gross.
            follows = key == "net_to_gross" and capture.message["mesh"].type != "CartesianMesh"
            editor = setter(data_path(key), values) if follows or key == "diffusion" else None
            yield Reading(name, value, unit_of(value), provenance.data(key), role, editor)


def _stated_outright(capture: Capture, is_vertical_only: bool) -> str | None:
    """Name what the case gives as numbers, and the simulator would otherwise work out from the permeability."""

    def has_numbers(data: Node, *keys: str) -> bool:
        return any(np.isfinite(floats(data[key])).any() for key in keys if key in data)

    if has_numbers(capture.reservoir["data"], "transmissibilities", "transmissibility_override"):
        return "transmissibilities"
    for name, well in capture.wells.items():
        is_spared = is_vertical_only and set(directions(well["data"]["perforation_direction"])) == {"z"}
        if has_numbers(well["data"], "well_index", "Kh") and not is_spared:
            return f"the index or Kh of well {name}"
    return None


def _permeability(capture: Capture, provenance: Provenance, layers: _Layers) -> Iterator[Reading]:
    rows = np.atleast_2d(floats(capture.reservoir["data"]["permeability"]))
    x, y, z = diagonal_rows(len(rows), capture.dimensions)
    credit = provenance.data("permeability")

    def scale(factors: Floats) -> list[JuliaEdit]:
        """Scale the permeability in the reservoir and in each well, which keeps its own copy for its cells."""
        if stated := _stated_outright(capture, is_vertical_only=len(factors) > 1):
            raise EditError(f"the case states {stated} outright, which would not follow")
        cells = {RESERVOIR: slice(None)} | {well: perforated_cells(capture, well) for well in capture.wells}
        return [
            JuliaEdit(data_path("permeability", part), [len(factors), *factors[:, own].flatten(order="F")], "scale")
            for part, own in cells.items()
        ]

    def ratio(new: Floats, old: Floats) -> Floats:
        return np.divide(new, old, out=np.ones_like(new), where=old != 0)

    def horizontal(edit: Edit) -> list[JuliaEdit]:
        return scale(ratio(layers.changed(rows[x], edit), rows[x])[None])

    yield Reading("rock.permeability", layers.value(rows[x]), "m^2", credit, editor=horizontal)
    if not np.array_equal(rows[x], rows[y]):
        yield Reading("rock.ky_kx", layers.value(ratio(rows[y], rows[x])), "1", credit)
    if len(rows) > capture.dimensions:
        yield Reading("rock.permeability_tensor", condensed(rows), "m^2", credit)
    if capture.dimensions == 3:
        kv_kh = ratio(rows[z], rows[x])

        def vertical(edit: Edit) -> list[JuliaEdit]:
            factors = np.ones((max(len(rows), 3), rows.shape[1]))
            factors[-1] = ratio(layers.changed(kv_kh, edit), kv_kh)
            return scale(factors)

        isotropic = inherited(
            f"one permeability holds along every axis, in {provenance.domain_builder or 'the domain'}"
        )
        one_layer = np.ptp(capture.grid.centroids[:, 2]) == 0
        role: Role = "unused" if one_layer and not any(f.on_reservoir("bc") for f in capture.forces) else "physics"
        yield Reading("rock.kv_kh", layers.value(kv_kh), "1", credit if len(rows) > 1 else isotropic, role, vertical)
