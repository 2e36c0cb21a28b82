"""The neutral description of a captured case."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from jutulgpt.engines.case import IMMOBILE, Aquifer, Case, Connections, Period, Phase, Well
from jutulgpt.engines.jutuldarcy.audit.aquifers import analytical_aquifers
from jutulgpt.engines.jutuldarcy.audit.capture import RESERVOIR, Capture, Stretch
from jutulgpt.engines.jutuldarcy.audit.controls import read_control
from jutulgpt.engines.jutuldarcy.audit.features import read_features
from jutulgpt.engines.jutuldarcy.audit.messages import floats
from jutulgpt.engines.jutuldarcy.audit.mixtures import molar_masses, tracer_phases
from jutulgpt.engines.packing import Floats

AXES: tuple[Literal["x", "y", "z"], ...] = ("x", "y", "z")


def read_case(capture: Capture) -> Case:
    initial = capture.reservoir["initial"]
    # A compositional model has one for each component, not for each phase.
    heat_capacities = initial.get("ComponentHeatCapacity") if capture.thermal and not capture.is_compositional else None
    curves = initial.get("RelativePermeabilities")
    return Case(
        physics=capture.physics,
        thermal=capture.thermal,
        features=read_features(capture),
        grid=capture.grid,
        connections=_connections(capture),
        porosity=capture.reservoir["data"]["porosity"],
        permeability=axial_permeability(floats(capture.reservoir["data"]["permeability"]), capture.dimensions),
        pore_volume=initial["FluidVolume"],
        phases=[
            Phase(
                name=name,
                surface_density=capture.surface_densities[row],
                saturation=initial["Saturations"].reshape(len(capture.phases), -1)[row],
                density=initial["PhaseMassDensities"][row],
                viscosity=initial["PhaseViscosities"][row],
                is_mobile=None if curves is None else bool(np.atleast_2d(curves)[row].max() > IMMOBILE),
                heat_capacity=None if heat_capacities is None else np.atleast_2d(heat_capacities)[row],
            )
            for row, name in enumerate(capture.phases)
        ],
        components=capture.components,
        molar_masses=molar_masses(capture),
        tracers=tracer_phases(capture),
        pressure=capture.message["pressure"],
        temperature=initial.get("Temperature"),
        wells=[_well(capture, name) for name in capture.wells],
        groups=[],
        aquifers=_aquifers(capture),
        periods=[_period(capture, stretch) for stretch in capture.stretches],
        report_times=np.cumsum(capture.dt),
        start_date=capture.message["start_date"],
    )


def diagonal_rows(rows: int, dimensions: int) -> tuple[int, int, int]:
    """Return the rows of x, y and z in a permeability, which is one number, one an axis, or a tensor's triangle."""
    return {(2, 2): (0, 1, 0), (3, 2): (0, 2, 0), (3, 3): (0, 1, 2), (6, 3): (0, 3, 5)}.get(
        (rows, dimensions), (0, 0, 0)
    )


def axial_permeability(permeability: Floats, dimensions: int) -> Floats:
    rows = np.atleast_2d(permeability)
    return rows[list(diagonal_rows(len(rows), dimensions))].T


def directions(stated: Any) -> list[Literal["x", "y", "z"]]:
    """Return each perforation's axis. One along a trajectory counts as lying along the nearest."""
    vectors = stated.T if isinstance(stated, np.ndarray) else stated
    return [AXES[AXES.index(one) if isinstance(one, str) else int(np.abs(one).argmax())] for one in vectors]


def perforated_cells(capture: Capture, name: str) -> Any:
    return floats(capture.wells[name]["well"]["perforations"]["reservoir"]).astype(int) - 1


def face_cells(capture: Capture) -> NDArray[np.intp] | None:
    """Return the two cells of each face. Non-neighbour connections and those of aquifers count as faces."""
    neighbors = capture.reservoir.get("neighbors")
    return None if neighbors is None else floats(neighbors).T.astype(np.intp) - 1


def _connections(capture: Capture) -> Connections | None:
    """Return None unless each face has one transmissibility that says all, as in a two-point scheme on one mesh."""
    pairs, values = face_cells(capture), capture.reservoir["initial"].get("Transmissibilities")
    is_multi_point = any("NFVM" in scheme for scheme in capture.reservoir["discretization"])
    if pairs is None or values is None or is_multi_point or "Fractures" in capture.parts:
        return None
    return Connections.merged(pairs, floats(values))


def _aquifers(capture: Capture) -> list[Aquifer] | None:
    """Return the numerical aquifers, which are the simulator's own kind, and those that a script adds."""
    found, pairs = capture.reservoir["data"].get("numerical_aquifers") or {}, face_cells(capture)
    if pairs is None:
        return None
    return analytical_aquifers(capture) + [
        Aquifer(
            name=name,
            kind="numerical",
            connected_cells=np.unique(pairs[floats(aquifer["added_faces"]).astype(int) - 1, 0]),
            own_cells=sorted(cell["cell"] - 1 for cell in aquifer["aquifer_cells"]),
        )
        for name, aquifer in found.items()
    ]


def _well(capture: Capture, name: str) -> Well:
    part = capture.wells[name]
    centres = part["data"]["cell_centroids"]
    return Well(
        name=name,
        cells=perforated_cells(capture, name),
        radius=part["data"]["perforation_radius"],
        direction=directions(part["data"]["perforation_direction"]),
        well_index=part["initial"]["WellIndices"],
        reference_depth=centres[2, 0] if len(centres) == 3 else None,
    )


def _period(capture: Capture, stretch: Stretch) -> Period:
    forces = stretch.forces
    boundary = [condition for condition in forces.on_reservoir("bc") if condition.get("trans_flow") != 0]
    return Period(
        start=stretch.start,
        end=stretch.end,
        controls={well: read_control(capture, forces, well) for well in capture.wells},
        boundary_pressures=[condition["pressure"] for condition in boundary] if boundary else None,
        has_sources=any(forces.on_reservoir(kind) for kind in forces.parts.get(RESERVOIR) or {} if kind != "bc"),
    )
