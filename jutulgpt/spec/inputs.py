"""Keys that can be given but are not in the spec. Planning derives the spec's keys from them."""

from typing import Literal

from jutulgpt.spec import wells
from jutulgpt.spec.curves import SEAL_ENTRY_PRESSURES
from jutulgpt.spec.fields import Name, Part, PerLayer, Span, about
from jutulgpt.spec.fluid_systems import PhaseName
from jutulgpt.spec.grid import CLOSED_OR_OPEN, Boundary
from jutulgpt.spec.ranges import between, times

Pattern = Literal["quarter_five_spot", "five_spot", "line_drive", "peripheral", "doublet", "single_well", "none"]
Place = Literal["centre", "southwest", "southeast", "northwest", "northeast", "west", "east", "south", "north"]
Interval = tuple[float, float]


_UNMAPPED = times(0.5, 2, "a reservoir that was not mapped")


class Grid(Part):
    length: float = about("m", "Size along x alone.", "positive", plausible=_UNMAPPED)
    width: float = about("m", "Size along y alone.", "positive", plausible=_UNMAPPED)
    thickness: float = about(
        "m",
        "Size along z alone.",
        "positive",
        plausible=times(0.3, 3, "a reservoir that was not logged"),
        glossary="explained",
    )
    area: float = about("m^2", "Area on the map; a square unless one side is given.", "positive", shown_in="m^2")
    nx: int = about("1", "Cells along x alone.", "positive")
    ny: int = about("1", "Cells along y alone.", "positive")
    nz: int = about("1", "Cells along z alone.", "positive")
    dimensions: int = about("1", "1 for a row of cells, 2 for a map, 3 for a volume.", "positive", glossary="explained")
    cell_size: list[float] = about("m", "Size of a cell along x, y and perhaps z.", "positive")
    layers: int = about("1", "Number of geological layers.", "positive", glossary="explained")
    layer_thickness: PerLayer = about(
        "m", "Thickness of every geological layer, or one a layer.", "positive", glossary="explained"
    )
    grading: tuple[float, float, float] = about(
        "1", "Growth from one cell to the next along x, y and z.", "positive", glossary="hidden"
    )
    graded_from: Literal["corner", "centre"] = about(
        "", "Where on the map graded cells start to grow.", glossary="hidden"
    )
    well_cell: float = about(
        "m",
        "Width of the cells at the wells, where the planner grades the grid.",
        "positive",
        role="numerical",
        glossary="explained",
    )
    reach: float = about(
        "m", "Distance from the wells within which graded cells stay narrow.", "positive", role="numerical"
    )
    margin: float = about(
        "m", "Distance from the middle to the sides, in a formation without end.", "positive", role="numerical"
    )
    top_cell: float = about(
        "m",
        "Thickness of the cells under a seal, where the planner grades them.",
        "positive",
        role="numerical",
        glossary="explained",
    )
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
    formation_volume_factor: float = about(
        "1",
        "Reservoir over surface volume.",
        "positive",
        plausible=[
            between("dead to live oil", 1.0, 1.5).of("oil"),
            between("cold to hot water", 1.0, 1.06).of("water"),
        ],
    )
    specific_gravity: float = about("1", "Surface density over that of water or, for gas, of air.", "positive")
    pvt: PvtTable = about("", "Further columns of the table.", glossary="hidden")


class Oil(Phase):
    api_gravity: float = about("1", "Degrees API.", "positive")
    grade: Literal["light", "medium", "heavy", "extra_heavy"] = about(
        "", "The class of oil, where no gravity is known."
    )


class Fluid(Part):
    phase: PhaseName = about("", "The one phase of a single_phase model.")
    mobility_ratio: float = about(
        "1", "End-point mobility of water over that of oil.", "positive", glossary="explained"
    )
    viscosity_ratio: float = about("1", "Viscosity of oil over that of water.", "positive", glossary="explained")
    total_compressibility: float = about(
        "1/Pa", "That of the pores and their fluids at the start.", "positive", glossary="explained"
    )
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
    layers: Span = about("1", "First and last geological layer.", "positive", glossary="explained")
    x: Interval = about("m", "From and to along x, measured from the grid's corner.", glossary="hidden")
    y: Interval = about("m", "From and to along y, measured from the grid's corner.", glossary="hidden")
    thickness: float = about(
        "m", "Thickness from the top of the model, as of a caprock.", "positive", glossary="explained"
    )
    entry_pressure: float = about(
        "Pa", "The region's own capillary entry pressure.", "not_negative", plausible=SEAL_ENTRY_PRESSURES
    )


class Initial(Part):
    oil_saturation: float = about("1", "Initial oil saturation.", "fraction", label="oil saturation")
    gas_saturation: float = about("1", "Initial gas saturation.", "fraction", label="gas saturation")


class Boundaries(Part):
    sides: Boundary = about("", "The four lateral sides.", plausible=CLOSED_OR_OPEN)
    all: Boundary = about("", "All six sides.", plausible=CLOSED_OR_OPEN)


class Rates(Part):
    mass_rate: float = about("kg/s", "Mass rate of the well.", "positive")


class Well(Rates):
    cell: Span = about("1", "i, j of the well; of the heel where it is horizontal.", "positive", glossary="explained")
    position: Interval = about("m", "x, y of the well, measured from the grid's corner.", glossary="explained")
    place: Place = about("", "Where on the map the well is.")
    perforations: Span = about("1", "First and last perforated cell from the top.", "positive", glossary="explained")
    layers: Span = about("1", "First and last perforated geological layer.", "positive", glossary="explained")
    length: float = about("m", "Length of a horizontal well.", "positive")
    diameter: float = about("m", "Diameter of the wellbore.", "positive")


class Shared(Rates):
    total_rate: float = about("m^3/s", "Surface rate that the wells share equally.", "positive", glossary="explained")
    total_mass_rate: float = about("kg/s", "Mass rate that the wells share equally.", "positive", glossary="explained")
    pore_volume_rate: float = about(
        "1/s", "Pore volumes in unit time that the wells share equally.", "positive", glossary="explained"
    )


class Role(wells.Well, Well, Shared):
    """What holds for every injector, or for every producer, that does not say otherwise."""

    count: int = about("1", "How many there are.", "not_negative")


class RoleInPeriod(wells.Control, Shared):
    pass


class Period(Part):
    kind: Literal["injector", "producer", "shut"] = about("", "What every well does in the period.")
    injector: RoleInPeriod
    producer: RoleInPeriod
    wells: dict[Name, Rates]


class Schedule(Part):
    report_step: float = about("s", "Length of a report step.", "positive")
    seasonal: bool = about("", "Storage: each year the wells inject, rest, produce and rest.", glossary="explained")
    injection_time: float = about("s", "Time after which the injectors are shut.", "positive", glossary="explained")
    monitoring_time: float = about(
        "s", "Time that is simulated after the injectors are shut.", "positive", glossary="explained"
    )
    periods: dict[Name, Period] = about("", "Shorthands for each period.", glossary="hidden")


class Inputs(Part):
    pattern: Pattern = about("", "The layout of the wells.")
    pattern_repeats: bool = about("", "Whether the model is an element of a repeating pattern, which shares its wells.")
    well_spacing: float = about(
        "m", "Distance between the wells of a doublet.", "positive", plausible=times(0.6, 1.5, "close to wide doublets")
    )
    grid: Grid
    rock: Rock
    fluid: Fluid
    curves: Curves
    regions: dict[Name, Region]
    initial: Initial
    boundaries: Boundaries
    injector: Role
    producer: Role = about("", "The same keys as the injector has.", glossary="hidden")
    wells: dict[Name, Well] = about("", "Shorthands for each well.", glossary="hidden")
    schedule: Schedule
