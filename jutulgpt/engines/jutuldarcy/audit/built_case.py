"""The neutral description of a captured case."""

from typing import Any, Literal

import numpy as np

from jutulgpt.engines.case import Case, Period, Phase, Well
from jutulgpt.engines.jutuldarcy.audit.capture import Capture, Stretch
from jutulgpt.engines.jutuldarcy.audit.controls import read_control
from jutulgpt.engines.jutuldarcy.audit.messages import floats
from jutulgpt.engines.packing import Floats

AXES: tuple[Literal["x", "y", "z"], ...] = ("x", "y", "z")


def read_case(capture: Capture) -> Case:
    initial = capture.reservoir["initial"]
    # A compositional model has one for each component, not for each phase.
    heat_capacities = initial.get("ComponentHeatCapacity") if capture.thermal and not capture.is_compositional else None
    return Case(
        physics=capture.physics,
        thermal=capture.thermal,
        grid=capture.grid,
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
                heat_capacity=None if heat_capacities is None else np.atleast_2d(heat_capacities)[row],
            )
            for row, name in enumerate(capture.phases)
        ],
        components=capture.components,
        pressure=capture.message["pressure"],
        temperature=initial.get("Temperature"),
        wells=[_well(capture, name) for name in capture.wells],
        periods=[_period(capture, stretch) for stretch in capture.stretches],
        report_times=np.cumsum(capture.dt),
        start_date=capture.message["start_date"],
    )


def diagonal_rows(rows: int, dimensions: int) -> tuple[int, int, int]:
    """Where x, y and z are among the rows of a permeability: one number, one an axis, or a tensor's upper triangle."""
    return {(2, 2): (0, 1, 0), (3, 2): (0, 2, 0), (3, 3): (0, 1, 2), (6, 3): (0, 3, 5)}.get(
        (rows, dimensions), (0, 0, 0)
    )


def axial_permeability(permeability: Floats, dimensions: int) -> Floats:
    rows = np.atleast_2d(permeability)
    return rows[list(diagonal_rows(len(rows), dimensions))].T


def directions(stated: Any) -> list[Literal["x", "y", "z"]]:
    """A perforation along a trajectory counts as lying along the axis that it is nearest to."""
    vectors = stated.T if isinstance(stated, np.ndarray) else stated
    return [AXES[AXES.index(one) if isinstance(one, str) else int(np.abs(one).argmax())] for one in vectors]


def perforated_cells(capture: Capture, name: str) -> Any:
    return floats(capture.wells[name]["well"]["perforations"]["reservoir"]).astype(int) - 1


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
    boundary = forces.on_reservoir("bc")
    return Period(
        start=stretch.start,
        end=stretch.end,
        controls={well: read_control(capture, forces, well) for well in capture.wells},
        boundary_pressures=[condition["pressure"] for condition in boundary] if boundary else None,
        has_sources=any(forces.on_reservoir(kind) for kind in forces.parts.get("Reservoir") or {} if kind != "bc"),
    )
