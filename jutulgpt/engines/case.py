"""The case that an engine really built, in neutral terms. Units are SI, indices start at zero, and z is depth."""

from typing import Literal

from jutulgpt.engines.packing import Floats, Indices, Packed
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding

PhaseName = Literal["water", "oil", "gas"]
Target = Literal[
    "bhp",
    "thp",
    "rate",
    "oil_rate",
    "water_rate",
    "gas_rate",
    "liquid_rate",
    "reservoir_rate",
    "mass_rate",
    "group",
    "other",
]
"""`rate` is the total at the surface, `thp` the tubing-head pressure, and `group` a share of a group's target."""


class Grid(Packed):
    """The n active cells."""

    dims: tuple[int, int, int] | None
    """None for a mesh without an i, j, k structure."""
    ijk: Indices | None
    """(n, 3)"""
    centroids: Floats
    """(n, 3)"""
    extents: Floats
    """(n, 3): each cell's width along x, y and z."""
    volumes: Floats
    nodes: Floats | None = None
    """(m, 3)"""
    hexahedra: Indices | None = None
    """(n, 8) nodes in VTK's order; None where the cells have other shapes."""


class Phase(Packed):
    name: PhaseName
    surface_density: float
    saturation: Floats
    """Of each cell at the start, as are the density and viscosity."""
    density: Floats | None = None
    viscosity: Floats | None = None
    heat_capacity: Floats | None = None
    """J/kg/K of each cell at the start, in thermal models."""


class Well(Packed):
    name: str
    cells: Indices
    radius: Floats
    """Of each perforation, as are the direction and the well index."""
    direction: list[Literal["x", "y", "z"]]
    well_index: Floats | None = None
    reference_depth: float | None = None


class Control(Packed):
    kind: Literal["injector", "producer", "shut"]
    target: Target | None = None
    value: float | None = None
    """Positive for producers too. Rates are means over time, so they include any efficiency factor."""
    limits: dict[Target, float] = {}
    """The limits that the program states."""
    inherited_limits: dict[Target, float] = {}
    """The limits that the simulator added."""
    mix: dict[str, float] = {}
    """An injector's mass fraction of each component."""
    density: float | None = None
    """The surface density that turns an injector's volume into mass."""
    temperature: float | None = None
    observed: dict[Target, float] = {}
    """The rates that were recorded in the field, for a well that follows a history."""
    provisional: bool = False
    """Whether the run itself may replace this control, as a deck's actions do. A shut well may then open."""
    keyword: str | None = None
    """The keyword that states it, where the user wrote a deck."""


class Period(Packed):
    """A stretch of time with the same controls."""

    start: float
    end: float
    controls: dict[str, Control]
    """Every well has one."""
    boundary_pressures: Floats | None = None
    """One for each open boundary connection."""
    has_sources: bool = False
    """Whether anything but wells and boundaries adds or removes fluid: source terms or aquifers."""


class Case(Packed):
    physics: Literal["single_phase", "immiscible", "black_oil", "compositional", "co2_brine", "other"]
    thermal: bool = False
    grid: Grid
    porosity: Floats
    permeability: Floats
    """(n, 3)"""
    pore_volume: Floats
    phases: list[Phase]
    components: list[str]
    """The phases' own names for immiscible and black-oil fluids."""
    pressure: Floats
    temperature: Floats | None = None
    wells: list[Well]
    periods: list[Period]
    report_times: Floats
    """Seconds from the start to the end of each report step."""
    start_date: str | None = None
    """ISO 8601, where the program has a calendar."""
    regions: dict[str, Indices] = {}
    """The cells of each named region."""
    ledger: list[Entry] = []
    """Read from the simulator. What the program supplied has the source `user`, with its file and line."""
    changeable: list[str] = []
    """The ledger keys that `Job.changes` can change in this case."""
    findings: list[Finding] = []
    """What only the engine can see: input that it ignored or misread, and what the audit could not read."""

    @property
    def duration(self) -> float:
        return float(self.report_times[-1]) if self.report_times.size else 0.0
