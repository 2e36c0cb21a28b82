"""The fully resolved description of one simulation, for any engine.

Units are SI and z is depth. The dotted path of a field is its ledger key. None is an absence. Cell indices start at
one, include both ends and count the grid before refinement; `arrays.Arrays` has the cells that they come to.
"""

from typing import Any, Literal

from pydantic import Field

from jutulgpt.spec.curves import Curves
from jutulgpt.spec.fields import Name, Part, about
from jutulgpt.spec.fluid_systems import AnyFluid
from jutulgpt.spec.grid import Boundaries, Grid
from jutulgpt.spec.ranges import Range, Reservoir, between, times
from jutulgpt.spec.rock import Region, Rock
from jutulgpt.spec.wells import Control, Well
from jutulgpt.units.constants import ZERO_CELSIUS

_PROJECT_LENGTHS = times(0.5, 2, "short to long projects")


def _geotherms(_key: str, _value: Any, reservoir: Reservoir) -> list[Any]:
    depth = reservoir.number("grid.top_depth") or 0.0
    return [ZERO_CELSIUS + 15 + round(gradient * (depth if depth > 300 else 2000)) for gradient in (0.02, 0.045)]


def _mobile_water(_key: str, value: Any, _: Reservoir) -> list[Any]:
    return [round(value + 0.15, 12)] if isinstance(value, int | float) and value < 0.6 else []


def _contacts(_key: str, value: Any, reservoir: Reservoir) -> list[Any]:
    height = value - reservoir.values.get("grid.top_depth", value)
    return [value - 0.2 * height, value + 0.2 * height]


class Initial(Part):
    state: Literal["uniform", "hydrostatic"] = about(
        "",
        "One pressure everywhere, or gravity equilibrium.",
        plausible=between("with and without gravity equilibrium", "uniform", "hydrostatic"),
    )
    pressure: float = about(
        "Pa",
        "Initial pressure, at the datum depth where hydrostatic.",
        "positive",
        label="pressure",
        plausible=times(0.9, 1.4, "under- to overpressured rock"),
    )
    datum_depth: float = about("m", "Depth at which the initial pressure and temperature are stated.")
    temperature: float = about(
        "K",
        "Initial temperature at the datum depth.",
        "positive",
        label="temperature",
        plausible=Range("20 to 45 K/km below the surface", _geotherms),
    )
    temperature_gradient: float = about(
        "K/m",
        "Rise of temperature with depth, for geothermal.",
        "not_negative",
        plausible=between("20 to 45 K/km", 0.02, 0.045),
    )
    water_saturation: float | None = about(
        "1",
        "Initial water saturation, above any contact.",
        "fraction",
        label="water saturation",
        plausible=Range("0.15 more: some mobile water", _mobile_water),
    )
    contact_depth: float | None = about(
        "m",
        "Depth of the oil-water or gas-water contact; water lies below.",
        absence="no fluid contact inside the model",
        plausible=Range("± 20 % of the column above it", _contacts),
    )


class Period(Part):
    duration: float = about("s", "Length of the period.", "positive", plausible=_PROJECT_LENGTHS)
    cyclic: bool = about(
        "", "Whether the period is part of the cycle that repeats.", assumed=(True, "all periods repeat together")
    )
    wells: dict[Name, Control] = about("", "The controls that are not as in the first period.", default={})


class Schedule(Part):
    """Periods and cycles are shorthands. `timeline.event_schedule` gives the events that they come to."""

    duration: float = about("s", "Simulated time.", "positive", plausible=_PROJECT_LENGTHS)
    periods: dict[Name, Period] = about(
        "", "In order; empty where the controls never change.", default={}, glossary="hidden"
    )
    cycles: int = about("1", "How often the cyclic periods run.", "positive")
    steps: int = about("1", "Report steps; period ends and snapshots can add some.", "positive", role="numerical")
    snapshots: list[float] | None = about(
        "s", "Times at which maps are wanted.", "positive", role="numerical", glossary="explained"
    )
    snapshot_pore_volumes: list[float] | None = about(
        "1", "Pore volumes injected at each snapshot.", "positive", role="numerical", glossary="explained"
    )


class Targets(Part):
    """Totals over all injectors and the whole run. They set the rate or the duration where that is not given."""

    pore_volumes_injected: float | None = about(
        "1",
        "Pore volumes to inject, measured at the fluid's initial reservoir density.",
        "positive",
        glossary="explained",
    )
    injected_mass: float | None = about("kg", "Mass to inject.", "positive")
    injected_volume: float | None = about("m^3", "Surface volume to inject.", "positive")


class Solver(Part):
    max_step: float = about("s", "Longest time step.", "positive")
    first_step: float = about("s", "First time step.", "positive")
    max_iterations: int = about(
        "1", "Newton iterations before a step is cut.", "positive", assumed=(15, "a step that needs more is better cut")
    )
    max_cuts: int = about(
        "1",
        "Cuts of one step before the solver gives up.",
        "not_negative",
        assumed=(10, "halves a failing step down to a thousandth"),
    )


class Spec(Part):
    grid: Grid
    rock: Rock
    fluid: AnyFluid = Field(discriminator="system")
    curves: Curves | None = about("", "Relative permeability and capillary pressure; none for one phase.")
    regions: dict[Name, Region] = about("", "Named parts of the model.", default={})
    initial: Initial
    boundaries: Boundaries
    wells: dict[Name, Well] = about("", "The wells by name.", default={}, glossary="hidden")
    schedule: Schedule
    targets: Targets = Field(default_factory=lambda: Targets.model_validate({}))
    solver: Solver = about("", "The limits of the time steps.", role="numerical", glossary="hidden")
