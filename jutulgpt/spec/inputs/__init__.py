"""Keys that can be given but are not in the spec. Planning derives the spec's keys from them."""

from jutulgpt.spec.fields import Name, Part, about
from jutulgpt.spec.inputs.aquifers import Aquifer
from jutulgpt.spec.inputs.events import Event, Group
from jutulgpt.spec.inputs.fluids import Curves, Fluid, Initial
from jutulgpt.spec.inputs.grid import Grid
from jutulgpt.spec.inputs.rock import Boundaries, Fault, Region, Rock
from jutulgpt.spec.inputs.schedule import Schedule
from jutulgpt.spec.inputs.tracers import Tracer
from jutulgpt.spec.inputs.well_tests import WellTest
from jutulgpt.spec.inputs.wells import PATTERN_SPELLINGS, Pattern, Role, Well
from jutulgpt.spec.ranges import times


class Inputs(Part):
    pattern: Pattern = about("", "The layout of the wells.", spellings=PATTERN_SPELLINGS)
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
    faults: dict[Name, Fault] = about("", "Shorthands for each fault.", glossary="hidden")
    boundaries: Boundaries
    aquifers: dict[Name, Aquifer] = about("", "Shorthands for each aquifer.", glossary="hidden")
    injector: Role
    producer: Role = about("", "The same keys as the injector has.", glossary="hidden")
    wells: dict[Name, Well] = about("", "Shorthands for each well.", glossary="hidden")
    tracers: dict[Name, Tracer] = about("", "Shorthands for each tracer.", glossary="hidden")
    well_test: WellTest
    groups: dict[Name, Group] = about("", "Shorthands for each group.", glossary="hidden")
    events: dict[Name, Event] = about("", "Shorthands for each event.", glossary="hidden")
    schedule: Schedule
