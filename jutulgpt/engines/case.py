"""The case that an engine really built, in neutral terms. Units are SI, indices start at zero, and z is depth."""

from collections.abc import Collection
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from jutulgpt.engines.packing import Floats, Indices, Packed, Singles
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding

PhaseName = Literal["water", "oil", "gas"]
Physics = Literal["single_phase", "immiscible", "black_oil", "compositional", "co2_brine", "other"]
AquiferKind = Literal["fetkovich", "carter_tracy", "constant_flux", "numerical"]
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
GroupTarget = Target | Literal["voidage_replacement", "reinjection", "sales_rate"]
"""The first two are fractions of what is produced, in the reservoir and at the surface. Sales are of gas."""
SURFACE_RATES: tuple[Target, ...] = ("rate", "oil_rate", "water_rate", "gas_rate", "liquid_rate")
DEEP = 300.0
"""The depth in metres below which pressure must suit depth. Textbook models lie shallower, at any pressure."""
IMMOBILE = 1e-9
"""A relative permeability up to this is zero but for rounding."""


class Grid(Packed):
    """The active cells. Each array has a row for a cell or a node, and a column for each axis."""

    dims: tuple[int, int, int] | None
    """This and `ijk` are None for a mesh without an i, j, k structure."""
    ijk: Indices | None
    centroids: Floats
    extents: Floats
    """These are each cell's widths along x, y and z."""
    volumes: Floats
    nodes: Floats | None = None
    hexahedra: Indices | None = None
    """Each cell has eight nodes, in VTK's order. It is None where the cells have other shapes."""


class Connections(Packed):
    """Every pair of cells between which fluid can flow at the start, across faults and between non-neighbours too."""

    cells: Indices
    """Each row is one pair, with the lower number first. The rows are sorted."""
    transmissibility: Singles
    """Each pair has one, in m³, with all multipliers applied. The flow is this times mobility times potential drop."""

    @classmethod
    def merged(cls, pairs: NDArray[np.integer], transmissibility: Floats) -> Self:
        """Return connections in the one form that engines can be compared in: summed by pair, and without zeros."""
        first, second = pairs.T.astype(np.int64)
        keys = np.minimum(first, second) << 32 | np.maximum(first, second)
        order = np.argsort(keys, kind="stable")
        order = order[transmissibility[order] != 0]
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        cells = np.column_stack(np.divmod(keys[order[starts]], 1 << 32))
        return cls(cells=cells, transmissibility=np.add.reduceat(transmissibility[order], starts))


class Features(Packed):
    """The physics that a case has, besides its kind of fluid and its heat. None means that the engine cannot tell."""

    gravity: bool | None = None
    capillary_pressure: bool | None = None
    hysteresis: bool | None = None
    rock_compressibility: bool | None = None
    dissolution: bool | None = None
    """A component can pass from one phase into another."""
    diffusion: bool | None = None
    tracers: bool | None = None
    polymer: bool | None = None
    fractures: bool | None = None
    """The model has fractures of their own, apart from the cells."""
    multisegment_wells: bool | None = None


class Aquifer(Packed):
    """A body of water outside the reservoir that the engine models as such."""

    name: str
    kind: AquiferKind
    connected_cells: Indices
    """These are the reservoir's cells that it feeds."""
    own_cells: Indices
    """A numerical aquifer is made of these cells of the grid. Other kinds have none."""
    storage: float | None = None
    """It yields these surface m³ for each pascal of depletion. For Carter-Tracy this is the influx constant."""
    time_constant: float | None = None


class Phase(Packed):
    """A fluid phase. Each array holds the value in every cell at the start."""

    name: PhaseName
    surface_density: float
    saturation: Floats
    density: Floats | None = None
    viscosity: Floats | None = None
    is_mobile: bool | None = None
    """Its relative permeability is above zero in some cell."""
    heat_capacity: Floats | None = None
    """It is in J/kg/K, and only thermal models have it."""


class Well(Packed):
    """A well, with a cell, a radius, a direction and a well index for each perforation."""

    name: str
    cells: Indices
    radius: Floats
    direction: list[Literal["x", "y", "z"]]
    well_index: Floats | None = None
    reference_depth: float | None = None


class Control(Packed):
    """What a well is asked to do."""

    kind: Literal["injector", "producer", "shut"]
    target: Target | None = None
    value: float | None = None
    """It is positive for producers too. Rates are means over time, so they include any efficiency factor."""
    limits: dict[Target, float] = {}
    """The program states these limits."""
    inherited_limits: dict[Target, float] = {}
    """The simulator added these limits."""
    mix: dict[str, float] = {}
    """An injector delivers this mass fraction of each component."""
    density: float | None = None
    """This surface density turns an injector's volume into mass."""
    temperature: float | None = None
    observed: dict[Target, float] = {}
    """A well that follows a history has the rates that were recorded in the field."""
    uptime: float = 1.0
    """The well flows for this share of the time, which its rates include."""
    provisional: bool = False
    """The run itself may replace this control, as a deck's actions do. A shut well may then open."""
    keyword: str | None = None
    """This keyword states it, where the user wrote a deck."""
    later_keywords: dict[Target, str] = {}
    """These keywords have since replaced its target's value or a limit."""


def control_names(held: Target, given: Collection[Target]) -> dict[Target, str]:
    """Return the last part of the ledger key of a well's target, and of each other quantity that is given."""
    rates = [target for target in given if target != "bhp"]
    names = {target: f"{target}_limit" for target in given}
    names[held] = held if held in ("bhp", "reservoir_rate") else "rate"
    if held == "bhp" and len(rates) == 1 and rates != ["reservoir_rate"]:
        names[rates[0]] = "rate_limit"
    return names


class GroupControl(Packed):
    """What a group's wells are asked to produce together, or to inject of one phase."""

    start: float | None
    """It holds from this time until the next of its kind. It is None where the run itself decides when."""
    kind: Literal["injector", "producer"]
    phase: PhaseName | None = None
    target: GroupTarget | None
    """It is None for a group that has only limits."""
    value: float | None
    """This, or a limit, is None where the run itself works it out."""
    limits: dict[GroupTarget, float | None] = {}


class Group(Packed):
    """A group of wells and of other groups, as it stands at the end of the schedule."""

    name: str
    parent: str | None
    """Only the whole field has none."""
    wells: list[str] = []
    """These wells are directly under it."""
    controls: list[GroupControl] = []


class Period(Packed):
    """A stretch of time with the same controls."""

    start: float
    end: float
    controls: dict[str, Control]
    """Every well has one."""
    boundary_pressures: Floats | None = None
    """Each open boundary connection has one."""
    well_indices: dict[str, Floats] = {}
    """A well whose perforations are made or changed as the period starts has an index for each of `Well.cells`.

    It is zero where the perforation is shut or not yet made. An engine that cannot tell gives none at all.
    """
    has_sources: bool = False
    """Something other than wells and boundaries, such as a source term or an aquifer, adds or removes fluid."""

    @property
    def has_open_boundary(self) -> bool:
        return self.boundary_pressures is not None and self.boundary_pressures.size > 0


class Case(Packed):
    """A model as it stands before the solve. What an engine or an older stored run cannot give is None."""

    physics: Physics
    thermal: bool = False
    features: Features = Features()
    grid: Grid
    connections: Connections | None = None
    porosity: Floats
    permeability: Floats
    """Each cell has one along x, y and z."""
    pore_volume: Floats
    phases: list[Phase]
    components: list[str]
    """In immiscible and black-oil fluids these are the phases' own names."""
    molar_masses: dict[str, float] = {}
    """A compositional model has one in kg/mol for each component of its oil and gas, and none for water apart."""
    tracers: dict[str, PhaseName] = {}
    """Each tracer is carried by this phase."""
    pressure: Floats
    temperature: Floats | None = None
    wells: list[Well]
    groups: list[Group] | None = None
    aquifers: list[Aquifer] | None = None
    periods: list[Period]
    report_times: Floats
    """These are the seconds from the start to the end of each report step."""
    start_date: str | None = None
    """It is in ISO 8601, where the program has a calendar."""
    regions: dict[str, Indices] = {}
    """Each named region has these cells."""
    faults: dict[str, Indices] = {}
    """Each of a spec's faults has these faces: six times the cell, plus 0 to 5 for x-, x, y-, y, z- and z."""
    ledger: list[Entry] = []
    """It is read from the simulator. What the program supplied has the source `user`, with its file and line."""
    changeable: list[str] = []
    """`Job.changes` can change these ledger keys in this case."""
    findings: list[Finding] = []
    """Only the engine can see these: input that it ignored or misread, and what the audit could not read."""

    @property
    def duration(self) -> float:
        return float(self.report_times[-1]) if self.report_times.size else 0.0

    @property
    def has_open_boundary(self) -> bool:
        return any(period.has_open_boundary for period in self.periods)

    @property
    def has_sources(self) -> bool:
        return any(period.has_sources for period in self.periods)

    def phase(self, name: str) -> Phase | None:
        return next((phase for phase in self.phases if phase.name == name), None)

    def net_share(self, cells: NDArray[np.integer] | slice = slice(None)) -> Floats:
        """Return each cell's pore volume over what its porosity alone would give it."""
        return self.pore_volume[cells] / (self.porosity[cells] * self.grid.volumes[cells])
