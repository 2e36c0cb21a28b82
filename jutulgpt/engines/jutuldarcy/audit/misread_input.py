"""Input that the simulator reads, but not as it was meant."""

import math
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from jutulgpt.engines.jutuldarcy.audit.built_case import directions, perforated_cells
from jutulgpt.engines.jutuldarcy.audit.capture import Capture
from jutulgpt.engines.jutuldarcy.audit.controls import kind_of, own_limit, read_control
from jutulgpt.engines.jutuldarcy.audit.messages import Node, floats
from jutulgpt.engines.jutuldarcy.audit.provenance import Provenance
from jutulgpt.engines.jutuldarcy.audit.trace import Call
from jutulgpt.engines.jutuldarcy.audit.well_readings import well_builder
from jutulgpt.ledger.findings import Finding, error, note, warning

_CELL_WIDTH = re.compile(r"(d|Δ|delta_?|h)[xyz]|cell_?(size|width|length|dims)\w*|spacing")
_MOST_PORE_VOLUMES = 300


def _dims(value: Any) -> list[int] | None:
    mesh = value.get("mesh", value) if isinstance(value, Node) else None
    return mesh.get("dims") if mesh else None


def _positions(call: Call) -> list[list[Any]]:
    """Return each (i, j, k) that a call is given. Some forms take a permeability between the mesh and the cells."""
    if call.name == "setup_vertical_well":
        ends = [call.keywords[end] for end in ("heel", "toe") if call.gives(end)]
        return [[*call.arguments[-2:], k] for k in ends or [1]]
    cells = call.arguments[-1] if call.name in ("setup_well", "cell_index") else None
    if not isinstance(cells, list):
        return []
    return [cell for cell in cells if isinstance(cell, list)] or [cells]


def outside_the_mesh(call: Call) -> Iterator[Finding]:
    """Report a cell that a call places outside the mesh. On a Cartesian mesh it lands in the next row."""
    dims = _dims(call.arguments[0]) if call.arguments else None
    if not dims:
        return
    for position in _positions(call):
        is_ijk = len(position) <= 3 and all(isinstance(index, int | float) for index in position)
        if is_ijk and not all(1 <= index <= count for index, count in zip(position, dims, strict=False)):
            what = "A cell" if call.name == "cell_index" else f"Well {call.keywords.get('name', 'Well')}"
            outcome = "" if call.result is None else ", so its index wraps round to another cell"
            yield call.place.error(
                "index_outside_grid",
                f"{what} is placed at ({', '.join(f'{index:g}' for index in position)}) by {call}, which is "
                f"outside the grid of {' × '.join(map(str, dims))} cells{outcome}.",
                "Indices run from 1 to the number of cells along each axis.",
            )
            return


def wrapped_indices(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report cells outside the mesh that are used. A script may look up others beyond the edge and drop them."""
    users = {int(cell) + 1: f"well {name}" for name in capture.wells for cell in perforated_cells(capture, name)}
    for forces in capture.forces:
        users |= {
            force["cell"]: "a source or boundary" for kind in ("bc", "sources") for force in forces.on_reservoir(kind)
        }
    for name in capture.wells:
        if call := well_builder(capture, name):
            yield from outside_the_mesh(call)
    for call in capture.trace.named("cell_index"):
        if call.result in users:
            for finding in outside_the_mesh(call):
                yield finding.model_copy(
                    update={"message": f"{finding.message} That cell is used by {users[call.result]}."}
                )


def cell_size_as_mesh_size(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report a cell's size given to `CartesianMesh`, which takes the whole length whatever its docstring says."""
    call = capture.trace.maker(capture.message["mesh"], "CartesianMesh")
    if not call or call.name != "CartesianMesh" or len(call.arguments) < 2 or not capture.grid.dims:
        return
    sizes = call.arguments[1] if isinstance(call.arguments[1], list) else [call.arguments[1]]
    counts = [count for size, count in zip(sizes, capture.grid.dims, strict=False) if isinstance(size, int | float)]
    if math.prod(counts) == 1:
        return
    written = [name for names in call.record["names"][1:2] for name in names]
    by_name = sum(bool(_CELL_WIDTH.fullmatch(name)) for name in written) >= min(2, len(sizes)) and "*" not in written
    passed = _injected_volume(capture) / capture.initial("FluidVolume").sum()
    by_volume = passed > _MOST_PORE_VOLUMES and 0.01 < passed / math.prod(counts) < 30
    if by_name or by_volume:
        sign = f" {passed:,.0f} pore volumes are to be injected." if by_volume else ""
        yield call.place.locate(
            (error if by_name and by_volume else warning)(
                "mesh_size",
                f"{call} takes {' × '.join(f'{size:g}' for size in sizes if isinstance(size, int | float))} m as the "
                f"size of the whole domain, not of each cell.{sign}",
                "If that is the size of a cell, multiply it by the number of cells.",
            )
        )


def _injected_volume(capture: Capture) -> float:
    densest = float(capture.initial("PhaseMassDensities").max())
    return sum(
        (control.value or 0.0) * (control.density or 0.0) / densest * (stretch.end - stretch.start)
        for stretch in capture.stretches
        for well in capture.wells
        if (control := read_control(capture, stretch.forces, well)).target == "rate" and "bhp" not in control.limits
    )


def scalar_residual(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report one residual for all phases, which the simulator gives to each but counts once in the total."""
    curves = capture.definition("RelativePermeabilities")
    if curves is None or "residual_total" not in curves:
        return
    residuals, total = floats(curves["residuals"]), curves["residual_total"]
    if not math.isclose(residuals.sum(), total, abs_tol=1e-12):
        call = capture.trace.maker(curves)
        finding = error(
            "scalar_residual",
            f"The residual saturation {total:g} of {call or curves.type} is one number, which the simulator gives to "
            "each phase but counts once in the total, so no curve reaches its end point.",
            f"Give one for each phase: {residuals.tolist()}.",
        )
        yield call.place.locate(finding) if call else finding


def source_type(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report a source's type where it is ignored: without components, each is multiplied by the surface density."""
    if capture.is_compositional or (capture.surface_densities == 1).all():
        return
    for source in (source for forces in capture.forces for source in forces.on_reservoir("sources")[:100]):
        call = capture.trace.maker(source, "SourceTerm")
        if call and source["type"] != "StandardVolumeSource":
            is_mass = source["type"] == "MassSource"
            yield call.at("type").locate(
                _severity_of_source(capture, call, source)(
                    "source_type",
                    f"{call} has the type {source['type']}, which this model ignores: the value is read as a volume at "
                    f"the surface and multiplied by the reference density, up to {capture.surface_densities.max():g} "
                    f"kg/m³{', not as a mass rate' if is_mass else ''}.",
                    "Give the rate in surface m³ a second, with type = JutulDarcy.StandardVolumeSource.",
                )
            )


def _severity_of_source(capture: Capture, call: Call, source: Node) -> Callable[[str, str, str], Finding]:
    """Return how grave an ignored type is. Where it is only the default, the value's size tells if it is a volume."""
    if source["type"] != "MassSource":
        return warning
    pore_volumes = abs(source["value"]) * capture.dt.sum() / capture.initial("FluidVolume").sum()
    named_as_mass = any(re.search("mass|kg", name, re.I) for names in call.record["names"][1:2] for name in names)
    if call.gives("type") or named_as_mass or pore_volumes > 30:
        return error
    return warning if pore_volumes > 3 else note


def booked_phase(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report an injector whose volume is booked to the first phase, as it is unless `phases` says otherwise."""
    for forces in capture.forces if capture.physics != "compositional" else []:
        for well in capture.wells:
            control = forces.control(well)
            if kind_of(control) != "injector" or len(control["injection_mixture"]) != len(capture.phases):
                continue
            injected = int(floats(control["injection_mixture"]).argmax())
            if any(phase == injected + 1 and share > 0 for phase, share in control["phases"]):
                continue
            matters = {own_limit(control), *forces.limits(well)} & {"wrat", "orat", "grat", "lrat"}
            effect = "its phase rate target or limit fails" if matters else "the script's own well results mislabel it"
            yield (error if matters else note)(
                "booked_phase",
                f"Injector {well} injects {capture.phases[injected]}, but the simulator books its volume to another "
                f"phase, so {effect}.",
                f"Give its control phases = (({injected + 1}, 1.0),).",
            )


def well_geometry(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Warn of a well index that takes a row of cells for a vertical well, or leaves out the net-to-gross."""
    ijk, net = capture.grid.ijk, capture.reservoir["data"].get("net_to_gross")
    for name, well in capture.wells.items():
        call, cells = well_builder(capture, name), perforated_cells(capture, name)
        if call is None or call.reads_a_case or not np.isnan(well["data"]["well_index"]).all():
            continue
        if ijk is not None and capture.dimensions == 3 and len(cells) > 2 and not call.gives("dir"):
            spans = np.ptp(ijk[cells], axis=0)
            in_a_row = spans[2] == 0 and spans[:2].min() == 0 and capture.grid.dims and capture.grid.dims[2] > 1
            if in_a_row and set(directions(well["data"]["perforation_direction"])) == {"z"}:
                axis = "xy"[int(spans.argmax())]
                message = f"Well {name} runs along {axis}, but {call} computes its well index as for a vertical well."
                yield call.place.warning("well_direction", message, f"Give it dir = :{axis}.")
        if net is not None and not np.allclose(floats(net)[cells], well["data"]["net_to_gross"]):
            message = f"{call} leaves the domain's net_to_gross out of the index of well {name}."
            yield call.place.warning("well_net_to_gross", message, "Give it net_to_gross = domain[:net_to_gross].")


def permeability_as_tensor(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report three permeabilities on a 2D mesh, which are read as xx, xy and yy, if no rock has that tensor."""
    rows = np.atleast_2d(floats(capture.reservoir["data"]["permeability"]))
    if capture.dimensions == 2 and len(rows) == 3 and (rows[1] ** 2 >= rows[0] * rows[2]).any() and rows[1].any():
        yield error(
            "permeability_tensor",
            f"On a 2D mesh, three permeabilities ({provenance.data('permeability').evidence}) are read as the tensor "
            "xx, xy, yy, and these make one that no rock has.",
            "Give two, for x and y, or use a 3D mesh.",
        )


CHECKS = (
    wrapped_indices,
    cell_size_as_mesh_size,
    scalar_residual,
    source_type,
    booked_phase,
    well_geometry,
    permeability_as_tensor,
)
