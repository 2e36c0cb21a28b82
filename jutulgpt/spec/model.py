"""The fully resolved description of one simulation, for any engine.

Units are SI and z is depth. The dotted path of a field is its ledger key. None is an absence. Cell indices start at
one, include both ends and count the grid before refinement; `arrays.Arrays` has the cells that they come to.
"""

from typing import Literal

from jutulgpt.grids.corner_points import Index
from jutulgpt.spec.fields import DataFile, Name, Part, about

PhaseName = Literal["water", "oil", "gas"]
System = Literal["single_phase", "water_oil", "water_gas", "co2_brine", "geothermal"]
Kind = Literal["injector", "producer"]
Side = Literal["xmin", "xmax", "ymin", "ymax", "top", "bottom"]
Boundary = Literal["closed", "open"]
PerLayer = float | list[float]
Span = tuple[int, int]

FRACTURE_GRADIENT = 1.6e4
"""Pa/m, which is 0.7 psi/ft: the assumed pressure at which normally pressured rock fractures, over its depth."""
SIDES: tuple[Side, ...] = ("xmin", "xmax", "ymin", "ymax", "top", "bottom")


class Grid(Part):
    file: DataFile | None = about("", "A corner-point GRDECL file; none for a box.")
    file_unit: Literal["metres", "feet", "centimetres"] | None = about("", "The grid file's unit of length.")
    cells: Index = about("1", "Cells along x, y and z.", "positive")
    size: tuple[float, float, float] = about("m", "Length, width and thickness of the model.", "positive")
    top_depth: float = about("m", "Depth of the shallowest point.")
    dx: list[float] | None = about("m", "Width of each column along x; none for even cells.", "positive")
    dy: list[float] | None = about("m", "Width of each row along y; none for even cells.", "positive")
    dz: list[float] | None = about("m", "Thickness of each cell from the top; none for even cells.", "positive")
    layer_cells: list[int] = about("1", "Cells through each geological layer, from the top.", "positive")
    structure: Literal["flat", "dip", "dome", "anticline"] = about(
        "", "Shape of the layers. A dip deepens along x; an anticline's axis runs along y."
    )
    relief: float = about("m", "Depth from the top surface's highest point to its lowest.", "not_negative")
    refinement: Index = about("1", "Parts that each cell is split into along x, y and z, geology kept.", "positive")
    base_cells: Index | None = about("1", "Cells before refinement; none without refinement.", "positive")

    @property
    def is_box(self) -> bool:
        """Flat and rectangular, though its cells may be graded."""
        return self.file is None and self.structure == "flat"

    @property
    def unrefined(self) -> Index:
        return self.base_cells or self.cells


class Heterogeneity(Part):
    """Correlated lognormal fields, drawn layer by layer and scaled so that each layer's mean is the stated one."""

    permeability: PerLayer = about("1", "Standard deviation of ln permeability, or one a layer.", "not_negative")
    porosity: PerLayer = about("1", "Standard deviation of ln porosity, or one a layer.", "not_negative")
    correlation_length: tuple[float, float, float] = about("m", "Correlation length along x, y and z.", "positive")
    correlation: float = about("1", "Correlation between ln porosity and ln permeability.", "fraction")
    seed: int = about("1", "Seed of the random fields.", "not_negative")


class Thermal(Part):
    density: float = about("kg/m^3", "Density of the rock grains.", "positive")
    heat_capacity: float = about("J/kg/K", "Specific heat capacity of the rock.", "positive")
    conductivity: float = about("W/m/K", "Thermal conductivity of the rock.", "positive")


class Rock(Part):
    porosity: PerLayer | None = about("1", "Porosity, or one a layer; none where a file gives it.", "share")
    permeability: PerLayer | None = about(
        "m^2", "Horizontal permeability, or one a layer; none where a file gives it.", "not_negative"
    )
    porosity_file: DataFile | None = about("", "Porosity of each cell: GRDECL, .npy or text, with x fastest.")
    permeability_file: DataFile | None = about("", "Permeability of each cell in mD: GRDECL, .npy or text.")
    kv_kh: PerLayer | None = about(
        "1", "Vertical over horizontal permeability, or one a layer; none where a file has PERMZ.", "not_negative"
    )
    compressibility: float = about("1/Pa", "Pore compressibility, from fluid.reference_pressure.", "not_negative")
    heterogeneity: Heterogeneity | None = about("", "Lognormal fields; none for even layers.")
    thermal: Thermal | None = about("", "Thermal properties; none for an isothermal model.")


class PvtTable(Part):
    pressure: list[float] = about("Pa", "Rising pressures of the table.", "positive")
    density: list[float] = about("kg/m^3", "Density at each pressure.", "positive")
    viscosity: list[float] = about("Pa*s", "Viscosity at each pressure.", "positive")


class Phase(Part):
    """Density is `density * exp(compressibility * (p - reference_pressure))`, unless there is a table.

    With a table, the three constants are its values at the reference pressure. For CO2-brine and geothermal models
    they are None, and the engine's own correlations hold.
    """

    surface_density: float = about("kg/m^3", "Density at the surface, where rates are measured.", "positive")
    density: float | None = about("kg/m^3", "Density in the reservoir at fluid.reference_pressure.", "positive")
    viscosity: float | None = about("Pa*s", "Viscosity in the reservoir.", "positive")
    compressibility: float | None = about("1/Pa", "Compressibility in the reservoir.", "not_negative")
    pvt: PvtTable | None = about("", "Density and viscosity against pressure; none for constant properties.")


class Fluid(Part):
    system: System = about("", "The fluids and their physics. In co2_brine the gas is CO2 and the water is brine.")
    reference_pressure: float = about("Pa", "Pressure at which densities and porosity are stated.", "positive")
    water: Phase | None = about("", "The water phase.")
    oil: Phase | None = about("", "The oil phase.")
    gas: Phase | None = about("", "The gas phase.")
    salinity: float | None = about("1", "Mass fraction of NaCl, for co2_brine and geothermal.", "saturation")
    dissolution: bool | None = about("", "Whether CO2 dissolves in the brine, for co2_brine.")

    @property
    def phases(self) -> dict[PhaseName, Phase]:
        """The one or two that are present, water first."""
        every: dict[PhaseName, Phase | None] = {"water": self.water, "oil": self.oil, "gas": self.gas}
        return {name: phase for name, phase in every.items() if phase}


class Corey(Part):
    exponent: float = about("1", "Corey exponent of the phase's relative permeability.", "positive")
    residual: float = about("1", "Saturation below which the phase does not flow.", "saturation")
    endpoint: float = about("1", "Relative permeability at the other phase's residual saturation.", "share")


class CurveTable(Part):
    saturation: list[float] = about("1", "Rising water saturations of the table.", "fraction")
    water: list[float] = about("1", "Relative permeability of water at each saturation.", "fraction")
    nonwetting: list[float] = about("1", "Relative permeability of oil or gas at each saturation.", "fraction")
    capillary_pressure: list[float] | None = about("Pa", "Oil or gas pressure less water's at each saturation.")


class Curves(Part):
    """Corey curves for the two phases, or a table. `tables.curve_tables` samples either."""

    water: Corey | None = about("", "Corey curve of water.")
    oil: Corey | None = about("", "Corey curve of oil.")
    gas: Corey | None = about("", "Corey curve of gas.")
    table: CurveTable | None = about("", "Tabulated curves; none for Corey curves.")
    entry_pressure: float | None = about("Pa", "Brooks-Corey capillary entry pressure.", "not_negative")
    pore_size_index: float | None = about("1", "Brooks-Corey lambda of the capillary pressure.", "positive")
    trapped_saturation: float | None = about(
        "1", "Most oil or gas that imbibition traps (Killough); none without hysteresis.", "saturation"
    )


class Region(Part):
    """The cells in a box of indices and, with a trace, near that line. A later region overrides an earlier one."""

    kind: Literal["zone", "caprock", "fault"] = about("", "What the region is. A caprock or a fault seals by default.")
    i: Span = about("1", "First and last cell along x.", "positive")
    j: Span = about("1", "First and last cell along y.", "positive")
    k: Span = about("1", "First and last cell from the top.", "positive")
    trace: tuple[float, float, float, float] | None = about("m", "x, y, x, y of the ends of a fault's line on the map.")
    width: float | None = about("m", "Width of the zone along the trace.", "positive")
    cuts_through: bool | None = about("", "Whether a fault overrides the regions that are written after it too.")
    porosity: float | None = about("1", "The region's own porosity.", "share")
    permeability: float | None = about("m^2", "The region's own horizontal permeability.", "not_negative")
    kv_kh: float | None = about("1", "The region's own vertical over horizontal permeability.", "not_negative")
    porosity_multiplier: float | None = about("1", "Factor on the porosity of the region's cells.", "positive")
    permeability_multiplier: float | None = about("1", "Factor on their permeability along every axis.", "positive")
    curves: Curves | None = about("", "The region's own curves and entry pressure.")


class Initial(Part):
    state: Literal["uniform", "hydrostatic"] = about("", "One pressure everywhere, or gravity equilibrium.")
    pressure: float = about("Pa", "Initial pressure, at the datum depth where hydrostatic.", "positive")
    datum_depth: float = about("m", "Depth at which the initial pressure and temperature are stated.")
    temperature: float = about("K", "Initial temperature at the datum depth.", "positive")
    temperature_gradient: float = about("K/m", "Rise of temperature with depth, for geothermal.", "not_negative")
    water_saturation: float | None = about("1", "Initial water saturation, above any contact.", "fraction")
    contact_depth: float | None = about("m", "Depth of the oil-water or gas-water contact; water lies below.")


class Boundaries(Part):
    """An open side holds each of its cells' initial pressure and temperature outside."""

    xmin: Boundary = about("", "The side at the lowest x (west, left).")
    xmax: Boundary = about("", "The side at the highest x (east, right).")
    ymin: Boundary = about("", "The side at the lowest y (south, front).")
    ymax: Boundary = about("", "The side at the highest y (north, back).")
    top: Boundary = about("", "The top.")
    bottom: Boundary = about("", "The bottom.")

    @property
    def open_sides(self) -> list[Side]:
        return [side for side in SIDES if getattr(self, side) == "open"]


class Control(Part):
    kind: Kind = about("", "Whether the well injects or produces.")
    control: Literal["rate", "bhp", "shut"] = about("", "What the well is held to.")
    phase: Literal["water", "oil", "gas", "total"] = about(
        "", "What an injector injects, or what a producer's rate counts."
    )
    rate: float | None = about("m^3/s", "Target rate at the surface, positive for producers too.", "positive")
    bhp: float | None = about("Pa", "Target bottom-hole pressure, at the centre of the heel's cell.", "positive")
    rate_limit: float | None = about("m^3/s", "Highest surface rate of a well on pressure control.", "positive")
    bhp_limit: float | None = about("Pa", "An injector's highest or a producer's lowest pressure on rate.", "positive")
    temperature: float | None = about("K", "Temperature of the injected water, for geothermal.", "positive")


class Well(Control):
    """A straight well along one axis, with its control in the first period."""

    heel: Index = about("1", "i, j, k of the first perforated cell.", "positive")
    toe: Index = about("1", "i, j, k of the last perforated cell.", "positive")
    direction: Literal["x", "y", "z"] = about("", "The axis that the well runs along; z is vertical.")
    radius: float = about("m", "Radius of the wellbore.", "positive")
    skin: float = about("1", "Skin factor.")
    fraction: float = about(
        "1",
        "Share of the well that is in the model: 0.5 on a side of a repeating pattern and 0.25 in its corner. Rates "
        "are the whole well's, and the model takes this share of them.",
        "share",
        default=1.0,
    )

    def mirrored_sides(self, grid: Grid) -> tuple[bool, bool]:
        """Return whether the well lies on a side of the model across x, and on one across y."""
        if self.fraction == 1 or self.direction != "z":
            return False, False
        on_x, on_y = (count > 1 and self.heel[axis] in (1, count) for axis, count in enumerate(grid.unrefined[:2]))
        return on_x, on_y and not (on_x and self.fraction > 0.25)


class Period(Part):
    duration: float = about("s", "Length of the period.", "positive")
    cyclic: bool = about("", "Whether the period is part of the cycle that repeats.")
    wells: dict[Name, Control] = about("", "The controls that are not as in the first period.", default={})


class Schedule(Part):
    """`timeline.timeline` gives the periods and report steps that this comes to."""

    duration: float = about("s", "Simulated time.", "positive")
    periods: dict[Name, Period] = about("", "In order; empty where the controls never change.", default={})
    cycles: int = about("1", "How often the cyclic periods run.", "positive")
    steps: int = about("1", "Report steps; period ends and snapshots can add some.", "positive")
    snapshots: list[float] | None = about("s", "Times at which maps are wanted.", "positive")
    snapshot_pore_volumes: list[float] | None = about("1", "Pore volumes injected at each snapshot.", "positive")


class Targets(Part):
    """Totals over all injectors and the whole run. They set the rate or the duration where that is not given."""

    pore_volumes_injected: float | None = about(
        "1", "Pore volumes to inject, measured at the fluid's initial reservoir density.", "positive"
    )
    injected_mass: float | None = about("kg", "Mass to inject.", "positive")
    injected_volume: float | None = about("m^3", "Surface volume to inject.", "positive")


class Solver(Part):
    max_step: float = about("s", "Longest time step.", "positive")
    first_step: float = about("s", "First time step.", "positive")
    max_iterations: int = about("1", "Newton iterations before a step is cut.", "positive")
    max_cuts: int = about("1", "Cuts of one step before the solver gives up.", "not_negative")


class Spec(Part):
    grid: Grid
    rock: Rock
    fluid: Fluid
    curves: Curves | None = about("", "Relative permeability and capillary pressure; none for one phase.")
    regions: dict[Name, Region] = about("", "Named parts of the model.", default={})
    initial: Initial
    boundaries: Boundaries
    wells: dict[Name, Well] = about("", "The wells by name.", default={})
    schedule: Schedule
    targets: Targets = about("", "Totals that the run must reach.", default_factory=Targets)
    solver: Solver
