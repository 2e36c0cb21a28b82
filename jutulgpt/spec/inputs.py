"""Keys that can be given but are not in the spec. Planning derives the spec's keys from them."""

from typing import Literal

from jutulgpt.spec import model
from jutulgpt.spec.fields import Name, Part, about
from jutulgpt.spec.model import Boundary, PerLayer, PhaseName, Span

Pattern = Literal["quarter_five_spot", "five_spot", "line_drive", "peripheral", "doublet", "single_well", "none"]
Place = Literal["centre", "southwest", "southeast", "northwest", "northeast", "west", "east", "south", "north"]
Interval = tuple[float, float]


class Grid(Part):
    length: float = about("m", "Size along x alone.", "positive")
    width: float = about("m", "Size along y alone.", "positive")
    thickness: float = about("m", "Size along z alone.", "positive")
    area: float = about("m^2", "Area on the map; a square unless one side is given.", "positive")
    nx: int = about("1", "Cells along x alone.", "positive")
    ny: int = about("1", "Cells along y alone.", "positive")
    nz: int = about("1", "Cells along z alone.", "positive")
    dimensions: int = about("1", "1 for a row of cells, 2 for a map, 3 for a volume.", "positive")
    cell_size: list[float] = about("m", "Size of a cell along x, y and perhaps z.", "positive")
    layers: int = about("1", "Number of geological layers.", "positive")
    layer_thickness: PerLayer = about("m", "Thickness of every geological layer, or one a layer.", "positive")
    grading: tuple[float, float, float] = about("1", "Growth from one cell to the next along x, y and z.", "positive")
    graded_from: Literal["corner", "centre"] = about("", "Where on the map graded cells start to grow.")
    well_cell: float = about("m", "Width of the cells at the wells, where the planner grades the grid.", "positive")
    reach: float = about("m", "Distance from the wells within which graded cells stay narrow.", "positive")
    margin: float = about("m", "Distance from the middle to the sides, in a formation without end.", "positive")
    top_cell: float = about("m", "Thickness of the cells under a seal, where the planner grades them.", "positive")
    dip: float = about("rad", "Angle at which the layers deepen along x.", "not_negative")


class Rock(Part):
    vertical_permeability: PerLayer = about("m^2", "Vertical permeability, or one a layer.", "not_negative")
    lognormal: Literal["permeability", "porosity", "both"] = about("", "Which properties are random fields.")
    permeability_std: PerLayer = about("m^2", "Standard deviation of a lognormal permeability.", "not_negative")
    porosity_std: PerLayer = about("1", "Standard deviation of a lognormal porosity.", "not_negative")
    dykstra_parsons: PerLayer = about("1", "Dykstra-Parsons coefficient of a lognormal permeability.", "saturation")


class PvtTable(Part):
    formation_volume_factor: list[float] = about("1", "Reservoir over surface volume at each pressure.", "positive")


class Phase(Part):
    formation_volume_factor: float = about("1", "Reservoir over surface volume.", "positive")
    specific_gravity: float = about("1", "Surface density over that of water or, for gas, of air.", "positive")
    pvt: PvtTable


class Oil(Phase):
    api_gravity: float = about("1", "Degrees API.", "positive")
    grade: Literal["light", "medium", "heavy", "extra_heavy"] = about(
        "", "The class of oil, where no gravity is known."
    )


class Fluid(Part):
    phase: PhaseName = about("", "The one phase of a single_phase model.")
    mobility_ratio: float = about("1", "End-point mobility of water over that of oil.", "positive")
    viscosity_ratio: float = about("1", "Viscosity of oil over that of water.", "positive")
    total_compressibility: float = about("1/Pa", "That of the pores and their fluids at the start.", "positive")
    water: Phase
    oil: Oil
    gas: Phase


class Curves(Part):
    exponent: float = about("1", "Corey exponent of both phases.", "positive")
    residual: float = about("1", "Residual saturation of both phases.", "saturation")
    wettability: Literal["water_wet", "mixed_wet", "oil_wet"] = about("", "Sets the Corey values that are not given.")
    capillary: bool = about("", "Whether there is capillary pressure.")
    hysteresis: bool = about("", "Whether imbibition traps oil or gas.")


class Region(Part):
    layers: Span = about("1", "First and last geological layer.", "positive")
    x: Interval = about("m", "From and to along x, measured from the grid's corner.")
    y: Interval = about("m", "From and to along y, measured from the grid's corner.")
    thickness: float = about("m", "Thickness from the top of the model, as of a caprock.", "positive")
    entry_pressure: float = about("Pa", "The region's own capillary entry pressure.", "not_negative")


class Initial(Part):
    oil_saturation: float = about("1", "Initial oil saturation.", "fraction")
    gas_saturation: float = about("1", "Initial gas saturation.", "fraction")


class Boundaries(Part):
    sides: Boundary = about("", "The four lateral sides.")
    all: Boundary = about("", "All six sides.")


class Rates(Part):
    mass_rate: float = about("kg/s", "Mass rate of the well.", "positive")


class Well(Rates):
    cell: Span = about("1", "i, j of the well; of the heel where it is horizontal.", "positive")
    position: Interval = about("m", "x, y of the well, measured from the grid's corner.")
    place: Place = about("", "Where on the map the well is.")
    perforations: Span = about("1", "First and last perforated cell from the top.", "positive")
    layers: Span = about("1", "First and last perforated geological layer.", "positive")
    length: float = about("m", "Length of a horizontal well.", "positive")
    diameter: float = about("m", "Diameter of the wellbore.", "positive")


class Shared(Rates):
    total_rate: float = about("m^3/s", "Surface rate that the wells share equally.", "positive")
    total_mass_rate: float = about("kg/s", "Mass rate that the wells share equally.", "positive")
    pore_volume_rate: float = about("1/s", "Pore volumes in unit time that the wells share equally.", "positive")


class Role(model.Well, Well, Shared):
    """What holds for every injector, or for every producer, that does not say otherwise."""

    count: int = about("1", "How many there are.", "not_negative")


class RoleInPeriod(model.Control, Shared):
    pass


class Period(Part):
    kind: Literal["injector", "producer", "shut"] = about("", "What every well does in the period.")
    injector: RoleInPeriod
    producer: RoleInPeriod
    wells: dict[Name, Rates]


class Schedule(Part):
    report_step: float = about("s", "Length of a report step.", "positive")
    seasonal: bool = about("", "Storage: each year the wells inject, rest, produce and rest.")
    injection_time: float = about("s", "Time after which the injectors are shut.", "positive")
    monitoring_time: float = about("s", "Time that is simulated after the injectors are shut.", "positive")
    periods: dict[Name, Period]


class Inputs(Part):
    pattern: Pattern = about("", "The layout of the wells.")
    pattern_repeats: bool = about("", "Whether the model is an element of a repeating pattern, which shares its wells.")
    well_spacing: float = about("m", "Distance between the wells of a doublet.", "positive")
    grid: Grid
    rock: Rock
    fluid: Fluid
    curves: Curves
    regions: dict[Name, Region]
    initial: Initial
    boundaries: Boundaries
    injector: Role
    producer: Role
    wells: dict[Name, Well]
    schedule: Schedule
